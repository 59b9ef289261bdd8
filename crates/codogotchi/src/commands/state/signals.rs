//! `emit` and `gate`: how a script tells the pet what is going on.

use clap::builder::{NonEmptyStringValueParser, PossibleValuesParser, TypedValueParser};
use codogotchi_core::activity::Activity;
use codogotchi_core::gate::Gate;
use codogotchi_core::time::later;
use codogotchi_store::gates::{self, GateNotice};
use codogotchi_store::{Home, sessions};
use jiff::{SignedDuration, Timestamp};

use super::one_of;

#[derive(clap::Args)]
pub struct Emit {
    #[arg(value_parser = one_of::<Activity>(Activity::NAMES.iter().copied()), required_unless_present = "close")]
    activity: Option<Activity>,
    /// Keeps this script's activity apart from others'
    #[arg(long, value_name = "ID", default_value = "default", value_parser = NonEmptyStringValueParser::new())]
    session: String,
    /// Remove the session instead
    #[arg(long, conflicts_with = "activity")]
    close: bool,
}

impl Emit {
    pub fn run(self, home: &Home) -> anyhow::Result<()> {
        Ok(match self.activity {
            Some(activity) => sessions::emit(home, &self.session, activity, Timestamp::now()),
            None => sessions::close(home, &self.session, Timestamp::now()),
        }?)
    }
}

#[derive(Clone)]
enum Choice {
    Gate(Gate),
    Clear,
}

#[derive(clap::Args)]
pub struct Announce {
    #[arg(value_parser = choices())]
    name: Choice,
    /// How long the gate shows
    #[arg(long, value_name = "SECONDS", default_value = "30", value_parser = seconds)]
    ttl: SignedDuration,
    /// The ticket that the gate belongs to
    #[arg(long, value_name = "ID")]
    ticket: Option<String>,
}

impl Announce {
    pub fn run(self, home: &Home) -> anyhow::Result<()> {
        let since = Timestamp::now();
        let expires_at = later(since, self.ttl);
        Ok(match self.name {
            Choice::Gate(gate) => gates::announce(home, &GateNotice { gate, since, expires_at, ticket: self.ticket }),
            Choice::Clear => gates::clear(home),
        }?)
    }
}

fn choices() -> impl TypedValueParser<Value = Choice> {
    PossibleValuesParser::new(Gate::NAMES.iter().chain(&["clear"]))
        .map(|name| name.parse().map_or(Choice::Clear, Choice::Gate))
}

fn seconds(text: &str) -> Result<SignedDuration, &'static str> {
    let seconds = text.parse().ok().filter(|seconds| (0.001..=1e9).contains(seconds));
    seconds.map(SignedDuration::from_secs_f64).ok_or("give a number of seconds from 0.001 to 1000000000")
}
