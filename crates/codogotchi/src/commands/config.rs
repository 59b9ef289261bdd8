//! `config`: reads and changes settings.

use std::process::ExitCode;

use codogotchi_engine::{Action, ActionError, Outcome};
use codogotchi_files::plain_text;
use codogotchi_pets::{Library, Pet};
use codogotchi_store::config::{self, ConfigError, Key};
use codogotchi_store::{Config, Home};
use serde_json::Value;

use super::output::{fail, print_line};
use super::{perform, pet};

const WRONG_CALL: u8 = 2;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Print the value in force
    Get { key: String },
    /// Change a setting. A running pet follows at once
    Set {
        key: String,
        #[arg(allow_hyphen_values = true)]
        value: String,
    },
    /// Put a setting back to its default
    Unset { key: String },
    /// Print every setting with the value in force
    List {
        /// Print one JSON object
        #[arg(long)]
        json: bool,
    },
}

impl Command {
    pub fn run(self, home: &Home) -> anyhow::Result<ExitCode> {
        if let Self::Set { key, value } = &self {
            match (Key::named(key), value.trim()) {
                (_, "") => {}
                (Ok((Key::Pet, _)), selector) => return pet::choose(selector),
                (Ok((key @ (Key::Palette | Key::Accessory), _)), name) => warn_if_lacking(home, key, name),
                _ => {}
            }
        }
        let mut problems = Vec::new();
        match self.lines(home, &mut problems) {
            Ok(lines) => {
                lines.iter().try_for_each(print_line)?;
                Ok(problems.into_iter().fold(ExitCode::SUCCESS, |_, problem| fail(problem, 1)))
            }
            Err(ActionError::Config(error @ (ConfigError::UnknownKey(_) | ConfigError::BadValue(_)))) => {
                Ok(fail(error, WRONG_CALL))
            }
            Err(error) => Err(error.into()),
        }
    }

    /// `problems` are those of a change that was saved nonetheless.
    fn lines(self, home: &Home, problems: &mut Vec<String>) -> Result<Vec<String>, ActionError> {
        let mut notes = |outcome| match outcome {
            Outcome::RequestHooksEdited(edit) => {
                *problems = edit.problems;
                edit.notes
            }
            _ => Vec::new(),
        };
        match self {
            Self::Get { key } => Ok(vec![match load(home)?.get(&key)? {
                Value::Null => String::new(),
                Value::String(text) => plain_text(&text),
                other => plain_text(&other.to_string()),
            }]),
            Self::Set { key, value } => set(home, &key, config::parse_value(&key, &value)?).map(&mut notes),
            Self::Unset { key } => set(home, &key, Value::Null).map(&mut notes),
            Self::List { json: true } => Ok(vec![without_token(load(home)?).entries().collect::<Value>().to_string()]),
            Self::List { json: false } => Ok(without_token(load(home)?)
                .entries()
                .map(|(key, value)| plain_text(&format!("{key} = {value}")))
                .collect()),
        }
    }
}

fn set(home: &Home, name: &str, value: Value) -> Result<Outcome, ActionError> {
    let action = match Key::named(name)? {
        (key, None) => Action::Set(key, value),
        (key, Some(entry)) => Action::SetEntry(key, entry.to_owned(), value),
    };
    perform(home, action)
}

/// No refusal, because the setting also serves whichever pet is chosen next.
fn warn_if_lacking(home: &Home, key: Key, name: &str) {
    let chosen = Config::load(home).0.pet.and_then(|selector| Library::new(home.pets()).open(&selector).ok());
    let pet = chosen.unwrap_or_else(Pet::bundled);
    let known = if key == Key::Palette { pet.palettes() } else { pet.accessories() };
    if !known.iter().any(|each| each == name) {
        let choices = if known.is_empty() { "none".to_owned() } else { known.join(", ") };
        log::warn!("{} has no {} called {name:?}; it has {choices}", pet.name(), key.setting().name);
    }
}

/// People paste the list into bug reports.
fn without_token(mut config: Config) -> Config {
    config.alerts.ntfy.token = config.alerts.ntfy.token.map(|_| "(hidden)".to_owned());
    config
}

fn load(home: &Home) -> Result<Config, ConfigError> {
    let (config, ignored) = Config::read(home)?;
    ignored.iter().for_each(|problem| log::warn!("{problem}"));
    Ok(config)
}
