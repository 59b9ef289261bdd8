//! `emit`: a script sets an activity.

use std::process::ExitCode;

use clap::builder::NonEmptyStringValueParser;
use codogotchi_core::activity::Activity;
use codogotchi_engine::Action;
use codogotchi_store::Home;

use super::{one_of, perform};

#[derive(clap::Args)]
pub struct Emit {
    #[arg(value_parser = one_of::<Activity>(Activity::NAMES), required_unless_present = "close")]
    activity: Option<Activity>,
    /// Keeps this script's activity apart from others'
    #[arg(long, value_name = "ID", default_value = "default", value_parser = NonEmptyStringValueParser::new())]
    session: String,
    /// Remove the session instead
    #[arg(long, conflicts_with = "activity")]
    close: bool,
}

impl Emit {
    pub fn run(self, home: &Home) -> anyhow::Result<ExitCode> {
        let action = match self.activity {
            Some(activity) => Action::Emit { session: self.session, activity },
            None => Action::CloseEmitted { session: self.session },
        };
        perform(home, action)?;
        Ok(ExitCode::SUCCESS)
    }
}
