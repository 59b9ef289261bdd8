//! Codex holds a lock for each open thread in `thread-writer-locks/`. The file stays if its terminal is closed.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use codogotchi_agents::records::Header;
use codogotchi_process::{AgentProcess, FileLocks, Lock, ProcessId};
use codogotchi_specs::spec::FileFormat;
use jiff::civil::Date;
use jiff::tz::TimeZone;
use jiff::{Timestamp, ToSpan};

use super::codex_terminals::{self, Owner, Terminal, Thread};
use super::{Found, Search, modified_at, names_in, started_at};
use crate::tail::read_header;
use crate::watcher::Interest;

pub(super) const ROLLOUTS: &str = "sessions";

/// By the path of its lock.
pub(super) type Memory = BTreeMap<PathBuf, Known>;

#[derive(Clone)]
pub(super) struct Known {
    rollout: PathBuf,
    header: Header,
    terminal: Option<ProcessId>,
}

struct OpenThread {
    id: String,
    lock: PathBuf,
    opened_at: Timestamp,
    holder: Option<u32>,
    /// `None` until its first prompt.
    known: Option<Known>,
}

pub(super) fn search(search: &mut Search, folder: &Path) {
    let threads = open_threads(search, folder);
    let is_subagent = |thread: &OpenThread| thread.known.as_ref().is_some_and(|known| known.header.is_subagent);
    let (subagents, mut threads): (Vec<_>, Vec<_>) = threads.into_iter().partition(is_subagent);
    let (holders, owners) = owners(search, &threads);
    for ((thread, holder), owner) in threads.iter_mut().zip(holders).zip(owners) {
        let Some(known) = &mut thread.known else { continue };
        let is_child =
            |child: &&OpenThread| child.known.as_ref().is_some_and(|it| it.header.parent.as_ref() == Some(&thread.id));
        let with_rollout = |child: &OpenThread| Some((child.id.clone(), child.known.as_ref()?.rollout.clone()));
        let (process, daemon) = match (holder, &owner) {
            (Holder::Own(process), _) => (Some(process), None),
            (Holder::Daemon(daemon), Owner::Terminal(process)) => (Some(process.clone()), daemon),
            (Holder::Daemon(daemon), _) => (None, daemon),
        };
        known.terminal = process.clone().or(known.terminal.take());
        search.found.push(Found {
            id: thread.id.clone(),
            project_folder: known.header.project_folder.clone(),
            title_file: Some(folder.join("session_index.jsonl")),
            opened_at: thread.opened_at,
            is_terminal_closed: process.is_none() && owner == Owner::Closed,
            process,
            daemon,
            transcript: Some(known.rollout.clone()),
            subagents: subagents.iter().filter(is_child).filter_map(with_rollout).collect(),
            ..Found::default()
        });
    }
    let known = threads.into_iter().chain(subagents).filter_map(|thread| Some((thread.lock, thread.known?)));
    search.memory.codex.extend(known);
}

fn open_threads(search: &mut Search, folder: &Path) -> Vec<OpenThread> {
    let locks_folder = folder.join("thread-writer-locks");
    search.interests.push(Interest::Contents(locks_folder.clone()));
    let mut earlier: Memory = search.memory.codex.extract_if(.., |path, _| path.starts_with(&locks_folder)).collect();
    let (locks, mut threads) = (FileLocks::default(), Vec::new());
    for name in names_in(&locks_folder).filter(|name| !name.starts_with('.')) {
        let (Some(id), lock) = (name.strip_suffix(".lock"), locks_folder.join(&name)) else { continue };
        let Lock::Held(holder) = locks.state(&lock) else { continue };
        // A resumed thread can take the lock in a file that an earlier process left.
        let holder_started_at = holder.and_then(ProcessId::of).as_ref().and_then(started_at);
        let opened_at = modified_at(&lock).max(holder_started_at).unwrap_or(search.now);
        let known = earlier.remove(&lock).or_else(|| find_rollout(search, &folder.join(ROLLOUTS), id, opened_at));
        threads.push(OpenThread { id: id.to_owned(), lock, opened_at, holder, known });
    }
    threads
}

