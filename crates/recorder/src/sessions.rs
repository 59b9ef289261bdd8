//! Applies agents' events, and what scripts and commands report, to session files.

use std::env;

use codogotchi_core::activity::Activity;
use codogotchi_core::event::{Event, EventDetails, EventKind, Tool};
use codogotchi_core::session::{Session, SessionKey, Source, Terminal, bounded_id};
use codogotchi_process::ProcessId;
use codogotchi_store::sessions::{self, LockedSession, SessionFile, macos_app_path};
use codogotchi_store::{Home, StoreError};
use jiff::Timestamp;

use super::{health, history, prune};

const LONGEST_FOLDER: usize = 4096;

/// What became of an event.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Recorded {
    Applied,
    /// Its session is not known or has closed, and it begins none.
    NoSession,
}

/// Stores all that one hook call has to say: the session's change, and a minute of health.
pub fn record(home: &Home, event: &Event, process: Option<ProcessId>, now: Timestamp) -> Result<(), StoreError> {
    record_with_details(home, event, &EventDetails::default(), process, now).map(drop)
}

pub fn record_with_details(
    home: &Home,
    event: &Event,
    details: &EventDetails,
    process: Option<ProcessId>,
    now: Timestamp,
) -> Result<Recorded, StoreError> {
    let capabilities = event.agent.spec().capabilities;
    let mut key = SessionKey::new(event.agent.name(), &event.session);
    let mut subagent = event.subagent.as_deref().map(bounded_id);
    let kind = with_bounded_call_id(event.kind.clone());
    if capabilities.events_name_no_parent && kind == EventKind::Closed && event.session.is_empty() {
        return close_sessions_of_process(home, key.source(), process.as_ref(), now).map(|()| Recorded::Applied);
    }
    if let Some(parent) = unnamed_parent(home, &key, &kind, process.as_ref()) {
        subagent = subagent.or_else(|| Some(key.id().to_owned()));
        key = parent;
    }
    if kind == EventKind::Closed && subagent.is_none() {
        sessions::note_closed(home, &key, now);
    }

    let may_begin = || match sessions::closed_at(home, &key, now) {
        Some(closed_at) => subagent.is_none() && Session::reopens_with(&kind, details, closed_at, now),
        None => Session::begins_with(&kind),
    };
    let saved = update(home, &key, may_begin, now, |file, is_new| {
        let is_other_process = process.is_some() && file.process.is_some() && process != file.process;
        if kind == EventKind::Opened && is_other_process && subagent.is_none() {
            file.session = Session::new(now);
        }
        file.session.apply_with_details(key.source(), subagent.as_deref(), &kind, details, now);
        if file.project_folder.is_none() || kind == EventKind::Opened && event.project_folder.is_some() {
            file.project_folder = event.project_folder.clone().filter(|folder| folder.len() <= LONGEST_FOLDER);
        }
        // A conversation can be resumed by another process in another terminal.
        let may_have_moved = subagent.is_none() && matches!(kind, EventKind::Opened | EventKind::Prompt);
        if is_new || may_have_moved || process.is_some() && process != file.process {
            let is_daemon = capabilities.terminal_unknown_without_process && process.is_none();
            file.terminal = if is_daemon { Terminal::default() } else { own_terminal() };
            file.process = process;
        }
    });
    if matches!(kind, EventKind::Alive | EventKind::Closed | EventKind::Settled) {
        return saved;
    }
    let counted = health::count_activity(home, macos_app_path(home, &key).as_deref(), now);
    saved.and_then(|recorded| counted.map(|()| recorded))
}

/// The session whose subagent this is, for agents whose events do not say.
fn unnamed_parent(home: &Home, key: &SessionKey, kind: &EventKind, process: Option<&ProcessId>) -> Option<SessionKey> {
    let capabilities = key.source().capabilities();
    let by_id = capabilities.events_name_no_parent && *kind != EventKind::Opened;
    let by_process = capabilities.subagents_look_like_sessions && process.is_some();
    if !by_id && !by_process || sessions::exists(home, key) {
        return None;
    }
    let is_parent = |file: &SessionFile| {
        file.session.has_subagent(key.id())
            || by_process && file.process.as_ref() == process && file.session.is_in_turn()
    };
    files_of(home, key.source()).find(is_parent).map(|file| file.key)
}

/// Sets the activity of a script's session.
pub fn emit(home: &Home, id: &str, activity: Activity, now: Timestamp) -> Result<(), StoreError> {
    update(
        home,
        &SessionKey::new(SessionKey::MANUAL, id),
        || true,
        now,
        |file, _| {
            file.session.state(activity, now);
            set_own_folder_and_terminal(file);
        },
    )?;
    if activity == Activity::Idle { Ok(()) } else { health::count_activity(home, None, now) }
}

