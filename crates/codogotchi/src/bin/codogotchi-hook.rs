//! The small program that agents' hooks call. It is in this package so that `cargo install` gives both programs.

fn main() -> std::process::ExitCode {
    codogotchi_hook::main(std::env::args_os().skip(1))
}