/// It is filed under the local date of the thread's creation.
fn find_rollout(search: &mut Search, rollouts: &Path, id: &str, opened_at: Timestamp) -> Option<Known> {
    let ending = format!("-{id}.jsonl");
    let mut days = Vec::new();
    for moment in creation_time(id).into_iter().chain([opened_at]) {
        let day = TimeZone::UTC.to_datetime(moment).date();
        days.extend([0, 1, -1].into_iter().filter_map(|offset: i32| day.checked_add(offset.days()).ok()));
    }
    let folder_of = |day: &Date| {
        rollouts
            .join(day.strftime("%Y").to_string())
            .join(day.strftime("%m").to_string())
            .join(day.strftime("%d").to_string())
    };
    let folders: Vec<_> = days.iter().map(folder_of).collect();
    let in_folder =
        |folder: &PathBuf| names_in(folder).find(|name| name.ends_with(&ending)).map(|name| folder.join(name));
    let Some(rollout) = folders.iter().find_map(in_folder) else {
        search.interests.extend(folders.into_iter().map(Interest::Names));
        return None;
    };
    match read_header(&rollout, FileFormat::Codex) {
        Some(header) => Some(Known { rollout, header, terminal: None }),
        None => {
            search.interests.push(Interest::File(rollout));
            None
        }
    }
}

/// A version 7 UUID begins with Unix milliseconds.
fn creation_time(id: &str) -> Option<Timestamp> {
    let digits = format!("{}{}", id.get(..8)?, id.get(9..13)?);
    Timestamp::from_millisecond(i64::from_str_radix(&digits, 16).ok()?).ok().filter(|_| id.get(14..15) == Some("7"))
}

enum Holder {
    /// The terminal's own process.
    Own(ProcessId),
    /// Or a process that the OS does not name.
    Daemon(Option<ProcessId>),
}

/// For each thread, who holds it and which terminal shows it.
fn owners(search: &Search, threads: &[OpenThread]) -> (Vec<Holder>, Vec<Owner>) {
    let is_daemon = |pid| AgentProcess::of(search.agent, pid).is_some_and(|process| process.is_daemon);
    let needs_list = threads.iter().any(|thread| thread.known.is_some() && thread.holder.is_none_or(is_daemon));
    let processes = if needs_list { AgentProcess::all(search.agent) } else { Vec::new() };
    let serves = |process: &&AgentProcess| process.is_daemon && process.arguments.iter().all(|word| word != "daemon");
    let sole_daemon = match processes.iter().filter(serves).collect::<Vec<_>>()[..] {
        [only] => Some(only.id.clone()),
        _ => None,
    };
    let holder_of = |thread: &OpenThread| match thread.holder.and_then(ProcessId::of) {
        Some(process) if !is_daemon(process.pid()) => Holder::Own(process),
        process => Holder::Daemon(process.or_else(|| sole_daemon.clone())),
    };
    let holders: Vec<_> = threads.iter().map(holder_of).collect();

    let holds_own =
        |process: &AgentProcess| holders.iter().any(|it| matches!(it, Holder::Own(id) if *id == process.id));
    let free = processes.iter().filter(|process| !process.is_daemon && !holds_own(process));
    let terminals: Vec<_> = free.filter_map(Terminal::of).collect();
    let describe = |(thread, holder): (&OpenThread, &Holder)| {
        let header = thread.known.as_ref().map(|known| &known.header);
        Thread {
            id: thread.id.clone(),
            opened_at: thread.opened_at,
            folder: header.and_then(|header| header.project_folder.as_deref()).map(PathBuf::from),
            may_have_terminal: matches!(holder, Holder::Daemon(_)),
            is_from_terminal: header.is_some_and(|header| header.is_from_terminal),
            earlier_terminal: thread.known.as_ref().and_then(|known| known.terminal.clone()),
        }
    };
    let owners = codex_terminals::assign(&threads.iter().zip(&holders).map(describe).collect::<Vec<_>>(), &terminals);
    (holders, owners)
}
