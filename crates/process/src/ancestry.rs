//! A process's ancestors, children and variables, by which its terminal is found.

use std::path::PathBuf;

use crate::os;

const MOST_ANCESTORS: usize = 32;

/// A process and then its ancestors, as far as they can be seen.
pub fn lineage(pid: u32) -> Vec<u32> {
    let mut pids = Vec::new();
    let mut next = pid;
    let mut child_started = u64::MAX;
    while pids.len() < MOST_ANCESTORS
        && let Ok(Some(facts)) = os::facts(next)
        // Windows keeps the number of a parent that has ended, and may have given it to a newer process.
        && facts.started <= child_started
    {
        pids.push(next);
        next = facts.parent;
        child_started = facts.started;
    }
    pids
}

pub fn children(pid: u32) -> Vec<u32> {
    os::children(pid).into_iter().map(|(pid, _)| pid).collect()
}

/// The file that a process runs. Unlike its name and arguments, the process cannot choose what this says.
pub fn program_path(pid: u32) -> Option<PathBuf> {
    os::program_path(pid)
}

/// The variables that a process began with, as `NAME=value`. Windows shows none.
pub fn environment(pid: u32) -> Vec<String> {
    os::environment(pid)
}
