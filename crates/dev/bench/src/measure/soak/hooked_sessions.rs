//! One round's sessions, whose events are recorded as a hook records them.

use std::ops::Range;

use codogotchi_core::activity::Activity;
use codogotchi_core::agent::Agent;
use codogotchi_core::event::{Event, EventKind, Question, Tool};
use codogotchi_recorder::record;
use codogotchi_store::Home;
use codogotchi_testkit::Sandbox;
use jiff::Timestamp;

pub const EVENTS_A_SESSION: usize = 100;
/// These are open at once, each in a project of its own.
pub const SESSIONS_A_ROUND: usize = 20;

pub struct HookedSessions {
    home: Home,
    numbers: Range<usize>,
}

impl HookedSessions {
    pub fn open(sandbox: &Sandbox, round: usize) -> Self {
        let numbers = round * SESSIONS_A_ROUND..(round + 1) * SESSIONS_A_ROUND;
        let sessions = Self { home: Home::at(sandbox.data()), numbers };
        sessions.record_in_each(0);
        sessions
    }

    pub fn work_and_close(self) {
        (1..EVENTS_A_SESSION).for_each(|step| self.record_in_each(step));
    }

    fn record_in_each(&self, step: usize) {
        for number in self.numbers.clone() {
            let event = Event {
                agent: Agent::ClaudeCode,
                session: number.to_string(),
                subagent: None,
                project_folder: Some(format!("/work/project-{number}")),
                kind: kind(step),
            };
            record(&self.home, &event, None, Timestamp::now()).expect("a writable home");
        }
    }
}

/// Turns of ten events, the last of which ends with the session.
fn kind(step: usize) -> EventKind {
    let activity = [Activity::Reading, Activity::Editing, Activity::Testing][step / 10 % 3];
    let tool = Tool { call_id: Some((step.saturating_sub(1) / 2).to_string()), fingerprint: 0, activity };
    match step % 10 {
        _ if step == EVENTS_A_SESSION - 1 => EventKind::Closed,
        0 => EventKind::Prompt,
        1 | 3 | 5 => EventKind::ToolStarted(tool),
        2 | 4 | 8 => EventKind::ToolEnded(tool),
        6 => EventKind::ToolFailed(tool),
        7 => EventKind::Asked(Question::Approval, Some(tool)),
        _ => EventKind::TurnEnded,
    }
}
