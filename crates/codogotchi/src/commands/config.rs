//! `config`: reads and changes settings.

use std::process::ExitCode;

use codogotchi_engine::{Action, ActionError, Outcome};
use codogotchi_files::{plain_json, plain_text};
use codogotchi_pets::{Library, Pet};
use codogotchi_store::config::{self, ConfigError, Key};
use codogotchi_store::{Config, Home};
use serde_json::Value;

use super::output::{fail, print_line};
use super::{perform, pet};

const WRONG_CALL: u8 = 2;
const HIDDEN: &str = "(hidden)";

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

#[derive(Default)]
struct Answer {
    lines: Vec<String>,
    /// Of a change that was saved nonetheless.
    problems: Vec<String>,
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
        match self.answer(home) {
            Ok(Answer { lines, problems }) => {
                lines.iter().try_for_each(print_line)?;
                let mut code = ExitCode::SUCCESS;
                for problem in problems {
                    code = fail(problem, 1);
                }
                Ok(code)
            }
            Err(ActionError::Config(error @ (ConfigError::UnknownKey(_) | ConfigError::BadValue(_)))) => {
                Ok(fail(error, WRONG_CALL))
            }
            Err(error) => Err(error.into()),
        }
    }

    fn answer(self, home: &Home) -> Result<Answer, ActionError> {
        let lines = match self {
            Self::Set { key, value } => return set(home, &key, config::parse_value(&key, &value)?),
            Self::Unset { key } => return set(home, &key, Value::Null),
            Self::Get { key } => vec![match load(home)?.get(&key)? {
                Value::Null => String::new(),
                Value::String(text) => plain_text(&text),
                other => plain_text(&other.to_string()),
            }],
            Self::List { json } => list(&without_secrets(load(home)?), json),
        };
        Ok(Answer { lines, problems: Vec::new() })
    }
}

fn set(home: &Home, name: &str, value: Value) -> Result<Answer, ActionError> {
    let action = match Key::named(name)? {
        (key, None) => Action::Set(key, value),
        (key, Some(entry)) => Action::SetEntry(key, entry.to_owned(), value),
    };
    Ok(match perform(home, action)? {
        Outcome::RequestHooksEdited(edit) => Answer { lines: edit.notes, problems: edit.problems },
        _ => Answer::default(),
    })
}

fn list(config: &Config, as_json: bool) -> Vec<String> {
    if as_json {
        vec![plain_json(&config.entries().collect::<Value>().to_string())]
    } else {
        config.entries().map(|(key, value)| plain_text(&format!("{key} = {value}"))).collect()
    }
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
fn without_secrets(mut config: Config) -> Config {
    let ntfy = &mut config.alerts.ntfy;
    ntfy.token = ntfy.token.as_ref().map(|_| HIDDEN.to_owned());
    ntfy.server = ntfy.server.as_deref().map(without_login);
    config
}

/// A password may hold a `/` or an `@`, so all is hidden up to the last `@`.
fn without_login(address: &str) -> String {
    match (address.split_once("://"), address.rsplit_once('@')) {
        (Some((scheme, _)), Some((_, server))) => format!("{scheme}://{HIDDEN}@{server}"),
        _ => address.to_owned(),
    }
}

fn load(home: &Home) -> Result<Config, ConfigError> {
    let (config, ignored) = Config::read(home)?;
    ignored.iter().for_each(|problem| log::warn!("{problem}"));
    Ok(config)
}
