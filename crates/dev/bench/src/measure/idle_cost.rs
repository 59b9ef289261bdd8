//! What the pet costs when it has nothing to show.

use std::thread::sleep;
use std::time::{Duration, Instant};

use codogotchi_testkit::{Desk, Running, wait_until};

use super::process_usage::Process;
use super::{POSITION, Report, is_drawn, sandbox};

/// The bundled pet, which has a gaze and blinks, at rest after a command.
fn pet_at_rest_after(command: &[&str]) -> (Running, Desk) {
    let desk = Desk::new(sandbox());
    let pet = desk.launch(&["--pet", "mikan", "--scale", "1", "--position", POSITION]);
    wait_until("the pet", || is_drawn(&desk));
    desk.ok(command);
    // The warm-up, which is not measured.
    sleep(Duration::from_secs(6));
    (pet, desk)
}

pub fn wake_ups(report: &mut Report) {
    let states: [(_, &[_]); 3] = [
        ("hidden", &["hide"]),
        ("asleep", &["config", "set", "idle_sleep_seconds", "1"]),
        ("in reduced motion", &["config", "set", "motion", "reduced"]),
    ];
    for (name, command) in states {
        let (pet, _desk) = &pet_at_rest_after(command);
        if name == "hidden" {
            // It has then given the device back, which takes a few wake-ups once.
            sleep(Duration::from_secs(24));
        }
        let rates = Process::of(pet).rates_during(|| sleep(Duration::from_secs(30)));
        report.limit(&format!("wake-ups {name}"), rates.wake_ups * 10.0, "in 10 s", 0.99);
    }
}

pub fn pointer(report: &mut Report) {
    const MOVES: u32 = 8800;
    let (pet, desk) = &pet_at_rest_after(&["config", "set", "idle_slow_seconds", "0"]);
    let process = Process::of(pet);
    let still = process.rates_during(|| sleep(Duration::from_millis(MOVES.into())));
    let moving = process.rates_during(|| {
        let began = Instant::now();
        for number in 0..MOVES {
            desk.move_pointer((1000 - (number % 50) as i32, 560 + (number % 70) as i32));
            sleep(Duration::from_millis(number.into()).saturating_sub(began.elapsed()));
        }
    });
    report.limit("1,000 pointer moves a second add", moving.cpu_percent - still.cpu_percent, "% of a core", 1.0);
}
