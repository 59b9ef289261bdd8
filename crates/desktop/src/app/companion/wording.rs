//! Sessions, gates and health in a few words.

use std::time::Duration;

use codogotchi_core::activity::Activity;
use codogotchi_core::agent::Agent;
use codogotchi_core::event::Question;
use codogotchi_core::health::{FULL_HALF_HEARTS, Vitals};
use codogotchi_core::showcase::{State, TourStop};
use codogotchi_engine::SessionStatus;
use codogotchi_overlay::{Block, Entry, Hearts, Label, Mark};
use codogotchi_store::gates::GateNotice;
use jiff::Timestamp;

pub fn mark(SessionStatus { view, link_lost, .. }: &SessionStatus) -> Mark {
    match view.activity {
        _ if *link_lost => Mark::LinkLost,
        Activity::WaitingForInput if view.needs_you => Mark::Waiting,
        Activity::Errored if view.needs_you => Mark::Failed,
        _ if view.needs_you => Mark::Done,
        _ if view.quiet => Mark::Quiet,
        // A failed tool does not end the turn.
        Activity::Errored if view.alert.is_none() => Mark::Working,
        activity if activity.is_busy() => Mark::Working,
        _ => Mark::Resting,
    }
}

/// Words sessions at one moment, and keeps track of when the first of its times would read differently.
pub struct Scribe {
    now: Timestamp,
    is_presenting: bool,
    /// A bubble may stand for half an hour, so it does not tick.
    counts_seconds: bool,
    pub stale_in: Option<Duration>,
}

impl Scribe {
    pub fn new(now: Timestamp, is_presenting: bool, counts_seconds: bool) -> Self {
        Self { now, is_presenting, counts_seconds, stale_in: None }
    }

    pub fn entry(&mut self, session: &SessionStatus) -> Entry {
        let (view, mark) = (&session.view, mark(session));
        let agent = match session.key.origin() {
            "manual" => "Script",
            "exec" => "Command",
            origin => origin.parse().map_or(origin, |agent: Agent| agent.title()),
        };
        let project = session.project().filter(|_| !self.is_presenting);
        let subagents = match view.subagents {
            0 => None,
            1 => Some("1 subagent".to_owned()),
            count => Some(format!("{count} subagents")),
        };
        let detail = [project.map(|_| agent), Some(doing(session)), subagents.as_deref()];
        let since = match mark {
            Mark::Working => view.turn_started_at,
            _ => view.alert,
        };
        Entry {
            mark,
            title: project.unwrap_or(agent).to_owned(),
            host: session.host().map(|host| if self.is_presenting { "a link" } else { host }.to_owned()),
            detail: detail.into_iter().flatten().collect::<Vec<_>>().join(" · "),
            time: self.time_since(since.unwrap_or(view.updated_at)),
        }
    }

    fn time_since(&mut self, since: Timestamp) -> String {
        let elapsed = Duration::try_from(self.now.duration_since(since)).unwrap_or_default();
        let (seconds, minutes) = (elapsed.as_secs(), elapsed.as_secs() / 60);
        let (text, unit) = match minutes {
            0 if self.counts_seconds => (format!("{seconds} s"), 1),
            0 => ("now".to_owned(), 60),
            1..60 => (format!("{minutes} min"), 60),
            _ => (format!("{} h {:02}", minutes / 60, minutes % 60), 60),
        };
        let left = Duration::from_secs((seconds / unit + 1) * unit) - elapsed;
        self.stale_in = Some(self.stale_in.map_or(left, |earlier| earlier.min(left)));
        text
    }
}

fn doing(SessionStatus { view, link_lost, .. }: &SessionStatus) -> &'static str {
    match view.activity {
        _ if *link_lost => "link lost",
        _ if view.quiet => "gone quiet",
        Activity::WaitingForInput => match view.question {
            Some(Question::Approval) => "needs approval",
            Some(Question::Answer) => "has a question",
            None => "needs you",
        },
        Activity::Errored if view.alert.is_none() => "a tool failed",
        Activity::Errored => "failed",
        Activity::Standby => "done",
        Activity::WebSearch => "searching the web",
        Activity::GitOps => "using git",
        Activity::Cramming => "reading a lot",
        activity => activity.name(),
    }
}

pub fn hearts(health: &Vitals) -> Hearts {
    let progress = health.active_minutes as f32 / health.minutes_needed.max(1) as f32;
    Hearts { halves: health.half_hearts, progress: (health.half_hearts < FULL_HALF_HEARTS).then_some(progress) }
}

/// The head of the card.
pub fn health(health: &Vitals) -> Vec<Block> {
    let minutes = health.minutes_needed.saturating_sub(health.active_minutes).max(1);
    let words = match health.half_hearts {
        0 => "A ghost".to_owned(),
        _ if health.paused_until.is_some() => "On holiday".to_owned(),
        FULL_HALF_HEARTS.. => "In full health".to_owned(),
        _ => format!("{minutes} active min to the next"),
    };
    let cure = health.is_ghost().then(|| {
        let time = if minutes == 1 { "One more minute".to_owned() } else { format!("{minutes} more minutes") };
        Block::Text(format!("{time} of work will bring it back."))
    });
    [Some(Block::Hearts(hearts(health), words)), cure].into_iter().flatten().collect()
}

pub fn gate(notice: &GateNotice, is_presenting: bool) -> Label {
    Label { title: notice.gate.name().replace('_', " "), detail: notice.ticket.clone().filter(|_| !is_presenting) }
}

pub fn tour(stop: TourStop) -> Label {
    Label { title: stop.state.name.into(), detail: Some(format!("{} of {}", stop.number, State::all().len())) }
}

pub fn welcome(command: String) -> Vec<Block> {
    vec![
        Block::Heading("Hello! Connect a coding agent".into()),
        Block::Text("Right-click me, or run:".into()),
        Block::Command(command),
    ]
}
