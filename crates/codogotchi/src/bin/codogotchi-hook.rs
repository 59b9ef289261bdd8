//! The small program that agents' hooks call.

fn main() -> std::process::ExitCode {
    codogotchi::hook::main(std::env::args_os().skip(1))
}
