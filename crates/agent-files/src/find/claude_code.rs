//! Claude Code keeps a file for each process in `sessions/`, which stays if the process is killed.

use std::cell::LazyCell;
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::thread;
use std::time::Duration;

use codogotchi_agents::records::{RegistryEntry, RegistryError};
use codogotchi_core::session::LiveStatus;
use codogotchi_core::time::later;
use codogotchi_files::read_bounded;
use codogotchi_process::{AgentProcess, ProcessId, running_pids};
use jiff::SignedDuration;

use super::{Found, Search, is_plain_name, modified_at, names_in, started_at};
use crate::watcher::Interest;

pub(super) const PROJECTS: &str = "projects";
const SIZE_LIMIT: u64 = 256 << 10;
const MOST_READS: usize = 3;
const PAUSE_BETWEEN_READS: Duration = Duration::from_millis(2);
const CLOCK_ERROR: SignedDuration = SignedDuration::from_secs(5);

/// By the path of its file in the registry.
pub(super) type Memory = BTreeMap<PathBuf, Known>;

pub(super) struct Known {
    entry: RegistryEntry,
    transcript: Option<PathBuf>,
}

pub(super) fn search(search: &mut Search, folder: &Path) {
    let registry = folder.join("sessions");
    search.interests.push(Interest::Contents(registry.clone()));
    let mut earlier: Memory = search.memory.claude_code.extract_if(.., |path, _| path.starts_with(&registry)).collect();
    let running = LazyCell::new(running_pids);
    // The `.key` files beside these hold secrets.
    for pid in names_in(&registry).filter_map(|name| name.strip_suffix(".json")?.parse::<u32>().ok()) {
        let Some(process) = running.contains(&pid).then(|| ProcessId::of(pid)).flatten() else { continue };
        let path = registry.join(format!("{pid}.json"));
        let earlier = earlier.remove(&path);
        let entry = match (read(&path), &earlier) {
            (Some(Ok(entry)), _) => entry,
            (Some(Err(RegistryError::Unfinished)), Some(earlier)) => earlier.entry.clone(),
            (Some(Err(_)), _) if AgentProcess::of(search.agent, pid).is_some() => {
                search.unknown_files.push(path);
                continue;
            }
            _ => continue,
        };
        if !is_writer(search, &process, &entry) {
            continue;
        }
        let known_transcript = earlier.filter(|earlier| earlier.entry.id == entry.id).and_then(|it| it.transcript);
        let transcript = known_transcript.filter(|path| path.exists()).or_else(|| transcript(folder, &entry));
        search.found.push(Found {
            id: entry.id.clone(),
            project_folder: entry.project_folder.clone(),
            title: entry.title.clone(),
            opened_at: entry.started_at.or_else(|| started_at(&process)).unwrap_or(search.now),
            process: Some(process),
            status: entry.status,
            status_shows_requests: entry.is_in_terminal,
            transcript: transcript.clone(),
            ..Found::default()
        });
        search.memory.claude_code.insert(path, Known { entry, transcript });
    }
    search.found.sort_by_key(|found| {
        Reverse(found.status.map(|(status, since)| (matches!(status, LiveStatus::Waiting(_)), since)))
    });
}

/// It is rewritten in place, so it can be caught empty.
fn read(path: &Path) -> Option<Result<RegistryEntry, RegistryError>> {
    for _ in 0..MOST_READS {
        let bytes = path.symlink_metadata().ok()?.is_file().then(|| read_bounded(path, SIZE_LIMIT))?.ok()?;
        match RegistryEntry::read(&String::from_utf8_lossy(&bytes), modified_at(path)?) {
            Err(RegistryError::Unfinished) => thread::sleep(PAUSE_BETWEEN_READS),
            entry => return Some(entry),
        }
    }
    Some(Err(RegistryError::Unfinished))
}

/// Whether this is the process that wrote the entry, rather than a later one with its number.
fn is_writer(search: &Search, process: &ProcessId, entry: &RegistryEntry) -> bool {
    if let (Some(recorded), Some(actual)) = (entry.process_start, process.start_ticks()) {
        return recorded == actual;
    }
    let is_no_newer = entry.started_at.is_none_or(|at| started_at(process) <= Some(later(at, CLOCK_ERROR)));
    is_no_newer && AgentProcess::of(search.agent, process.pid()).is_some()
}

/// It is named after the project's folder, unless that is very long or the session has moved.
fn transcript(folder: &Path, entry: &RegistryEntry) -> Option<PathBuf> {
    let name = is_plain_name(&entry.id).then(|| format!("{}.jsonl", entry.id))?;
    let projects = folder.join(PROJECTS);
    // As JavaScript replaces them, one for each UTF-16 unit.
    let plain = |unit: u16| u8::try_from(unit).ok().filter(u8::is_ascii_alphanumeric).map_or('-', char::from);
    let project: String = entry.project_folder.as_deref().unwrap_or_default().encode_utf16().map(plain).collect();
    let usual = projects.join(project).join(&name);
    if usual.exists() || !entry.has_had_prompt {
        return Some(usual);
    }
    names_in(&projects).map(|project| projects.join(project).join(&name)).find(|path| path.exists()).or(Some(usual))
}
