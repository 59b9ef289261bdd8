//! What the tests of several folders share.

#[cfg(target_os = "linux")]
pub mod bus;
#[cfg(target_os = "linux")]
pub mod desk_with_pet;
pub mod help;
pub mod manual;
#[cfg(target_os = "linux")]
pub mod menu;
#[cfg(target_os = "linux")]
pub mod overlay;
#[cfg(target_os = "linux")]
pub mod screen_reader;

/// Stands in for the file manager, and writes what it was given to `opened`.
#[cfg(unix)]
pub fn install_file_manager(sandbox: &mut codogotchi_testkit::Sandbox) {
    for name in ["bin/open", "bin/xdg-open"] {
        sandbox.write_script(name, r#"printf %s "$1" > "$HOME/opened""#);
    }
    sandbox.set_variable("PATH", format!("{}/bin:/usr/bin:/bin", sandbox.home().display()));
}
