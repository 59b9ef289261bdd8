//! `alert test`, which tries each way of reaching the user, and `dnd`, which silences them all.

use std::process::ExitCode;

use anyhow::Result;
use codogotchi::advice;
use codogotchi_alerts::Outlet;
use codogotchi_core::alert::{AlertKind, DoNotDisturb};
use codogotchi_engine::Action;
use codogotchi_store::config::Key;
use codogotchi_store::{Config, Home};
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};
use serde_json::Value;

use super::output::{fail, print_line};
use super::{one_of, perform};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Send a trial alert in every way that is on: sound, notification, alert_command and ntfy
    Test {
        /// What the trial says has happened
        #[arg(default_value = "asked", value_parser = one_of::<AlertKind>(AlertKind::NAMES))]
        outcome: AlertKind,
    },
}

impl Command {
    pub fn run(self, home: &Home) -> Result<ExitCode> {
        let Self::Test { outcome } = self;
        let (config, problems) = Config::load(home);
        problems.iter().for_each(|problem| log::warn!("{problem}"));
        if !Outlet::ALL.iter().any(|outlet| outlet.is_on(&config)) {
            let (sound, settings) = (advice::command("sound on"), advice::command("config set"));
            let keys = "notify_after_seconds, alert_command, or ntfy.server and ntfy.topic";
            return Ok(fail(format!("no kind of alert is on; use `{sound}`, or `{settings}` with {keys}"), 1));
        }
        let mut code = ExitCode::SUCCESS;
        for outlet in Outlet::ALL {
            match outlet.is_on(&config).then(|| outlet.try_out(home, &config, outcome)) {
                None => print_line(format_args!("{}: off", outlet.title()))?,
                Some(Ok(())) => print_line(format_args!("{}: done", outlet.title()))?,
                Some(Err(error)) => code = fail(advice::with_commands_spelled(&error.to_string()), 1),
            }
        }
        if config.alerts.do_not_disturb.is_on(Timestamp::now()) {
            print_line(do_not_disturb_line(&config))?;
        }
        Ok(code)
    }
}

#[derive(clap::Subcommand)]
pub enum DndCommand {
    /// Raise no sound, notification or phone alert for an hour
    Hour,
    /// The same until `off`, or for a set time
    On {
        /// End it after this many minutes
        #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
        minutes: Option<u16>,
    },
    /// Raise alerts again
    Off,
}

pub fn dnd(home: &Home, command: Option<DndCommand>) -> Result<ExitCode> {
    let action = command.map(|command| match command {
        DndCommand::Hour => Action::DoNotDisturbFor(SignedDuration::from_hours(1)),
        DndCommand::On { minutes: Some(minutes) } => Action::DoNotDisturbFor(SignedDuration::from_mins(minutes.into())),
        DndCommand::On { minutes: None } => Action::Set(Key::DoNotDisturb, true.into()),
        DndCommand::Off => Action::Set(Key::DoNotDisturb, Value::Null),
    });
    if let Some(action) = action {
        perform(home, action)?;
    }
    print_line(do_not_disturb_line(&Config::load(home).0))?;
    Ok(ExitCode::SUCCESS)
}

pub fn do_not_disturb_line(config: &Config) -> String {
    format!("Do not disturb: {}", do_not_disturb_state(config))
}

pub fn do_not_disturb_state(config: &Config) -> String {
    match config.alerts.do_not_disturb.at(Timestamp::now()) {
        DoNotDisturb::Off => "off".to_owned(),
        DoNotDisturb::On => "on until you turn it off".to_owned(),
        DoNotDisturb::Until(end) => format!("on until {}", TimeZone::system().to_datetime(end).strftime("%F %R")),
    }
}
