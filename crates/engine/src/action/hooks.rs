//! Connects or disconnects one agent.

use std::path::PathBuf;
use std::sync::Mutex;

use codogotchi_agents::{Setup, SetupError};
use codogotchi_core::agent::Agent;
use codogotchi_store::Home;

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
    let setup = Setup::new(home.path(), &home.hook_binary())?;
    let plan = if connect { setup.plan_install(agent) } else { setup.plan_uninstall(agent) }?;
    let backup = setup.apply(&plan)?;
    let shares_file = |&other: &Agent| other != agent && setup.file(other) == plan.file() && setup.is_present(other);
    Ok(HookEdit {
        changed: !plan.is_empty(),
        backup,
        shared_with: Agent::ALL.iter().copied().filter(shares_file).collect(),
        notes: plan.notes().to_vec(),
    })
}
