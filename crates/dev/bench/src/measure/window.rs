//! The pet beside a bare window: starting, resting, hiding and loading.

use std::thread::sleep;
use std::time::{Duration, Instant};

use codogotchi_core::rows::Tier;
use codogotchi_testkit::probe::EVERY_TIER;
use codogotchi_testkit::{Desk, Running, wait_until};

use super::process_usage::Process;
use super::{Report, built_program, interleaved_medians, is_drawn, launch, milliseconds_until, painted_pet, sandbox};

/// The bare window, and then the pet in each of these folders.
const SUBJECTS: [Option<&str>; 3] = [None, Some("one"), Some("four")];
/// Eight loops of the idle row.
const MEASURED_REST: Duration = Duration::from_millis(8800);

fn desk() -> Desk {
    let desk = Desk::new(sandbox());
    painted_pet::write(&desk.home().join("one"), &[Tier::Codex], 1);
    painted_pet::write(&desk.home().join("four"), EVERY_TIER, 1);
    desk
}

/// With the milliseconds until its first frame.
fn open(desk: &Desk, subject: Option<&str>) -> (Running, f64) {
    wait_until("an empty screen", || !is_drawn(desk));
    let began = Instant::now();
    let running = match subject {
        Some(name) => launch(desk, name),
        None => {
            let mut bare = desk.command(built_program("examples/bare_window"));
            Running(bare.arg("one/spritesheet.webp").spawn().expect("the bare window is built"))
        }
    };
    (running, milliseconds_until(began, || is_drawn(desk)))
}

pub fn start(report: &mut Report) {
    let desk = desk();
    let [bare, one, four] = interleaved_medians(9, &SUBJECTS, |&subject, _| open(&desk, subject).1);
    report.ratio("first frame, one sheet", one, bare, "ms", 1.0);
    report.ratio("first frame, four sheets", four, bare, "ms", 1.0);
}

pub fn rest(report: &mut Report) {
    let desk = desk();
    let round = |_| {
        SUBJECTS.map(|subject| {
            let (running, _) = open(&desk, subject);
            let process = Process::of(&running);
            // The warm-up, which is not measured.
            sleep(Duration::from_secs(3));
            let rates = process.rates_during(|| sleep(MEASURED_REST));
            [rates.cpu_percent, rates.wake_ups, process.mebibytes("Pss:")]
        })
    };
    let rounds = [1, 2, 3].map(round);
    let [cpu, wake_ups, memory] =
        [0, 1, 2].map(|figure| interleaved_medians(3, &[0, 1, 2], |&subject, round| rounds[round][subject][figure]));
    report.ratio("idle CPU", cpu[2], cpu[0], "% of a core", 0.8);
    report.ratio("idle wake-ups", wake_ups[2], wake_ups[0], "a second", 0.5);
    report.ratio("memory, one sheet", memory[1], memory[0], "MiB PSS", 1.05);
    report.ratio("memory, four sheets", memory[2], memory[0], "MiB PSS", 1.1);
}

pub fn hidden(report: &mut Report) {
    let desk = desk();
    let [bare_first_frame] = interleaved_medians(5, &[None], |&subject, _| open(&desk, subject).1);
    let (running, _) = open(&desk, Some("one"));
    let own_memory = || Process::of(&running).mebibytes("Anonymous:");
    // The warm-up, which is not measured.
    sleep(Duration::from_secs(3));
    let showing = own_memory();
    desk.ok(&["hide"]);
    sleep(Duration::from_secs(30));
    report.ratio("own memory once hidden for 30 s", own_memory(), showing, "MiB", 0.5);

    let began = Instant::now();
    desk.ok(&["show"]);
    let back = milliseconds_until(began, || is_drawn(&desk));
    report.ratio("coming back, beside the bare window's first frame", back, bare_first_frame, "ms", 1.0);
}

pub fn loading(report: &mut Report) {
    let desk = desk();
    painted_pet::write(&desk.home().join("double"), &[Tier::Codex], 2);
    let [usual, double] = interleaved_medians(5, &["one", "double"], |name, _| {
        let began = Instant::now();
        desk.ok(&["pet", "validate", &format!("./{name}")]);
        milliseconds_until(began, || true)
    });
    report.ratio("loading four times the pixels", double, usual, "ms", 4.4);
}
