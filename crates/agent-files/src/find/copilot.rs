//! Copilot CLI puts `inuse.PID.lock` in the folder of each open session, where it stays if the process is killed.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use codogotchi_core::time::later;
use codogotchi_files::json::read_object;
use codogotchi_process::{AgentProcess, ProcessId};
use codogotchi_specs::spec::FileFormat;
use jiff::SignedDuration;

use super::{Found, Search, is_plain_name, modified_at, names_in, started_at};
use crate::tail::read_header;
use crate::watcher::Interest;

const SESSIONS: &str = "session-state";
/// Lists the sessions that its terminal UI has opened. The entries outlive them.
const INDEX: &str = "open-sessions-state.json";
const INDEX_SIZE_LIMIT: u64 = 8 << 20;
/// With no more sessions on disk than this, each is looked into. Also how many of the index are.
const FEW_SESSIONS: usize = 32;
const CLOCK_ERROR: SignedDuration = SignedDuration::from_secs(5);

#[derive(Default)]
pub(super) struct Memory {
    /// By id, the process that has it open.
    open: BTreeMap<String, ProcessId>,
    /// When the folder of sessions was last gone through, as its own time then, and for which processes.
    searched_all: Option<(Option<jiff::Timestamp>, BTreeSet<ProcessId>)>,
}

pub(super) fn transcript(folder: &Path, id: &str) -> PathBuf {
    folder.join(SESSIONS).join(id).join("events.jsonl")
}

pub(super) fn search(search: &mut Search, folder: &Path) {
    let sessions = folder.join(SESSIONS);
    search.interests.extend([Interest::Names(sessions.clone()), Interest::File(folder.join(INDEX))]);
    let earlier = std::mem::take(&mut search.memory.copilot.open);
    let some: BTreeSet<_> = names_in(&sessions).take(FEW_SESSIONS + 1).collect();
    if some.len() <= FEW_SESSIONS {
        return some.iter().for_each(|id| look_into(search, folder, id, &earlier));
    }
    let running: BTreeSet<_> = AgentProcess::all(search.agent).into_iter().map(|process| process.id).collect();
    if running.is_empty() {
        return;
    }
    let likely: BTreeSet<_> = newest_in_index(folder).into_iter().chain(earlier.keys().cloned()).collect();
    likely.iter().for_each(|id| look_into(search, folder, id, &earlier));

    // A headless run is not in the index. Its lock makes its session's folder newer than the process.
    let unexplained = &running - &search.memory.copilot.open.values().cloned().collect();
    let attempt = Some((modified_at(&sessions), unexplained.clone()));
    let is_fresh = modified_at(&sessions).is_some_and(|at| search.now.duration_since(at) < CLOCK_ERROR);
    let oldest = unexplained.iter().filter_map(started_at).min();
    if let Some(oldest) = oldest.filter(|_| is_fresh || search.memory.copilot.searched_all != attempt) {
        let is_new = |id: &String| modified_at(&sessions.join(id)) >= Some(later(oldest, -CLOCK_ERROR));
        for id in names_in(&sessions).filter(|id| !likely.contains(id) && is_new(id)) {
            look_into(search, folder, &id, &earlier);
        }
        search.memory.copilot.searched_all = attempt;
    }
}

fn newest_in_index(folder: &Path) -> Vec<String> {
    let index = read_object(&folder.join(INDEX), INDEX_SIZE_LIMIT).unwrap_or_default();
    let mut entries: Vec<_> = index.iter().collect();
    entries.sort_by_key(|(_, entry)| Reverse(entry["refreshedAt"].as_str()));
    entries.into_iter().take(FEW_SESSIONS).map(|(id, _)| id.clone()).collect()
}

fn look_into(search: &mut Search, folder: &Path, id: &str, earlier: &BTreeMap<String, ProcessId>) {
    let session = folder.join(SESSIONS).join(id);
    let user_of = |name: String| {
        let pid = name.strip_prefix("inuse.")?.strip_suffix(".lock")?.parse().ok()?;
        let (process, lock) = (AgentProcess::of(search.agent, pid)?.id, session.join(name));
        // A later process may have the number of one that was killed.
        let started_at = started_at(&process)?;
        let is_writer =
            earlier.get(id) == Some(&process) || Some(later(started_at, -CLOCK_ERROR)) <= modified_at(&lock);
        is_writer.then_some((process, started_at, lock))
    };
    let Some((process, opened_at, lock)) = is_plain_name(id).then(|| names_in(&session).find_map(user_of)).flatten()
    else {
        return;
    };
    let transcript = transcript(folder, id);
    let header = read_header(&transcript, FileFormat::Copilot);
    search.interests.extend(header.is_none().then(|| Interest::File(transcript.clone())));
    search.interests.push(Interest::File(lock));
    let working_folder =
        || AgentProcess::of(search.agent, process.pid())?.working_folder()?.into_os_string().into_string().ok();
    let project_folder = header.and_then(|header| header.project_folder).or_else(working_folder);
    search.memory.copilot.open.insert(id.to_owned(), process.clone());
    search.found.push(Found {
        id: id.to_owned(),
        project_folder,
        title_file: Some(session.join("workspace.yaml")),
        opened_at,
        process: Some(process),
        transcript: Some(transcript),
        ..Found::default()
    });
}
