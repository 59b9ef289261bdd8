//! The list of benchmarks, their report, and the helpers that they share.

mod agent_files;
mod events;
mod gallery;
mod idle_cost;
mod many_pets;
mod painted_pet;
mod process_usage;
mod soak;
mod window;

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Instant;

use codogotchi_testkit::{BACKDROP, Desk, Running, Sandbox, TIMEOUT};

type Part = (&'static str, fn(&mut Report));

const BENCHMARKS: &[Part] = &[
    ("start", window::start),
    ("rest", window::rest),
    ("hidden", window::hidden),
    ("many", many_pets::six_beside_one),
    ("react", events::react),
    ("hook", events::hook),
    ("crowd", events::many_sessions),
    ("quiet", idle_cost::wake_ups),
    ("agent-files", agent_files::much_on_disk),
    ("pointer", idle_cost::pointer),
    ("loading", window::loading),
    ("gallery", gallery::five_thousand_pets),
];
const SOAKS: &[Part] = &[("soak", soak::whole), ("short-soak", soak::short)];

/// A spot on the body of a pet at [`POSITION`], which is also where the bare window opens.
const BODY: (i32, i32) = (396, 270);
const POSITION: &str = "300,150";

pub fn run(names: &[String]) -> ExitCode {
    let known = || BENCHMARKS.iter().chain(SOAKS);
    let chosen: Option<Vec<_>> = names.iter().map(|name| known().find(|part| part.0 == name)).collect();
    let Some(chosen) = chosen else {
        eprintln!("The parts are: {}", known().map(|part| part.0).collect::<Vec<_>>().join(", "));
        return ExitCode::from(2);
    };
    let mut report = Report::default();
    for (_, part) in if chosen.is_empty() { BENCHMARKS.iter().collect() } else { chosen } {
        part(&mut report);
    }
    if report.missed == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

#[derive(Default)]
struct Report {
    missed: usize,
}

impl Report {
    fn ratio(&mut self, name: &str, ours: f64, floor: f64, unit: &str, most: f64) {
        self.line(
            ours <= floor * most,
            format!("{name}: {ours:.2} {unit} against {floor:.2} = {:.2}x (at most {most}x)", ours / floor),
        );
    }

    fn limit(&mut self, name: &str, ours: f64, unit: &str, most: f64) {
        self.line(ours <= most, format!("{name}: {ours:.2} {unit} (at most {most:.2})"));
    }

    fn line(&mut self, holds: bool, text: String) {
        println!("{}  {text}", if holds { "ok  " } else { "MISS" });
        self.missed += usize::from(!holds);
    }
}

/// The programs that are measured lie beside this one.
fn built_program(name: &str) -> PathBuf {
    std::env::current_exe().expect("this program's path").with_file_name(name)
}

fn sandbox() -> Sandbox {
    let mut sandbox = Sandbox::new(built_program("codogotchi"));
    // The one driver that both sides can draw with on every machine.
    sandbox.set_variable("WGPU_BACKEND", "gl");
    sandbox
}

/// Starts the pet whose folder in the home is `name`.
fn launch(desk: &Desk, name: &str) -> Running {
    desk.launch(&["--pet", &format!("./{name}"), "--scale", "1", "--position", POSITION])
}

fn is_drawn(desk: &Desk) -> bool {
    ![BACKDROP, [0; 3]].contains(&desk.pixel(BODY))
}

/// Looks far more often than a test would.
fn milliseconds_until(began: Instant, is_done: impl Fn() -> bool) -> f64 {
    while !is_done() {
        assert!(began.elapsed() < TIMEOUT, "nothing happened for {TIMEOUT:?}");
        std::thread::sleep(std::time::Duration::from_micros(300));
    }
    began.elapsed().as_secs_f64() * 1000.0
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// Measures each subject in turn, round after round, so that all meet the same machine. Gives the medians.
fn interleaved_medians<T, const N: usize>(
    rounds: usize,
    subjects: &[T; N],
    mut measure: impl FnMut(&T, usize) -> f64,
) -> [f64; N] {
    let mut values = [const { Vec::new() }; N];
    for round in 0..rounds {
        for (subject, values) in subjects.iter().zip(&mut values) {
            values.push(measure(subject, round));
        }
    }
    values.map(median)
}
