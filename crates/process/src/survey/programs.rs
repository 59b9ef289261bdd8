//! Finds running programs by their name, such as the `ssh` in one of the user's terminals.

use std::path::PathBuf;

use super::current;
use crate::agent::stem;
use crate::{ProcessId, os};

#[derive(Debug, Clone)]
pub struct RunningProgram {
    pub id: ProcessId,
    /// As [`program_name`] gives it.
    pub name: String,
    /// With the program's own first.
    pub arguments: Vec<String>,
}

/// A program's file name in lower case, without its extension.
pub fn program_name(path: &str) -> String {
    stem(path)
}

impl RunningProgram {
    pub fn of(pid: u32) -> Option<Self> {
        Self::if_named(pid, |_| true)
    }

    /// Those of these names that take their input from a terminal.
    pub fn in_terminals(names: &[&str]) -> Vec<Self> {
        let named = current::pids().into_iter().filter_map(|pid| Self::if_named(pid, |name| names.contains(&name)));
        named.filter(Self::reads_terminal).collect()
    }

    /// Only Linux can tell for sure. macOS rules out a pipe, and Windows nothing.
    pub fn reads_terminal(&self) -> bool {
        current::may_read_terminal(self.id.pid)
    }

    /// Windows does not show it.
    pub fn working_folder(&self) -> Option<PathBuf> {
        current::working_folder(self.id.pid)
    }

    /// Its own ends of its TCP connections. Only Linux shows them.
    pub fn local_ports(&self) -> Vec<u16> {
        current::local_ports(self.id.pid)
    }

    fn if_named(pid: u32, is_wanted: impl Fn(&str) -> bool) -> Option<Self> {
        let facts = os::facts(pid).ok()??;
        let name = Some(stem(&facts.name)).filter(|name| is_wanted(name))?;
        Some(Self { id: ProcessId::from_facts(pid, &facts)?, name, arguments: os::arguments(pid) })
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use std::net::TcpListener;

    use super::*;

    #[test]
    fn a_programs_own_ports_are_found() {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let port = listener.local_addr().unwrap().port();
        assert!(RunningProgram::of(std::process::id()).unwrap().local_ports().contains(&port));
    }
}
