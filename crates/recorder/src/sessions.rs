//! Applies agents' events, and what scripts and commands report, to session files.

use std::env;

use codogotchi_core::activity::Activity;
use codogotchi_core::event::{Event, EventKind, Tool};
use codogotchi_core::session::{Session, SessionKey, Source, Terminal, bounded_id};
use codogotchi_process::ProcessId;
use codogotchi_store::sessions::{self, LockedSession, SessionFile, macos_app_path};
use codogotchi_store::{Home, StoreError};
use jiff::Timestamp;

use super::{health, prune};

const LONGEST_FOLDER: usize = 4096;

/// Stores all that one hook call has to say: the session's change, and a minute of health.
pub fn record(home: &Home, event: &Event, process: Option<ProcessId>, now: Timestamp) -> Result<(), StoreError> {
    let capabilities = event.agent.spec().capabilities;
    let mut key = SessionKey::new(event.agent.name(), &event.session);
    let mut subagent = event.subagent.as_deref().map(bounded_id);
    let kind = with_bounded_call_id(event.kind.clone());
    if capabilities.events_name_no_parent {
        if kind == EventKind::Closed && event.session.is_empty() {
            return close_sessions_of_process(home, key.source(), process.as_ref(), now);
        }
        if kind != EventKind::Opened
            && !sessions::exists(home, &key)
            && let Some(parent) = files_of(home, key.source()).find(|file| file.session.has_subagent(key.id()))
        {
            subagent = subagent.or_else(|| Some(key.id().to_owned()));
            key = parent.key;
        }
    }

    let if_missing = if Session::begins_with(&kind) { IfMissing::Begin } else { IfMissing::Skip };
    let saved = update(home, &key, if_missing, now, |file, is_new| {
        file.session.apply(key.source(), subagent.as_deref(), &kind, now);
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
    saved.and(counted)
}

/// Sets the activity of a script's session.
pub fn emit(home: &Home, id: &str, activity: Activity, now: Timestamp) -> Result<(), StoreError> {
    update(home, &SessionKey::new(SessionKey::MANUAL, id), IfMissing::Begin, now, |file, _| {
        file.session.state(activity, now);
        set_own_folder_and_terminal(file);
    })?;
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
        update(home, &key, IfMissing::Begin, now, |file, _| {
            let tool = Tool { call_id: None, fingerprint: 0, activity };
            file.session.apply(Source::Command, None, &EventKind::ToolStarted(tool), now);
            file.process = ProcessId::current();
            set_own_folder_and_terminal(file);
        })?;
        health::count_activity(home, None, now)?;
        Ok(Self { home: home.clone(), key })
    }

    /// `ending` is the end of a turn, its failure or an interrupt.
    pub fn end(self, ending: &EventKind, now: Timestamp) -> Result<(), StoreError> {
        update(&self.home, &self.key, IfMissing::Begin, now, |file, _| {
            file.session.apply(Source::Command, None, ending, now);
            file.session.apply(Source::Command, None, &EventKind::Closed, now);
        })?;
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
            close_key(home, &file.key, now)?;
        }
    }
    Ok(())
}

fn close_key(home: &Home, key: &SessionKey, now: Timestamp) -> Result<(), StoreError> {
    update(home, key, IfMissing::Skip, now, |file, _| file.session.apply(key.source(), None, &EventKind::Closed, now))
}

/// What to do about a session that has no file.
#[derive(Clone, Copy, PartialEq, Eq)]
enum IfMissing {
    Begin,
    Skip,
}

/// Rewrites one session under its lock. `edit` is told whether the session is new.
fn update(
    home: &Home,
    key: &SessionKey,
    if_missing: IfMissing,
    now: Timestamp,
    edit: impl FnOnce(&mut SessionFile, bool),
) -> Result<(), StoreError> {
    if if_missing == IfMissing::Skip && !sessions::exists(home, key) {
        return Ok(());
    }
    let mut locked = LockedSession::open(home, key, now)?;
    let is_new = locked.is_new();
    if is_new && if_missing == IfMissing::Skip {
        return Ok(());
    }
    let was_busy = locked.file.session.last_activity().is_busy();
    edit(&mut locked.file, is_new);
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
    Ok(())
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
