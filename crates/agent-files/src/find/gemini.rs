//! Gemini CLI leaves no sign of life in its files. A process that is alone in its folder has that folder's newest chat.

use std::path::{Path, PathBuf};

use codogotchi_files::json::read_object;
use codogotchi_process::AgentProcess;
use codogotchi_specs::spec::FileFormat;
use jiff::Timestamp;

use super::{Found, Search, is_plain_name, modified_at, names_in, started_at};
use crate::tail::read_header;
use crate::watcher::Interest;

const PROJECTS_SIZE_LIMIT: u64 = 8 << 20;

pub(super) fn search(search: &mut Search, folder: &Path) {
    // Each start locks the list of projects with a file in here.
    search.interests.push(Interest::Names(folder.to_owned()));
    let list = folder.join("projects.json");
    let processes = if list.exists() { AgentProcess::all(search.agent) } else { Vec::new() };
    if processes.is_empty() {
        return;
    }
    let list = read_object(&list, PROJECTS_SIZE_LIMIT).unwrap_or_default();
    let working_folders: Vec<_> = processes.iter().map(AgentProcess::working_folder).collect();
    for (process, working_folder) in processes.iter().zip(&working_folders) {
        let is_alone = working_folders.iter().filter(|other| *other == working_folder).count() == 1;
        let Some(project_folder) = working_folder.as_deref().and_then(Path::to_str) else { continue };
        let name = list.get("projects").and_then(|projects| projects.get(project_folder)?.as_str());
        let Some(name) = name.filter(|name| is_alone && is_plain_name(name) && !search.hooked.contains(&process.id))
        else {
            continue;
        };
        let chats = folder.join("tmp").join(name).join("chats");
        search.interests.push(Interest::Names(chats.clone()));
        let Some(opened_at) = started_at(&process.id) else { continue };
        let Some(chat) = newest_chat(&chats, opened_at) else { continue };
        match read_header(&chat, FileFormat::Gemini).map(|header| header.id.filter(|_| !header.is_subagent)) {
            None => search.interests.push(Interest::File(chat)),
            Some(None) => search.unknown_files.push(chat),
            Some(Some(id)) => search.found.push(Found {
                id,
                project_folder: Some(project_folder.to_owned()),
                opened_at,
                process: Some(process.id.clone()),
                transcript: Some(chat),
                ..Found::default()
            }),
        }
    }
}

/// The last that it has begun, or else resumed. It also adds summaries to old ones, so a write alone says less.
fn newest_chat(chats: &Path, opened_at: Timestamp) -> Option<PathBuf> {
    let with_times = |name: String| {
        let path = chats.join(name);
        let modified_at = modified_at(&path).filter(|&at| at >= opened_at)?;
        let created_at = path.metadata().and_then(|file| file.created()).ok().and_then(|at| at.try_into().ok());
        Some((created_at.filter(|at: &Timestamp| *at >= opened_at), modified_at, path))
    };
    let names = names_in(chats).filter(|name| name.starts_with("session-") && name.ends_with(".jsonl"));
    names.filter_map(with_times).max().map(|(.., path)| path)
}
