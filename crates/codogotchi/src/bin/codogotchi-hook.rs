//! The small program that agents' hooks call. It is in this package so that `cargo install` gives both programs.

fn main() -> std::process::ExitCode {
    #[cfg(hook_has_own_libc)]
    codogotchi_process::load_no_user_lookup_modules();
    codogotchi_hook::main(std::env::args_os().skip(1))
}
