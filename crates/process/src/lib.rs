//! Who a process is, and when it ends.

mod agent;
mod ancestry;
mod closed_output;
mod command;
mod console;
mod deprecated;
mod detach;
mod helper;
mod os;
mod program_call;
#[cfg(any(windows, test))]
mod shell_child;
mod survey;
#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod user_lookup;
mod watcher;

use codogotchi_core::session::Liveness;
use serde::{Deserialize, Serialize};

pub use agent::{commands_begun_within, find_agent, runs_command_begun_within};
pub use ancestry::{children, environment, lineage, program_path};
pub use closed_output::exit_with_reader;
pub use command::{Ending, Streams, is_behind_proxy, run_as_proxy, run_in_foreground};
pub use console::has_console_to_itself;
#[allow(deprecated)]
pub use deprecated::{Monitor, Notice};
pub use detach::detach;
pub use helper::Helper;
pub use program_call::ProgramCall;
pub use survey::{AgentProcess, FileLocks, Lock, RunningProgram, program_name, running_pids};
#[cfg(all(target_os = "linux", target_env = "gnu"))]
pub use user_lookup::load_no_user_lookup_modules;
pub use watcher::{ProcessEvent, ProcessWatcher};

/// One process, never to be confused with a later one that gets its number.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ProcessId {
    pid: u32,
    /// In the OS's own unit.
    started: u64,
    #[serde(flatten)]
    scope: Scope,
}

/// Where a process number means something. A home folder can be shared with containers and other machines.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(default)]
struct Scope {
    host: String,
    /// Empty where start times are absolute, and so differ after a restart.
    boot: String,
    namespace: String,
}

impl Scope {
    fn current() -> Option<&'static Self> {
        static SCOPE: std::sync::OnceLock<Option<Scope>> = std::sync::OnceLock::new();
        SCOPE.get_or_init(os::scope).as_ref()
    }
}

impl ProcessId {
    pub fn current() -> Option<Self> {
        Self::of(std::process::id())
    }

    /// The process that has this number now.
    pub fn of(pid: u32) -> Option<Self> {
        Self::from_facts(pid, &os::facts(pid).ok()??)
    }

    pub const fn pid(&self) -> u32 {
        self.pid
    }

    /// Larger for a process that started later on the same machine.
    pub const fn start_order(&self) -> u64 {
        self.started
    }

    pub fn liveness(&self) -> Liveness {
        let Some(here) = Scope::current() else { return Liveness::Unknown };
        let Scope { host, boot, namespace } = &self.scope;
        // A laptop's name changes with its network, so the boot decides wherever there is one.
        let same_system = *boot == here.boot && (!boot.is_empty() || *host == here.host);
        if !same_system {
            let restarted = *host == here.host && !boot.is_empty() && !here.boot.is_empty();
            return if restarted { Liveness::Gone } else { Liveness::Unknown };
        }
        if *namespace != here.namespace {
            return Liveness::Unknown;
        }
        match os::facts(self.pid) {
            Ok(Some(facts)) if facts.started == self.started => Liveness::Alive,
            Ok(_) => Liveness::Gone,
            Err(_) => Liveness::Unknown,
        }
    }

    fn from_facts(pid: u32, facts: &os::Facts) -> Option<Self> {
        Some(Self { pid, started: facts.started, scope: Scope::current()?.clone() })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reused_number_is_not_the_same_process() {
        let ours = ProcessId::current().unwrap();
        assert_eq!(ours.liveness(), Liveness::Alive);
        assert_eq!(ProcessId { started: ours.started + 1, ..ours }.liveness(), Liveness::Gone);
    }

    #[test]
    fn nothing_is_assumed_of_another_namespace_or_machine() {
        let mut contained = ProcessId::current().unwrap();
        contained.scope.namespace += "1";
        assert_eq!(contained.liveness(), Liveness::Unknown);
        let scope = Scope { host: "elsewhere".into(), boot: "another".into(), ..Scope::current().unwrap().clone() };
        assert_eq!(ProcessId { scope, ..contained }.liveness(), Liveness::Unknown);
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn a_restart_ends_every_process() {
        let mut earlier = ProcessId::current().unwrap();
        earlier.scope.boot = "another".into();
        assert_eq!(earlier.liveness(), Liveness::Gone);
    }
}
