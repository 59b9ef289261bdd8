//! Where each agent keeps its own files.

use std::path::{Path, PathBuf};

use codogotchi_specs::Agent;

use super::machine::Machine;

pub struct AgentFolders(Machine);

impl AgentFolders {
    /// Those of this user, as the environment moves them. `None` if the user's home folder is not known.
    pub fn of_user() -> Option<Self> {
        Machine::current().map(Self)
    }

    /// The usual ones under this home folder, whatever the environment says.
    pub fn under(user_home: &Path) -> Self {
        Self(Machine::with_home_only(user_home))
    }

    pub fn user_home(&self) -> &Path {
        self.0.home()
    }

    pub fn of(&self, agent: Agent) -> PathBuf {
        // The build has checked that one of its paths depends on no variable.
        self.0.folder(agent).unwrap_or_default()
    }
}
