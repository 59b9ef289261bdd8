//! Runs a pet over a backdrop, and checks what the desktop really does with it.
//!
//! The pet is the product's own `run` command, in another process and a throw-away home, wearing a test pattern. This
//! crate only watches it from outside. `checks` decides everything and calls no OS function; `os` looks and clicks.

mod checks;
mod clock;
mod comparison;
mod desktop;
mod layout;
mod os;
mod pattern;
mod pet;
mod picture;
mod report;
mod screenshot;
mod survey;

use std::io;
use std::path::Path;
use std::time::Duration;

use self::checks::TestRun;
use self::clock::{Clock, SystemClock};
use self::pet::{PetProcess, ThrowAwayHome};
pub use self::report::{Check, Finding, Report, Verdict};
pub use self::survey::Survey;

/// Runs every check with `program`, which is `codogotchi`, and passes each finding on as it is made.
///
/// Call this on the main thread. It fails only if it has no temporary folder, or is interrupted.
pub fn run(program: &Path, limit: Duration, on_finding: &mut dyn FnMut(&Finding)) -> io::Result<Report> {
    let clock = SystemClock::start()?;
    let home = ThrowAwayHome::create(program)?;
    let survey = survey::take(&home, &clock, limit / 2);
    let mut pet = PetProcess::new(&home);
    let (findings, pictures) = {
        let mut desktop = os::open(&survey);
        TestRun::new(&mut *desktop, &mut pet, &clock, &survey, limit).run(on_finding)
    };
    if clock.is_interrupted() {
        return Err(io::Error::new(io::ErrorKind::Interrupted, "it was interrupted"));
    }
    Ok(Report::new(&survey, findings, pet.log(), pictures, clock.elapsed()))
}
