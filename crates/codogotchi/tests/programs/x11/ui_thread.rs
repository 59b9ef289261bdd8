//! The thread that draws must never wait for the disk or for a lock, whatever the user does.

use std::fs;

use codogotchi_core::rows::Tier::{Codex, Soa};
use codogotchi_testkit::{Desk, probe, sandbox, wait_for, wait_until};

use crate::support::desk_with_pet::{DeskWithPet, IDLE, START, send_event};
use crate::support::menu::PRESENTING;
use crate::support::overlay::{dismiss_only_session, overlay_bounds, wait_for_no_title, wait_for_title};

/// What the product reads or writes below the user's home. Graphics drivers look for their own settings there too.
const OUR_FOLDERS: [&str; 6] = [".codogotchi", ".claude", ".codex", ".petdex", ".pi", ".config/autostart"];

/// In a folder that the pet does not watch, or each line would wake it to make another.
const TRACE: &str = "strace/calls";

fn launch_under_strace() -> DeskWithPet {
    let desk = Desk::new(sandbox!());
    probe::write(desk.data().join("pets/probe"), &[Codex]);
    // Painted in other colours, so that the screen tells which pet is shown.
    probe::write_sheet(&probe::write(desk.data().join("pets/other"), &[]), Codex, Soa);
    desk.write(".codogotchi/config.json", r#"{"pet": "probe", "scale": 1, "gaze": false}"#);
    desk.write(".codogotchi/welcome.json", "{}");
    desk.write(".claude/settings.json", "{}");
    desk.write(TRACE, "");

    // With -D the pet stays our own child, and with -y a call on a descriptor names its file.
    let mut strace = desk.command("strace");
    strace.args(["-D", "-f", "-y", "--seccomp-bpf", "-e", "trace=%file,%desc", "-s", "0", "-o", TRACE]);
    strace.arg(desk.codogotchi().get_program()).args(["--position", &format!("{},{}", START.0, START.1)]);
    DeskWithPet::adopt(desk.start(&mut strace), desk)
}

fn trace(desk: &DeskWithPet) -> Vec<String> {
    desk.wait_for_step(desk.pet_window());
    String::from_utf8_lossy(&fs::read(desk.home().join(TRACE)).unwrap()).lines().map(str::to_owned).collect()
}

fn click_a_mark_and_dismiss_its_session(desk: &DeskWithPet) {
    send_event(desk, "Hëlium-lab", "PermissionRequest");
    wait_for_title(desk, "Hëlium-lab");
    let top = wait_for("the mark", || overlay_bounds(&desk.screenshot(), START)).top;
    let mark = (START.0 + 96, top + 10);
    desk.hover(mark);
    desk.click(mark);
    wait_until("the jump", || desk.data().join("jumped.json").exists());
    desk.ok(&["ack"]);
    desk.move_pointer((5, 5));
    wait_for_no_title(desk, "Hëlium-lab");

    dismiss_only_session(desk, "Hëlium-lab");
    desk.move_pointer((5, 5));
    wait_until("only the pet", || overlay_bounds(&desk.screenshot(), START).is_none());
}

fn drag(desk: &DeskWithPet, from: (i32, i32)) {
    let (x, y) = desk.pick_up();
    desk.move_pointer((x + 80, y));
    desk.wait_for_pet_at((from.0 + 80, from.1));
    desk.put_down(Codex.row(1));
    desk.wait_for_row(IDLE);
    wait_until("the place to be saved", || desk.data().join("place.json").exists());
}

#[test]
#[ignore = "needs Xvfb, a graphics driver and strace: cargo xtask test"]
fn the_ui_thread_never_touches_the_disk_or_waits_for_a_lock() {
    let mut desk = launch_under_strace();
    desk.wait_for_pet_at(START);
    let calls_at_launch = trace(&desk).len();

    click_a_mark_and_dismiss_its_session(&desk);
    let origin = desk.enlarge_with_wheel().origin;
    drag(&desk, origin);
    desk.ok(&["config", "set", "pet", "other"]);
    desk.wait_for_row(Soa.row(0));
    let broken = desk.break_a_session_file();
    desk.open_menu_and_choose(&[PRESENTING]);
    desk.wait_for_setting("presenting", true);
    desk.lose_device();
    desk.wait_for_row(Soa.row(0));
    let log_file = codogotchi_store::Home::at(desk.data()).log_file();
    let is_complete = |log: &String| log.contains(&broken) && log.contains("starting the renderer again");
    wait_for("both warnings in the log", || fs::read_to_string(&log_file).ok().filter(is_complete));

    let folders = OUR_FOLDERS.map(|name| desk.home().join(name).display().to_string());
    let mut calls = trace(&desk).split_off(calls_at_launch);
    calls.retain(|call| folders.iter().any(|folder| call.contains(folder)));
    for seen in ["jumped.json", "config.json", "place.json", "pets/other", ".claude/settings.json", "flock("] {
        assert!(calls.iter().any(|call| call.contains(seen)), "the trace has no thread's use of {seen}");
    }
    // Each line begins with its thread's id, and the main thread's is that of the process.
    calls.retain(|call| call.starts_with(&format!("{} ", desk.pet.0.id())));
    assert!(calls.is_empty(), "the UI thread made these calls:\n{}", calls.join("\n"));
}
