//! The pet beside a bare window: starting, resting and loading.

use std::thread::sleep;
use std::time::{Duration, Instant};

use codogotchi_core::rows::Tier;
use codogotchi_testkit::probe::EVERY_TIER;
use codogotchi_testkit::{Desk, Running, wait_for};

use super::usage::Process;
use super::{Report, beside_us, in_turn, is_drawn, launch, milliseconds_until, painted, sandbox};

/// The bare window, and then the pet in each of these folders.
const CONTENDERS: [Option<&str>; 3] = [None, Some("one"), Some("four")];
/// Eight loops of the idle row.
const RESTING: Duration = Duration::from_millis(8800);

fn desk() -> Desk {
    let desk = Desk::new(sandbox());
    painted::write(&desk.home().join("one"), &[Tier::Codex], 1);
    painted::write(&desk.home().join("four"), EVERY_TIER, 1);
    desk
}

/// With the milliseconds until its first frame.
fn open(desk: &Desk, contender: Option<&str>) -> (Running, f64) {
    wait_for("an empty screen", || (!is_drawn(desk)).then_some(()));
    let began = Instant::now();
    let bare = || desk.command(beside_us("examples/bare_window")).arg("one/spritesheet.webp").spawn();
    let running =
        contender.map_or_else(|| Running(bare().expect("the bare window is built")), |name| launch(desk, name));
    (running, milliseconds_until(began, || is_drawn(desk)))
}

pub fn start(report: &mut Report) {
    let desk = desk();
    let [bare, one, four] = in_turn(9, &CONTENDERS, |&contender, _| open(&desk, contender).1);
    report.ratio("first frame, one sheet", (one, bare), "ms", 1.0);
    report.ratio("first frame, four sheets", (four, bare), "ms", 1.0);
}

pub fn rest(report: &mut Report) {
    let desk = desk();
    let round = |_| {
        CONTENDERS.map(|contender| {
            let (running, _) = open(&desk, contender);
            let process = Process::of(&running);
            sleep(Duration::from_secs(3));
            let rates = process.rates_during(|| sleep(RESTING));
            [rates.cpu_percent, rates.wake_ups, process.mebibytes("Pss:")]
        })
    };
    let rounds = [1, 2, 3].map(round);
    let [cpu, wake_ups, memory] =
        [0, 1, 2].map(|figure| in_turn(3, &[0, 1, 2], |&contender, round| rounds[round][contender][figure]));
    report.ratio("idle CPU", (cpu[2], cpu[0]), "% of a core", 1.15);
    report.ratio("idle wake-ups", (wake_ups[2], wake_ups[0]), "a second", 1.15);
    report.ratio("memory, one sheet", (memory[1], memory[0]), "MiB PSS", 1.05);
    report.ratio("memory, four sheets", (memory[2], memory[0]), "MiB PSS", 1.35);
}

pub fn loading(report: &mut Report) {
    let desk = desk();
    painted::write(&desk.home().join("double"), &[Tier::Codex], 2);
    let [usual, double] = in_turn(5, &["one", "double"], |name, _| {
        let began = Instant::now();
        desk.ok(&["pet", "validate", &format!("./{name}")]);
        milliseconds_until(began, || true)
    });
    report.ratio("loading four times the pixels", (double, usual), "ms", 4.4);
}
