//! The sessions of one moment, most urgent first.

use std::sync::Arc;

use codogotchi_core::activity::Activity;
use codogotchi_core::names::SessionNames;
use codogotchi_core::overview::order::{self, UrgencyRank};
use codogotchi_core::overview::{Facts, Overview, Remark, SessionFacts, SessionState, TagCache, project_name};
use codogotchi_core::session::{SessionKey, Terminal, Urgency, View};
use codogotchi_core::situation::Situation;
use codogotchi_process::ProcessId;
use jiff::Timestamp;
use rpds::{RedBlackTreeMapSync, RedBlackTreeSetSync};

/// A session with every name in it. What is shown of it comes from [`crate::EngineState::overview`].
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

impl SessionStatus {
    /// The last part of the project's folder, whichever OS wrote it.
    pub fn project(&self) -> Option<&str> {
        self.project_folder.as_deref().map(project_name)
    }

    /// The name of the link that it comes through. `None` on this machine.
    pub fn host(&self) -> Option<&str> {
        self.key.host()
    }

    pub fn state(&self) -> SessionState {
        SessionState::of(&self.view, self.link_lost)
    }

    /// What a pet shows if this is its most urgent session.
    pub fn shown_activity(&self) -> Activity {
        if self.view.urgency > Urgency::None { self.view.activity } else { Activity::Idle }
    }

    /// When it began, if the session is blocked and the user has not acknowledged that.
    pub fn unacknowledged_wait(&self) -> Option<Timestamp> {
        self.view.alert.filter(|_| self.view.is_blocked() && self.view.needs_you)
    }

    /// Identifies its present state, so that a dismissal ends with it. A repeated alert is no new state.
    pub(crate) fn state_began(&self) -> Timestamp {
        self.view.alert.unwrap_or(self.view.updated_at)
    }

    pub(crate) fn rank(&self) -> UrgencyRank {
        order::by_urgency(&self.key, &self.view)
    }
}

/// A session's status, with the reason if it never calls the user.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Listed {
    pub status: SessionStatus,
    remark: Option<Remark>,
    /// Those that [`Sessions`] has for its key, so that an overview need not look each up.
    names: Option<Arc<SessionNames>>,
}

impl Listed {
    pub fn new(status: SessionStatus, remark: Option<Remark>) -> Self {
        let view = if remark.is_some() { status.view.silenced() } else { status.view };
        Self { status: SessionStatus { view, ..status }, remark, names: None }
    }

    fn facts(&self) -> SessionFacts<'_> {
        let SessionStatus { key, project_folder, view, link_lost, .. } = &self.status;
        SessionFacts {
            key,
            project_folder: project_folder.as_deref(),
            names: self.names.as_deref().unwrap_or(SessionNames::NONE),
            view,
            link_lost: *link_lost,
            remark: self.remark,
        }
    }
}

/// Copies share all that they have in common, so neither taking a snapshot nor changing a session while another
/// thread holds one costs more as sessions grow in number.
#[derive(Debug, Clone, Default)]
pub struct Sessions {
    listed: RedBlackTreeMapSync<UrgencyRank, Listed>,
    /// Those that have no remark. What is asked at every update is answered from its start.
    by_state: RedBlackTreeSetSync<(SessionState, UrgencyRank)>,
    names: RedBlackTreeMapSync<SessionKey, Arc<SessionNames>>,
    tag_cache: Arc<TagCache>,
}

/// The other fields follow from these.
impl PartialEq for Sessions {
    fn eq(&self, other: &Self) -> bool {
        self.listed == other.listed && self.names == other.names
    }
}

impl Eq for Sessions {}

impl Sessions {
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &SessionStatus> {
        self.listed.values().map(|listed| &listed.status)
    }

    /// Why this one of them never calls the user, if it does not.
    pub fn remark(&self, session: &SessionStatus) -> Option<Remark> {
        self.listed.get(&session.rank())?.remark
    }

    /// Of these sessions alone.
    pub(crate) fn facts(&self) -> Facts<'_> {
        let sessions = self.listed.values().map(Listed::facts).collect();
        Facts { situation: Situation::default(), sessions, tag_cache: &self.tag_cache, ticket: None, links: &[] }
    }

    /// Its title, checkout and tmux window. Its label comes from [`Self::overview`].
    pub fn names(&self, key: &SessionKey) -> &SessionNames {
        self.names.get(key).map_or(SessionNames::NONE, Arc::as_ref)
    }

    /// These sessions alone, in their order, for their labels.
    pub fn overview(&self, presenting: bool) -> Overview<'_> {
        Overview::new(self.facts(), presenting)
    }

    /// `rank` is the session's, if it may be among these already.
    pub(crate) fn set_names(&mut self, key: &SessionKey, rank: Option<&UrgencyRank>, names: Option<SessionNames>) {
        if names.as_ref().unwrap_or(SessionNames::NONE) == self.names(key) {
            return;
        }
        let names = names.filter(|names| names != SessionNames::NONE).map(Arc::new);
        match &names {
            Some(names) => self.names.insert_mut(key.clone(), Arc::clone(names)),
            None => _ = self.names.remove_mut(key),
        }
        if let Some(listed) = rank.and_then(|rank| self.listed.get_mut(rank)) {
            listed.names = names;
            self.tag_cache = Arc::default();
        }
    }

    pub fn first(&self) -> Option<&SessionStatus> {
        self.iter().next()
    }

    pub fn len(&self) -> usize {
        self.listed.size()
    }

    pub fn is_empty(&self) -> bool {
        self.listed.is_empty()
    }

    /// The waiting, the failed and then the finished, each with the longest first.
    pub fn needing_you(&self) -> Vec<&SessionStatus> {
        let mut sessions: Vec<_> = self.blocked_or_needing_you().filter(|it| it.view.needs_you).collect();
        sessions.sort_by_key(|session| order::by_need(&session.view));
        sessions
    }

    /// The waiting, the failed and then the finished, each in the order of [`Self::iter`]. It visits no other session.
    pub fn blocked_or_needing_you(&self) -> impl Iterator<Item = &SessionStatus> {
        let ranks = self.by_state.iter().take_while(|(state, _)| *state <= SessionState::Done);
        ranks.filter_map(|(_, rank)| self.listed.get(rank)).map(|listed| &listed.status)
    }

    /// Of the sessions that can call the user.
    pub fn most_urgent_state(&self) -> SessionState {
        self.by_state.first().map_or(SessionState::Resting, |(state, _)| *state)
    }

    /// What the pet shows.
    pub fn activity(&self) -> Activity {
        self.first().map_or(Activity::Idle, SessionStatus::shown_activity)
    }

    /// `old` and `new` are of one session.
    pub(crate) fn replace(&mut self, old: Option<&UrgencyRank>, new: Option<Listed>) {
        let new = new.map(|listed| Listed { names: self.names.get(&listed.status.key).cloned(), ..listed });
        let old = old.and_then(|rank| self.listed.get(rank));
        if old == new.as_ref() {
            return;
        }
        let reads_the_same =
            old.zip(new.as_ref()).is_some_and(|(old, new)| old.status.project_folder == new.status.project_folder);
        if !reads_the_same {
            self.tag_cache = Arc::default();
        }
        if let Some((state, rank)) = old.map(|listed| (listed.status.state(), listed.status.rank())) {
            self.listed.remove_mut(&rank);
            self.by_state.remove_mut(&(state, rank));
        }
        if let Some(listed) = new {
            if listed.remark.is_none() {
                self.by_state.insert_mut((listed.status.state(), listed.status.rank()));
            }
            self.listed.insert_mut(listed.status.rank(), listed);
        }
    }
}
