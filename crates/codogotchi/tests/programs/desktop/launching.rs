//! `start`, the login entry, and the commands behind the menu.

use std::fs;
use std::os::unix::fs::symlink;

use codogotchi_testkit::{Desk, Outcome, probe, wait_for, wait_until};

use super::{launch_at, prepared_desk};
use crate::support::manual::{in_backticks, table_rows};

/// A detached pet ends with its display, but not before the home that it writes to has gone.
struct StopOnDrop<'a>(&'a Desk);

impl Drop for StopOnDrop<'_> {
    fn drop(&mut self) {
        self.0.run(&["stop"]);
    }
}

#[test]
#[ignore = "needs Xvfb: cargo xtask test"]
fn start_returns_with_the_pet_up_in_a_session_of_its_own() {
    let desk = prepared_desk();
    let _stop = StopOnDrop(&desk);
    let outcome = desk.run(&["start", "--pet", "./.codogotchi/pets/probe", "--position", "300,150"]);
    assert!(outcome.code == Some(0) && outcome.stdout.starts_with("The pet is running"), "{outcome:?}");
    assert!(outcome.stderr.contains("No coding agent is connected"));
    assert_eq!(desk.status()["running"], true);
    wait_for("the pet", || probe::find(&desk.screenshot(), 1.0).filter(|seen| seen.origin == (300, 150)));

    let window: serde_json::Value =
        serde_json::from_slice(&fs::read(desk.data().join("window.json")).unwrap()).unwrap();
    let pid = window["process"]["pid"].to_string();
    assert_eq!(fs::read_to_string(format!("/proc/{pid}/stat")).unwrap().split(' ').nth(5), Some(&*pid));
    assert!(desk.ok(&["start"]).contains("already running"));

    let report = desk.ok(&["doctor"]);
    for words in ["Display: X11", "Adapter: ", "Alpha mode: ", "The pet is running", "no session bus"] {
        assert!(report.contains(words), "{words}: {report}");
    }
}

#[test]
#[ignore = "needs Xvfb and strace: cargo xtask test"]
fn on_a_full_disk_start_returns_status_knows_and_uninstall_stops_the_pet() {
    let desk = prepared_desk();
    let _stop = StopOnDrop(&desk);
    let mut start = desk.command("strace");
    start.args(["-D", "-f", "--seccomp-bpf", "-qq", "-o", "trace", "-e", "trace=/^rename"]);
    start.args(["-e", "inject=/^rename:error=ENOSPC", env!("CARGO_BIN_EXE_codogotchi"), "start"]);
    assert!(desk.start(&mut start).wait_for_exit().success(), "{}", desk.output());
    let log = || fs::read_to_string(desk.data().join("codogotchi.log")).unwrap_or_default();
    wait_until("the warning", || log().contains("window.json: No space left"));
    assert_eq!(desk.status()["running"], true);
    assert!(desk.ok(&["uninstall"]).starts_with("Stopped the pet."));
    assert_eq!(desk.status()["running"], false);
}

#[test]
#[ignore = "needs Xvfb and gio: cargo xtask test"]
fn the_login_entry_launches_the_pet_from_awkward_folders() {
    let mut desk = prepared_desk();
    let [programs, data] = [r#"it's "a" $HOME \ `bin`"#, "100% pets"].map(|name| desk.home().join(name));
    fs::create_dir(&programs).unwrap();
    symlink(env!("CARGO_BIN_EXE_codogotchi"), programs.join("codogotchi")).unwrap();
    fs::rename(desk.data(), &data).unwrap();
    let mut turn_on = desk.codogotchi();
    turn_on.args(["autostart", "on"]).env("PATH", &programs).env("CODOGOTCHI_HOME", &data);
    assert_eq!(Outcome::of(&mut turn_on, b"").code, Some(0));

    let entry = desk.home().join(".config/autostart/codogotchi.desktop");
    assert!(fs::read_to_string(&entry).unwrap().contains("it's"));
    let mut launch = desk.command("gio");
    launch.arg("launch").arg(entry).stderr(std::process::Stdio::null());
    desk.set_variable("CODOGOTCHI_HOME", data);
    let _stop = StopOnDrop(&desk);
    assert!(launch.status().unwrap().success());
    wait_for("the pet", || probe::find(&desk.screenshot(), 1.0));
}

#[test]
#[ignore = "needs Xvfb: cargo xtask test"]
fn every_command_in_the_menus_page_works() {
    let mut desk = launch_at(prepared_desk(), (300, 150));
    desk.ok(&["reset-position"]);
    wait_until("the pet to go home", || desk.wait_for_pet().origin.0 > 700);
    let table: Vec<_> = table_rows("docs/menu.md").into_iter().filter(|row| row.len() == 2).collect();
    for command in table.iter().flat_map(|row| in_backticks(&row[1])) {
        if command == "settings" {
            // It stays in the foreground.
            let _settings = desk.launch(&[command]);
            wait_until("its window", || desk.settings_window().is_some());
        } else {
            desk.ok(&command.split(' ').collect::<Vec<_>>());
        }
    }
    assert!(desk.pet.wait_for_exit().success());
}
