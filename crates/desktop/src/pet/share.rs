//! One pet's share of the engine's state: its sessions and its gate.

use codogotchi_core::grouping::{Group, Subject};
use codogotchi_core::overview::{Overview, SessionState};
use codogotchi_core::session::SessionKey;
use codogotchi_core::situation::Situation;
use codogotchi_engine::{EngineState, SessionStatus};
use codogotchi_store::gates::GateNotice;
use jiff::Timestamp;

pub struct Share {
    pub group: Group,
    /// It also shows what belongs to no pet's sessions, such as health, limits and background sessions.
    pub is_first: bool,
    gate: Option<GateNotice>,
}

impl Share {
    pub fn everything() -> Self {
        Self { group: Group { subject: Subject::Everything, sessions: Default::default() }, is_first: true, gate: None }
    }

    /// For a pet that is leaving.
    pub fn nothing() -> Self {
        Self { group: Group { subject: Subject::Rest, sessions: Default::default() }, is_first: false, gate: None }
    }

    /// It gets the newest gate of its own sessions. The first pet also gets those that are of no session.
    pub fn new(group: Group, is_first: bool, state: &EngineState) -> Self {
        let gate = state.gates.iter().rfind(|(_, source)| {
            let sessions = state.snapshot.sessions.iter();
            let mut owners = sessions.filter(|it| source.is_of(&it.key, it.project_folder.as_deref())).peekable();
            if owners.peek().is_none() { is_first } else { owners.any(|owner| group.sessions.contains(&owner.key)) }
        });
        Self { gate: gate.map(|(gate, _)| gate.clone()), group, is_first }
    }

    pub fn is_everything(&self) -> bool {
        self.group.subject == Subject::Everything
    }

    /// The most urgent first.
    pub fn sessions<'a>(&self, state: &'a EngineState) -> impl Iterator<Item = &'a SessionStatus> {
        state.snapshot.sessions.iter().filter(|session| self.has(session))
    }

    fn has(&self, session: &SessionStatus) -> bool {
        self.is_everything() || self.group.sessions.contains(&session.key)
    }

    /// When the longest wait began that the user has not acknowledged.
    pub fn waiting_since(&self, state: &EngineState) -> Option<Timestamp> {
        let sessions = state.snapshot.sessions.blocked_or_needing_you().filter(|session| self.has(session));
        sessions.filter_map(SessionStatus::unacknowledged_wait).min()
    }

    /// The most urgent that can call the user.
    pub fn leading_session<'a>(&self, state: &'a EngineState) -> Option<&'a SessionKey> {
        self.sessions(state).find(|it| state.snapshot.sessions.remark(it).is_none()).map(|session| &session.key)
    }

    pub fn most_urgent(&self, state: &EngineState) -> SessionState {
        let lost_link = self.is_first && state.snapshot.lost_links().next().is_some();
        let least = if lost_link { SessionState::LinkLost } else { SessionState::Resting };
        if self.is_everything() {
            return state.snapshot.sessions.most_urgent_state().min(least);
        }
        self.sessions(state).fold(least, |most, session| {
            let counts = session.state() < most && state.snapshot.sessions.remark(session).is_none();
            if counts { session.state() } else { most }
        })
    }

    pub fn situation(&self, state: &EngineState) -> Situation {
        if self.is_everything() {
            return state.snapshot.situation;
        }
        Situation {
            activity: self.sessions(state).next().map(SessionStatus::shown_activity).unwrap_or_default(),
            gate: self.gate.as_ref().map(|notice| notice.gate),
            ..state.snapshot.situation
        }
    }

    pub fn overview<'a>(&'a self, state: &'a EngineState) -> Overview<'a> {
        if self.is_everything() {
            return state.overview();
        }
        let (gate, ticket) = self.gate.as_ref().map(|notice| (notice.gate, notice.ticket.as_deref())).unzip();
        let overview = state.overview().only(&self.group.sessions).with_gate(gate, ticket.flatten());
        if self.is_first { overview } else { overview.without_shared_parts() }
    }
}