/// Removes a script's session.
pub fn close(home: &Home, id: &str, now: Timestamp) -> Result<(), StoreError> {
    close_key(home, &SessionKey::new(SessionKey::MANUAL, id), now)
}

/// The session of a command that this process runs.
pub struct CommandSession {
    home: Home,
    key: SessionKey,
}

impl CommandSession {
    pub fn begin(home: &Home, activity: Activity, now: Timestamp) -> Result<Self, StoreError> {
        let key = SessionKey::new(SessionKey::EXEC, &format!("{}-{}", std::process::id(), now.as_second()));
        update(
            home,
            &key,
            || true,
            now,
            |file, _| {
                let tool = Tool { call_id: None, fingerprint: 0, activity };
                file.session.apply(Source::Command, None, &EventKind::ToolStarted(tool), now);
                file.process = ProcessId::current();
                set_own_folder_and_terminal(file);
            },
        )?;
        health::count_activity(home, None, now)?;
        Ok(Self { home: home.clone(), key })
    }

    /// `ending` is the end of a turn, its failure or an interrupt.
    pub fn end(self, ending: &EventKind, now: Timestamp) -> Result<(), StoreError> {
        update(
            &self.home,
            &self.key,
            || true,
            now,
            |file, _| {
                file.session.apply(Source::Command, None, ending, now);
                file.session.apply(Source::Command, None, &EventKind::Closed, now);
            },
        )?;
        health::count_activity(&self.home, None, now)
    }
}

/// Reads every session's file.
fn files_of(home: &Home, source: Source) -> impl Iterator<Item = SessionFile> {
    let files = sessions::files(home).into_iter().filter_map(|path| SessionFile::read(&path).ok()?);
    files.filter(move |file| file.key.source() == source)
}

fn close_sessions_of_process(
    home: &Home,
    source: Source,
    process: Option<&ProcessId>,
    now: Timestamp,
) -> Result<(), StoreError> {
    for file in files_of(home, source) {
        if file.process.as_ref() == process {
            sessions::note_closed(home, &file.key, now);
            close_key(home, &file.key, now)?;
        }
    }
    Ok(())
}

fn close_key(home: &Home, key: &SessionKey, now: Timestamp) -> Result<(), StoreError> {
    let close = |file: &mut SessionFile, _| file.session.apply(key.source(), None, &EventKind::Closed, now);
    update(home, key, || false, now, close).map(drop)
}

/// Rewrites one session under its lock. `may_begin` is asked if it has no file, and `edit` is told so.
fn update(
    home: &Home,
    key: &SessionKey,
    may_begin: impl Fn() -> bool,
    now: Timestamp,
    edit: impl FnOnce(&mut SessionFile, bool),
) -> Result<Recorded, StoreError> {
    if !sessions::exists(home, key) && !may_begin() {
        return Ok(Recorded::NoSession);
    }
    let mut locked = LockedSession::open(home, key, now)?;
    let is_new = locked.is_new();
    if is_new && !may_begin() {
        return Ok(Recorded::NoSession);
    }
    let was_busy = locked.file.session.last_activity().is_busy();
    let (before, pid) = (locked.file.session.standing(), locked.file.process.as_ref().map(ProcessId::pid));
    edit(&mut locked.file, is_new);
    let has_new_process = pid.zip(locked.file.process.as_ref()).is_some_and(|(pid, process)| pid != process.pid());
    let steps = before.steps_to(locked.file.session.standing(), key.source(), has_new_process);
    // Before the session's file, so that an engine which reads that finds the journal up to date. The status matters
    // more than its history, so a fault here stops nothing.
    let _ = history::write(home, &locked.file, &steps);
    let has_stopped_working = was_busy && !locked.file.session.last_activity().is_busy();
    let is_over = locked.file.session.is_closed() && prune::is_removable(home, &locked.file, now);
    if is_over {
        locked.remove()?;
    } else {
        locked.save()?;
    }
    if is_new || is_over || has_stopped_working {
        prune::prune_all_if_due(home, now);
    }
    Ok(Recorded::Applied)
}

fn set_own_folder_and_terminal(file: &mut SessionFile) {
    file.project_folder = env::current_dir().ok().map(|folder| folder.to_string_lossy().into_owned());
    file.terminal = own_terminal();
}

fn own_terminal() -> Terminal {
    Terminal::from_environment(|name| env::var(name).ok())
}

fn with_bounded_call_id(mut kind: EventKind) -> EventKind {
    if let EventKind::ToolStarted(tool)
    | EventKind::ToolEnded(tool)
    | EventKind::ToolFailed(tool)
    | EventKind::Asked(_, Some(tool)) = &mut kind
    {
        tool.call_id = tool.call_id.as_deref().filter(|id| !id.is_empty()).map(bounded_id);
    }
    kind
}
