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

pub fn sync_request_hooks(home: &Home) -> RequestHooksEdit {
    let mut edit = RequestHooksEdit::default();
    let setup = match agent_setup(home) {
        Ok(setup) => setup,
        Err(error) => return RequestHooksEdit { problems: vec![error.to_string()], ..edit },
    };
    for agent in answered_by_hooks().filter(|&agent| setup.may_have_hooks(agent)) {
        match setup.plan_request_hooks(agent).and_then(|plan| setup.apply(&plan).map(|_| plan.is_empty())) {
            Ok(false) if agent.spec().plugin.is_some() => {
                edit.notes.push(format!("If {} is running, restart it so that it reads the change.", agent.title()));
            }
            Ok(_) => {}
            Err(error) => edit.problems.push(format!("{}: {error}", agent.title())),
        }
    }
    edit
}

/// `None` for a setting that has nothing to do with requests.
pub(super) fn after_change_of(home: &Home, key: Key) -> Option<RequestHooksEdit> {
    if !matches!(key, Key::ShowRequests | Key::Answering | Key::AnsweringCodex) {
        return None;
    }
    let (mut edit, config) = (sync_request_hooks(home), Config::load(home).0);
    if key == Key::AnsweringCodex && config.answering_codex {
        edit.notes.push(CODEX_SIDE_EFFECTS.to_owned());
        edit.notes.extend((!config.answering).then(|| "It takes effect once `answering` is on too.".to_owned()));
    }
    if key == Key::Answering
        && config.answering
        && let Ok(setup) = agent_setup(home)
    {
        let is_unconnected =
            |&agent: &Agent| setup.is_present(agent) && matches!(setup.connection(agent), Ok(HookState::Disconnected));
        let advice = |agent: Agent| format!("{} gets buttons once it is connected.", agent.title());
        edit.notes.extend(answered_by_hooks().filter(is_unconnected).map(advice));
    }
    Some(edit)
}

fn answered_by_hooks() -> impl Iterator<Item = Agent> {
    let has_entry = |route| route != AnswerRoute::CodexDaemon;
    Agent::ALL.iter().copied().filter(move |agent| agent.spec().answered_through.is_some_and(has_entry))
}
