//! A process's relatives and variables, by which its terminal is found.

use crate::os;

const MOST_ANCESTORS: usize = 32;

/// A process and then its ancestors, as far as they can be seen.
pub fn lineage(pid: u32) -> Vec<u32> {
    let with_facts = |pid| Some((pid, os::facts(pid).ok()??));
    // Windows keeps the number of a parent that has ended, and may have given it to a newer process.
    let parent = |(_, child): &(u32, os::Facts)| with_facts(child.parent).filter(|(_, it)| it.started <= child.started);
    std::iter::successors(with_facts(pid), parent).map(|(pid, _)| pid).take(MOST_ANCESTORS).collect()
}

pub fn children(pid: u32) -> Vec<u32> {
    os::children(pid).into_iter().map(|(pid, _)| pid).collect()
}

/// The variables that a process began with, as `NAME=value`. Windows shows none.
pub fn environment(pid: u32) -> Vec<String> {
    os::environment(pid)
}
