//! One notification for each wait that has lasted too long.

use std::thread;

use codogotchi_core::activity::Activity;
use codogotchi_core::event::Question;
use codogotchi_core::session::Source;
use codogotchi_core::time::later;
use codogotchi_engine::{SessionStatus, Snapshot};
use codogotchi_store::{Config, Home};
use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

const FILE: &str = "notified.json";
const MOST_KEPT: usize = 256;

#[derive(Default)]
pub struct Reminder {
    /// When each announced wait began. Read when first needed, and saved so that a restart repeats none.
    announced: Option<Vec<Timestamp>>,
}

impl Reminder {
    /// Announces the waits that are due, and brings the snapshot's deadline forward to the next.
    pub fn update(&mut self, home: &Home, config: &Config, snapshot: &mut Snapshot, now: Timestamp) {
        let Some(after) = config.notify_after.and_then(|after| SignedDuration::try_from(after).ok()) else { return };
        let announced = self.announced.get_or_insert_with(|| {
            let saved = home.load::<Value>(FILE).map(|mut file| serde_json::from_value(file["waits"].take()));
            saved.and_then(Result::ok).unwrap_or_default()
        });
        let waiting =
            snapshot.sessions.calling().into_iter().filter(|it| it.view.activity == Activity::WaitingForInput);
        let waits = waiting.filter_map(|session| Some((session.view.alert?, session)));
        let (due, coming): (Vec<_>, Vec<_>) =
            waits.filter(|(since, _)| !announced.contains(since)).partition(|&(since, _)| later(since, after) <= now);
        let next = coming.first().map(|&(since, _)| later(since, after));
        snapshot.next_change = snapshot.next_change.into_iter().chain(next).min();

        let Some(&(since, first)) = due.first() else { return };
        announced.drain(..announced.len().saturating_sub(MOST_KEPT.max(snapshot.sessions.len())));
        announced.extend(due.iter().map(|(since, _)| since));
        home.save(FILE, &json!({ "waits": announced })).unwrap_or_else(|error| log::warn!("{error}"));
        let (summary, body) = words(first, due.len() - 1, now.duration_since(since), config.presenting);
        let send = move || super::notify(&summary, &body).unwrap_or_else(|error| log::warn!("{error}"));
        let _ = thread::Builder::new().name("notification".into()).spawn(send);
    }
}

fn words(session: &SessionStatus, others: usize, waited: SignedDuration, presenting: bool) -> (String, String) {
    let agent = match session.key.source() {
        Source::Agent(agent) => agent.title(),
        Source::Command | Source::Script => "A script",
    };
    let name = session.project().filter(|_| !presenting).unwrap_or(agent);
    let host = session.host().filter(|_| !presenting).map(|host| format!(" on {host}")).unwrap_or_default();
    let summary = match others {
        0 => format!("{name:.60}{host} needs you"),
        _ => format!("{name:.60}{host} and {others} more need you"),
    };
    let time = match waited.as_secs() {
        seconds @ ..60 => format!("{seconds} s"),
        seconds => format!("{} min", seconds / 60),
    };
    let wanted = if session.view.question == Some(Question::Approval) { "an approval" } else { "an answer" };
    (summary, format!("{agent} has waited {time} for {wanted}."))
}
