//! Tries the Windows programs in a folder under Wine. `cargo xtask cross --wine` builds them and runs this.

#[cfg(target_os = "linux")]
mod checks;
#[cfg(target_os = "linux")]
mod installation;

#[cfg(target_os = "linux")]
fn main() {
    let programs = std::env::args_os().nth(1).expect("the folder of codogotchi.exe");
    checks::all(&installation::Wine::new(programs.into()));
}

#[cfg(not(target_os = "linux"))]
fn main() {
    panic!("this needs Linux, for its private X11 desktop");
}
