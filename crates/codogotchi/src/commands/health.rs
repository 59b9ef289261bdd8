//! `health`: shows it, pauses it, and turns it on or off.

use std::process::ExitCode;

use codogotchi_core::time::later;
use codogotchi_engine::{Action, Engine};
use codogotchi_store::Home;
use codogotchi_store::config::Key;
use jiff::civil::Date;
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};

use super::output::print_line;
use super::perform;
use super::status::{health_line, level_line};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Lose no health, until `resume` or for a set time
    Pause {
        /// Resume at the start of this day, written as 2027-01-31
        #[arg(long, value_name = "DATE", value_parser = start_of_day)]
        until: Option<Timestamp>,
        /// Resume after this many days
        #[arg(long, value_name = "N", conflicts_with = "until", value_parser = clap::value_parser!(u16).range(1..))]
        days: Option<u16>,
    },
    /// End a pause
    Resume,
    /// Do without health, and so without the ghost
    Off,
    /// Turn health back on. The time that it was off costs nothing
    On,
}

pub fn run(home: Home, command: Option<Command>) -> anyhow::Result<ExitCode> {
    if let Some(command) = command {
        perform(&home, command.action())?;
    }
    let state = Engine::look_once(home);
    print_line(format_args!("Health: {}", health_line(&state.snapshot.health)))?;
    if let Some(level) = level_line(state.level) {
        print_line(format_args!("Level: {level}"))?;
    }
    Ok(ExitCode::SUCCESS)
}

impl Command {
    fn action(self) -> Action {
        match self {
            Self::Pause { until, days } => {
                let after = |days| later(Timestamp::now(), SignedDuration::from_hours(24 * i64::from(days)));
                Action::PauseHealth(until.or(days.map(after)))
            }
            Self::Resume => Action::ResumeHealth,
            Self::Off => Action::Set(Key::HealthEnabled, false.into()),
            Self::On => Action::Set(Key::HealthEnabled, true.into()),
        }
    }
}

fn start_of_day(text: &str) -> Result<Timestamp, &'static str> {
    let start = text.parse::<Date>().and_then(|date| TimeZone::system().to_timestamp(date.at(0, 0, 0, 0)));
    let start = start.map_err(|_| "write the date as year-month-day, such as 2027-01-31")?;
    if start > Timestamp::now() { Ok(start) } else { Err("give a day after today") }
}
