//! Observers: sources of evidence about sessions, besides the hooks' files.

mod approval;

use std::collections::BTreeSet;
use std::sync::Arc;

use codogotchi_core::session::{Liveness, Session, SessionKey, View};
use codogotchi_process::ProcessId;
use jiff::Timestamp;

pub(crate) use self::approval::ApprovalObserver;
use crate::session_table::SessionTable;
use crate::sessions::Sessions;

/// Makes the engine update soon. Any thread may call it.
pub type Wake = Arc<dyn Fn() + Send + Sync>;

pub trait Observer: Send {
    /// Called once, when the engine begins to watch. An engine that looks only once never calls it.
    fn watch(&mut self, _wake: Wake) {}

    /// Called at every update, so it must cost little when nothing concerns it.
    fn observe(&mut self, sessions: &KnownSessions, now: Timestamp) -> Vec<Finding>;

    /// When it wants an update, though nothing may have woken the engine.
    fn next_look(&self) -> Option<Timestamp> {
        None
    }
}

/// A piece of evidence.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Finding {
    /// The approval that was asked for at this moment has been granted. `None` takes that back.
    Approved { session: SessionKey, asked_at: Option<Timestamp> },
    /// The user has seen why the session needs them.
    Seen(SessionKey),
}

/// This machine's sessions, as an observer may read them.
pub struct KnownSessions<'a> {
    pub(crate) table: &'a SessionTable,
    pub(crate) changed: &'a BTreeSet<SessionKey>,
    pub(crate) now: Timestamp,
}

pub struct KnownSession<'a> {
    /// What its events, and the agent's own files, have said.
    pub session: &'a Session,
    /// `None` once it is over.
    pub view: Option<View>,
    pub process: Option<&'a ProcessId>,
    /// The process that runs its commands, if that is another.
    pub daemon: Option<&'a ProcessId>,
    pub liveness: Liveness,
    /// The present by the session's own times, which lie ahead of ours after the clock was set back.
    pub now: Timestamp,
}

impl KnownSessions<'_> {
    /// Those that began, changed or ended in this update.
    pub fn changed(&self) -> &BTreeSet<SessionKey> {
        self.changed
    }

    pub fn get(&self, key: &SessionKey) -> Option<KnownSession<'_>> {
        self.table.known(key, self.now)
    }

    pub fn in_process(&self, process: &ProcessId) -> impl Iterator<Item = &SessionKey> + use<'_> {
        self.table.processes.sessions_of(process)
    }

    /// Those that are neither over nor dismissed.
    pub fn shown(&self) -> Sessions {
        self.table.shown(self.now)
    }
}
