//! Learns the version of an agent that rejects hook events that it does not know.
//!
//! Several copies of it may read the one settings file, such as the command and an editor's extension. The oldest
//! that seems to be in use decides.

mod claude_code;

use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use codogotchi_specs::Agent;
use codogotchi_specs::spec::Version;

use super::machine::Machine;
use crate::program::version_of;

/// A copy that was last updated or used this long before another is taken to be abandoned.
const ABANDONED_AFTER: Duration = Duration::from_hours(30 * 24);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Lookup {
    RunProgram,
    FilesOnly,
}

#[derive(Debug, Clone)]
pub(super) struct KnownVersion {
    pub oldest: Version,
    /// The file or folder that says so.
    pub source: PathBuf,
    /// What the agent's program answered, if it was found and asked.
    pub of_program: Option<Version>,
}

/// A sign of one copy of the agent.
#[derive(Debug, Clone)]
struct Sign {
    version: Version,
    source: PathBuf,
    /// When that copy was installed or used.
    at: SystemTime,
}

pub(super) fn find(machine: &Machine, agent: Agent, lookup: Lookup) -> Option<KnownVersion> {
    let check = agent.spec().version.as_ref()?;
    let program = machine.program(agent, check);
    let answer = program.as_ref().filter(|_| lookup == Lookup::RunProgram).and_then(|program| {
        Some(Sign { version: version_of(program).ok()?, source: program.clone(), at: SystemTime::now() })
    });
    let of_program = answer.as_ref().map(|answer| answer.version);

    let mut signs = Vec::from_iter(answer);
    if agent == Agent::ClaudeCode {
        if signs.is_empty() {
            signs = claude_code::command(machine, program.as_deref());
        }
        signs.extend(claude_code::extensions(machine));
    }
    let newest = signs.iter().map(|sign| sign.at).max()?.min(SystemTime::now());
    signs.retain(|sign| newest.duration_since(sign.at).unwrap_or_default() < ABANDONED_AFTER);
    let Sign { version, source, .. } = signs.into_iter().min_by_key(|sign| sign.version)?;
    Some(KnownVersion { oldest: version, source, of_program })
}
