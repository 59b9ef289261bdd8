//! The sessions of one moment, most urgent first.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

use codogotchi_core::activity::Activity;
use codogotchi_core::session::{Terminal, Urgency, View};
use codogotchi_process::ProcessId;
use codogotchi_store::sessions::SessionKey;
use jiff::Timestamp;

/// The key and the folder are outside text: pass them through `plain_text` before showing them.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SessionStatus {
    pub key: SessionKey,
    pub project_folder: Option<String>,
    pub process: Option<ProcessId>,
    pub terminal: Terminal,
    pub view: View,
    /// It runs on another machine that no longer answers. Its view then says only since when.
    pub link_lost: bool,
}

pub(crate) type Rank = (Reverse<(Urgency, bool, Timestamp)>, SessionKey);

impl SessionStatus {
    /// The last part of the project's folder, whichever OS wrote it.
    pub fn project(&self) -> Option<&str> {
        let folder = self.project_folder.as_deref()?;
        folder.rsplit(['/', '\\']).find(|part| !part.is_empty()).or(Some(folder))
    }

    /// The name of the link that it comes through. `None` on this machine.
    pub fn host(&self) -> Option<&str> {
        self.key.host()
    }

    /// Tells its present state from the next. A reminder of the same alert is no new state.
    pub(crate) fn state_began(&self) -> Timestamp {
        self.view.alert.unwrap_or(self.view.updated_at)
    }

    pub(crate) fn rank(&self) -> Rank {
        (Reverse((self.view.urgency, self.view.needs_you, self.view.updated_at)), self.key.clone())
    }
}

/// Shared with the engine, so taking a snapshot costs the same for any number. Drop it before the next update,
/// or that update copies it.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Sessions(Arc<BTreeMap<Rank, SessionStatus>>);

impl Sessions {
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &SessionStatus> {
        self.0.values()
    }

    pub fn first(&self) -> Option<&SessionStatus> {
        self.iter().next()
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Those that need you: the waiting, the failed and then the finished, each with the longest first.
    pub fn calling(&self) -> Vec<&SessionStatus> {
        let mut calling: Vec<_> = self.iter().filter(|session| session.view.needs_you).collect();
        calling.sort_by_key(|SessionStatus { view, .. }| {
            (view.activity != Activity::WaitingForInput, view.activity != Activity::Errored, view.alert)
        });
        calling
    }

    /// What the pet shows.
    pub fn activity(&self) -> Activity {
        self.first()
            .filter(|session| session.view.urgency > Urgency::None)
            .map_or(Activity::Idle, |session| session.view.activity)
    }

    pub(crate) fn replace(&mut self, old: Option<&Rank>, new: Option<SessionStatus>) {
        if old.and_then(|rank| self.0.get(rank)) != new.as_ref() {
            let sessions = Arc::make_mut(&mut self.0);
            old.map(|rank| sessions.remove(rank));
            sessions.extend(new.map(|session| (session.rank(), session)));
        }
    }
}
