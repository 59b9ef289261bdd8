//! Connects or disconnects one agent.

use std::path::PathBuf;
use std::sync::Mutex;

use codogotchi_agents::{SetupError, UsageMod};
use codogotchi_core::agent::Agent;
use codogotchi_store::{Config, Home, config};

use super::agent_setup;

/// What was done to an agent's settings.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct HookEdit {
    pub changed: bool,
    pub backup: Option<PathBuf>,
    /// The other agents on this machine that read the same file.
    pub shared_with: Vec<Agent>,
    /// What is left for the user to do.
    pub notes: Vec<&'static str>,
}

pub(super) fn edit(home: &Home, agent: Agent, connect: bool) -> Result<HookEdit, SetupError> {
    /// Agents share the copy of the hook, and some a file.
    static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
    let _guard = ONE_AT_A_TIME.lock();
    let setup = agent_setup(home)?;
    let plan = if connect { setup.plan_install(agent) } else { setup.plan_uninstall(agent) }?;
    let backup = setup.apply(&plan)?;
    let mut notes = plan.notes().to_vec();
    if !connect && agent == Agent::ClaudeCode && UsageMod::locate()?.uninstall()? {
        notes.push("The mod that reported its limits is removed too.");
    }
    if let Err(error) = set_followed(home, agent, connect) {
        log::warn!("{error}");
        notes.push("Whether its session files are read could not be saved: see `followed_agents` in the settings.");
    }
    let shares_file = |&other: &Agent| other != agent && setup.file(other) == plan.file() && setup.is_present(other);
    Ok(HookEdit {
        changed: !plan.is_empty(),
        backup,
        shared_with: Agent::ALL.iter().copied().filter(shares_file).collect(),
        notes,
    })
}

/// Otherwise the sessions of an agent that is disconnected would still show, through its own files.
fn set_followed(home: &Home, agent: Agent, is_followed: bool) -> Result<(), config::ConfigError> {
    let owner = agent.hooks_owner();
    let name = config::Key::FollowedAgents.setting().name_of(Some(owner.name()));
    let was_followed = Config::load(home).0.followed_agents.get(owner.name()) != Some(&false);
    match is_followed {
        _ if owner.spec().session_files.is_none() || is_followed == was_followed => Ok(()),
        true => config::unset(home, &name),
        false => config::set(home, &name, false.into()),
    }
}
