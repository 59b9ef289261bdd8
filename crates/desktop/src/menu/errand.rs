//! Carries out a choice through the same files as its command. It may take seconds.

use std::fmt::Display;
use std::sync::Mutex;

use codogotchi_agents::{Setup, SetupError};
use codogotchi_core::agent::Agent;
use codogotchi_store::{Home, config};

use super::{Action, Notice};
use crate::autostart::Autostart;
use crate::file_manager::open_folder;

/// Returns what the user must be told: any failure, and outcomes that cannot be seen.
pub fn run(home: &Home, action: Action) -> Option<Notice> {
    match action {
        Action::Set(key, value) => failure("The setting was not changed", config::set(home, &key, value)),
        Action::Ask(request) => failure("The pet did not hear", codogotchi_store::send(home, request)),
        Action::Connect(agent) => Some(change_agent(home, agent, true)),
        Action::Disconnect(agent) => Some(change_agent(home, agent, false)),
        Action::StartAtLogin(enabled) => {
            failure("Start at login was not changed", Autostart::locate(home).and_then(|entry| entry.set(enabled)))
        }
        Action::OpenPetsFolder => failure("The pets folder did not open", open_folder(&home.pets())),
        Action::Jump => {
            codogotchi_jump::jump_to_first(home.clone()).map(|text| Notice::failed("Could not go there", &text))
        }
    }
}

fn failure<T>(title: &str, result: Result<T, impl Display>) -> Option<Notice> {
    result.err().map(|error| failed(title.to_owned(), error))
}

fn failed(title: String, error: impl Display) -> Notice {
    log::warn!("{error}");
    Notice::failed(title, &error.to_string())
}

fn change_agent(home: &Home, agent: Agent, connect: bool) -> Notice {
    /// Agents share the copy of the hook, and some a file.
    static TURN: Mutex<()> = Mutex::new(());
    let _turn = TURN.lock();
    let (name, state) = (agent.title(), if connect { "connected" } else { "disconnected" });
    match edit_hooks(home, agent, connect) {
        Ok(paragraphs) => Notice::done(format!("{name} is {state}"), paragraphs),
        Err(error) => failed(format!("{name} was not {state}"), error),
    }
}

/// Returns what is left for the user to do or to know.
fn edit_hooks(home: &Home, agent: Agent, connect: bool) -> Result<Vec<String>, SetupError> {
    let setup = Setup::new(home.path(), &home.hook_binary())?;
    let change = if connect { setup.plan_install(agent) } else { setup.plan_uninstall(agent) }?;
    setup.apply(&change)?;
    let is_sharing =
        |other: &&Agent| **other != agent && setup.file(**other) == change.file() && setup.is_present(**other);
    let sharing =
        Agent::ALL.iter().filter(is_sharing).map(|other| format!("So is {}, which shares its file.", other.title()));
    let restart = (!change.is_empty()).then(|| "If it is running, restart it so that it reads the change.".to_owned());
    Ok(sharing.chain(restart).chain(change.notes().iter().map(ToString::to_string)).collect())
}
