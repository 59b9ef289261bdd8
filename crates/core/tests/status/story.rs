//! Tells a session's events one by one, and checks what it shows.

use codogotchi_core::activity::Activity::{self, *};
use codogotchi_core::agent::Agent;
use codogotchi_core::event::EventKind::{self, *};
use codogotchi_core::event::{EventDetails, Question, Tool};
use codogotchi_core::session::{Evidence, FileEvidence, Liveness, Session, Source, Urgency, View};

use crate::at;

pub fn tool(id: u64, activity: Activity) -> Tool {
    Tool { call_id: Some(id.to_string()), fingerprint: id, activity }
}

pub fn nameless(fingerprint: u64, activity: Activity) -> Tool {
    Tool { call_id: None, fingerprint, activity }
}

pub fn start(id: u64, activity: Activity) -> EventKind {
    ToolStarted(tool(id, activity))
}

pub fn end(id: u64, activity: Activity) -> EventKind {
    ToolEnded(tool(id, activity))
}

/// As Claude Code asks: for a tool, but without its id.
pub fn approve(id: u64, activity: Activity) -> EventKind {
    Asked(Question::Approval, Some(nameless(id, activity)))
}

pub struct Story {
    pub session: Session,
    pub source: Source,
    pub evidence: Evidence,
    pub files: FileEvidence,
    pub seconds: f64,
    details: EventDetails,
}

/// A session that has just had a prompt, and whose process is not known.
pub fn turn(agent: Agent) -> Story {
    let (session, source) = (Session::new(at(0.0)), Source::Agent(agent));
    Story {
        session,
        source,
        evidence: Evidence::default(),
        files: FileEvidence::default(),
        seconds: 0.0,
        details: EventDetails::default(),
    }
    .on(Prompt, Thinking)
}

impl Story {
    pub fn view(&self) -> Option<View> {
        let merged = self.files.merge(Some(&self.session), at(self.seconds))?;
        merged.session.view(self.source, self.evidence, at(self.seconds))
    }

    #[track_caller]
    pub fn shows(self, expected: Activity) -> Self {
        assert_eq!(self.view().map(|view| view.activity), Some(expected), "at {} s", self.seconds);
        self
    }

    pub fn send(mut self, sender: Option<&str>, kind: EventKind) -> Self {
        let details = std::mem::take(&mut self.details);
        self.session.apply_with_details(self.source, sender, &kind, &details, at(self.seconds));
        self
    }

    #[track_caller]
    pub fn on(self, kind: EventKind, expected: Activity) -> Self {
        self.send(None, kind).shows(expected)
    }

    #[track_caller]
    pub fn child(self, id: &str, kind: EventKind, expected: Activity) -> Self {
        self.send(Some(id), kind).shows(expected)
    }

    /// Gives the next event these details.
    pub fn with(mut self, set: impl FnOnce(&mut EventDetails)) -> Self {
        set(&mut self.details);
        self
    }

    pub fn in_turn(self, id: u64) -> Self {
        self.with(|details| details.turn = Some(id))
    }

    pub fn sent(self, seconds: f64) -> Self {
        self.with(|details| details.sent_at = Some(at(seconds)))
    }

    pub fn run_by(self, source: Source) -> Self {
        Self { source, ..self }
    }

    pub fn acknowledge(mut self) -> Self {
        self.evidence.acknowledged = self.view().unwrap().alert;
        self.claims(Urgency::None, false)
    }

    pub fn after(mut self, seconds: f64) -> Self {
        self.seconds += seconds;
        self
    }

    pub fn process(mut self, liveness: Liveness) -> Self {
        self.evidence.liveness = liveness;
        self
    }

    #[track_caller]
    pub fn claims(self, urgency: Urgency, needs_you: bool) -> Self {
        assert_eq!(self.view().map(|view| (view.urgency, view.needs_you)), Some((urgency, needs_you)));
        self
    }

    #[track_caller]
    pub fn is_gone(&self) {
        assert_eq!(self.view(), None, "at {} s", self.seconds);
    }
}
