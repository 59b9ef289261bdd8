//! Sends one notification for each wait that has lasted too long.

use std::thread;

use codogotchi_core::overview::{NotificationText, SessionState};
use codogotchi_core::time::later;
use codogotchi_engine::{Engine, EngineState, Listener};
use codogotchi_store::Home;
use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

const FILE: &str = "notified.json";
const MOST_KEPT: usize = 256;

#[derive(Default)]
pub struct WaitReminder {
    /// When each announced wait began. Read when first needed, and saved so that a restart repeats none.
    announced: Option<Vec<Timestamp>>,
    /// Held only while a reminder is still to come.
    #[cfg(target_os = "macos")]
    no_nap: Option<super::app_nap::NoNap>,
}

impl Listener for WaitReminder {
    fn engine_updated(&mut self, engine: &Engine, state: &EngineState, now: Timestamp) -> Option<Timestamp> {
        let next = self.send_due(engine, state, now);
        #[cfg(target_os = "macos")]
        {
            self.no_nap = next.map(|_| self.no_nap.take().unwrap_or_else(super::app_nap::NoNap::begin));
        }
        next
    }
}

impl WaitReminder {
    /// Returns when the next one is due.
    fn send_due(&mut self, engine: &Engine, state: &EngineState, now: Timestamp) -> Option<Timestamp> {
        let delay = SignedDuration::try_from(state.config.notify_after?).ok()?;
        let announced = self.announced.get_or_insert_with(|| read_announced(engine.home()));
        let (mut due, mut next) = (Vec::new(), None);
        for session in state.overview().needing_you() {
            let Some(since) = session.alert() else { continue };
            if session.state() != SessionState::Waiting || announced.contains(&since) {
                continue;
            }
            // The longest wait comes first.
            if later(since, delay) > now {
                next = Some(later(since, delay));
                break;
            }
            due.push(session);
        }
        if let Some(text) = NotificationText::of_waits(&due, now) {
            announced.drain(..announced.len().saturating_sub(MOST_KEPT.max(state.snapshot.sessions.len())));
            announced.extend(due.iter().filter_map(|session| session.alert()));
            if let Err(error) = engine.home().save(FILE, &json!({ "waits": announced })) {
                log::warn!("{error}");
            }
            send_in_background(text);
        }
        next
    }
}

fn read_announced(home: &Home) -> Vec<Timestamp> {
    let file = home.load::<Value>(FILE).unwrap_or_default();
    file["waits"].as_array().into_iter().flatten().filter_map(|time| time.as_str()?.parse().ok()).collect()
}

fn send_in_background(NotificationText { summary, body }: NotificationText) {
    let send = move || super::notify(&summary, &body).unwrap_or_else(|error| log::warn!("{error}"));
    let _ = thread::Builder::new().name("notification".into()).spawn(send);
}
