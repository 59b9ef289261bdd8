//! Keeps the connected agents' entries for requests as the settings want them.

use codogotchi_agents::{HookState, RequestHooks, Setup, SetupError};
use codogotchi_core::agent::{Agent, AnswerRoute};
use codogotchi_store::config::Key;
use codogotchi_store::{Config, Home};

const CODEX_SIDE_EFFECTS: &str = "While a Codex session asks, the pet now joins it through Codex's daemon. From then \
    on, Codex sends the name codogotchi in the User-Agent of your model requests. While the pet is joined, the daemon \
    keeps that session loaded and sends its events to the pet, which drops them.";

/// What a change to the settings for requests came to.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct RequestHooksEdit {
    /// What the user should know, or has left to do.
    pub notes: Vec<String>,
    /// Of agents whose settings could not be edited.
    pub problems: Vec<String>,
}

/// The agents' settings, with the entries for requests that ours want.
pub fn agent_setup(home: &Home) -> Result<Setup, SetupError> {
    let config = Config::load(home).0;
    let wanted = RequestHooks::for_settings(config.show_requests, config.answering);
    Ok(Setup::new(home.path(), &home.hook_binary())?.with_request_hooks(wanted))
}

/// Returns what went wrong. One agent's fault does not stop the others.
pub fn sync_request_hooks(home: &Home) -> Vec<String> {
    let setup = match agent_setup(home) {
        Ok(setup) => setup,
        Err(error) => return vec![error.to_string()],
    };
    let problem = |agent: Agent| {
        let error = setup.plan_request_hooks(agent).and_then(|plan| setup.apply(&plan)).err()?;
        Some(format!("{}: {error}", agent.title()))
    };
    answered_by_hooks().filter(|&agent| setup.may_have_hooks(agent)).filter_map(problem).collect()
}

/// `None` for a setting that has nothing to do with requests.
pub(super) fn after_change_of(home: &Home, key: Key) -> Option<RequestHooksEdit> {
    let config = || Config::load(home).0;
    match key {
        Key::ShowRequests | Key::Answering => {
            let problems = sync_request_hooks(home);
            let has_turned_on_answering = key == Key::Answering && config().answering;
            let notes = agent_setup(home).map(|setup| notes_on_agents(&setup, has_turned_on_answering));
            Some(RequestHooksEdit { notes: notes.unwrap_or_default(), problems })
        }
        Key::AnsweringCodex if config().answering_codex => {
            let mut notes = vec![CODEX_SIDE_EFFECTS.to_owned()];
            notes.extend((!config().answering).then(|| "It takes effect once `answering` is on too.".to_owned()));
            Some(RequestHooksEdit { notes, problems: Vec::new() })
        }
        _ => None,
    }
}

/// They do not depend on whether a file was edited here, since the running pet may have got there first.
fn notes_on_agents(setup: &Setup, has_turned_on_answering: bool) -> Vec<String> {
    let note = |agent: Agent| match setup.connection(agent).ok()? {
        HookState::Disconnected => (has_turned_on_answering && setup.is_present(agent))
            .then(|| format!("{} gets buttons once it is connected.", agent.title())),
        _ => (agent.spec().plugin.is_some())
            .then(|| format!("If {} is running, restart it so that it reads the change.", agent.title())),
    };
    answered_by_hooks().filter_map(note).collect()
}

fn answered_by_hooks() -> impl Iterator<Item = Agent> {
    let has_entry = |route| route != AnswerRoute::CodexDaemon;
    Agent::ALL.iter().copied().filter(move |agent| agent.spec().answered_through.is_some_and(has_entry))
}
