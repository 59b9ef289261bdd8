//! An agent's name on the command line: one that is built in, or that of a user's own spec.

use std::ffi::OsStr;

use clap::builder::{PossibleValue, TypedValueParser};
use clap::error::ErrorKind;
use clap::{Arg, Command, Error};
use codogotchi_agents::UserSpecs;
use codogotchi_core::agent::Agent;
use codogotchi_store::Home;

use super::one_of;

#[derive(Clone)]
pub struct AgentName;

impl TypedValueParser for AgentName {
    type Value = Agent;

    fn parse_ref(&self, command: &Command, argument: Option<&Arg>, value: &OsStr) -> Result<Agent, Error> {
        let name = value.to_str().filter(|name| Agent::built_in(name).is_none());
        match name.and_then(|name| UserSpecs::load_named(Home::locate().ok()?.path(), name)) {
            Some(loaded) => loaded.map_err(|error| Error::raw(ErrorKind::InvalidValue, format!("{error}\n"))),
            None => one_of::<Agent>(Agent::NAMES).parse_ref(command, argument, value),
        }
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(Agent::NAMES.iter().map(PossibleValue::new)))
    }
}
