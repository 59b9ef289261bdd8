//! Finds agents that run with no hook to lead us to them: by listing processes, and by the locks that they hold.

#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(target_os = "macos", path = "macos.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod current;
mod programs;

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::SystemTime;

use codogotchi_specs::Agent;
pub use current::FileLocks;
pub use programs::{RunningProgram, program_name};

use crate::agent::{is_daemon, is_program, may_be_program};
use crate::{ProcessId, os};

/// Whether some process holds a lock on a file.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Lock {
    Free,
    /// Only Linux says by which.
    Held(Option<u32>),
}

/// A running process that is recognised as an agent's own.
#[derive(Debug, Clone)]
pub struct AgentProcess {
    pub id: ProcessId,
    /// It serves many sessions and outlives them.
    pub is_daemon: bool,
    /// These may hold a prompt, so they are not to be kept.
    pub arguments: Vec<String>,
    parent: u32,
}

pub fn running_pids() -> BTreeSet<u32> {
    current::pids().into_iter().collect()
}

impl AgentProcess {
    pub fn of(agent: Agent, pid: u32) -> Option<Self> {
        Self::from_facts(agent, pid, &os::facts(pid).ok()??)
    }

    /// Every one that runs, but for the launchers above them, their own forks, and the helpers below a daemon.
    pub fn all(agent: Agent) -> Vec<Self> {
        let Some(signature) = &agent.spec().process else { return Vec::new() };
        let recognise = |pid| {
            let facts = os::facts(pid).ok()?.filter(|facts| may_be_program(&facts.name, signature))?;
            // Asked before the arguments are read, since a fork may begin its own program at any moment.
            let is_fork = current::is_unchanged_fork(pid);
            Some((Self::from_facts(agent, pid, &facts)?, is_fork))
        };
        let mut found: Vec<_> = current::pids().into_iter().filter_map(recognise).collect();
        // An agent forks for each command and hook, and would seem to be the launcher of that fork.
        let pids: BTreeSet<_> = found.iter().map(|(process, _)| process.id.pid).collect();
        found.retain(|(process, is_fork)| !(*is_fork && pids.contains(&process.parent)));
        let mut processes: Vec<_> = found.into_iter().map(|(process, _)| process).collect();
        // A daemon runs its own program again for a sandbox or a patch.
        let daemons: BTreeSet<_> = processes.iter().filter(|it| it.is_daemon).map(|it| it.id.pid).collect();
        processes.retain(|process| process.is_daemon || !daemons.contains(&process.parent));
        let launchers: BTreeSet<_> = processes.iter().filter(|it| !it.is_daemon).map(|it| it.parent).collect();
        processes.retain(|process| !launchers.contains(&process.id.pid));
        processes
    }

    /// Windows does not show it.
    pub fn working_folder(&self) -> Option<PathBuf> {
        current::working_folder(self.id.pid)
    }

    fn from_facts(agent: Agent, pid: u32, facts: &os::Facts) -> Option<Self> {
        let (signature, arguments) = (agent.spec().process.as_ref()?, os::arguments(pid));
        let id = ProcessId::from_facts(pid, facts).filter(|_| is_program(&facts.name, &arguments, signature))?;
        Some(Self { id, is_daemon: is_daemon(&arguments, signature), arguments, parent: facts.parent })
    }
}

impl ProcessId {
    /// By the clock as it is set now, so it moves a little from one call to the next.
    pub fn started_at(&self) -> Option<SystemTime> {
        SystemTime::now().checked_sub(os::age(self.started)?)
    }

    /// Its start in clock ticks since boot, which is how programs on Linux record it. `None` elsewhere.
    pub fn start_ticks(&self) -> Option<u64> {
        cfg!(target_os = "linux").then_some(self.started)
    }
}

#[cfg(test)]
mod tests {
    use std::fs::File;

    use super::*;

    #[test]
    fn a_lock_is_seen_without_being_taken() {
        let file = tempfile::NamedTempFile::new().unwrap();
        assert_eq!(FileLocks::default().state(file.path()), Lock::Free);
        let holder = File::options().write(true).open(file.path()).unwrap();
        holder.try_lock().unwrap();
        let pid = cfg!(target_os = "linux").then(std::process::id);
        assert_eq!(FileLocks::default().state(file.path()), Lock::Held(pid));
    }

    #[test]
    fn we_are_listed_but_are_no_agent() {
        assert!(running_pids().contains(&std::process::id()));
        assert!(AgentProcess::of(Agent::DEFAULT, std::process::id()).is_none());
    }
}
