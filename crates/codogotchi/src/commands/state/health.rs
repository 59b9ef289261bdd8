//! `health`.

use codogotchi_core::time::later;
use codogotchi_engine::Engine;
use codogotchi_store::{Home, config, health};
use jiff::civil::Date;
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};

use super::{report, say};

const SWITCH: &str = "features.rpg_enabled";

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

pub fn run(home: Home, command: Option<Command>) -> anyhow::Result<()> {
    let now = Timestamp::now();
    match command {
        Some(Command::Pause { until, days }) => {
            let after_days = days.map(|days| later(now, SignedDuration::from_hours(24 * i64::from(days))));
            health::pause(&home, now, until.or(after_days))?;
        }
        Some(Command::Resume) => health::resume(&home, now)?,
        Some(Command::Off) => config::set(&home, SWITCH, false.into())?,
        Some(Command::On) => config::set(&home, SWITCH, true.into())?,
        None => {}
    }
    let mut engine = Engine::open(home);
    let now = Timestamp::now();
    engine.update(now);
    say(format_args!("Health: {}", report::health(&engine.snapshot(now).health)))
}

fn start_of_day(text: &str) -> Result<Timestamp, &'static str> {
    let start = text.parse::<Date>().and_then(|date| TimeZone::system().to_timestamp(date.at(0, 0, 0, 0)));
    let start = start.map_err(|_| "write the date as year-month-day, such as 2027-01-31")?;
    if start > Timestamp::now() { Ok(start) } else { Err("give a day after today") }
}
