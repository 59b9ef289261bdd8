//! Evidence from any number of observers.

use std::sync::mpsc::{self, Receiver, Sender};

use codogotchi_core::activity::Activity;
use codogotchi_core::event::{EventKind, Question};
use codogotchi_core::session::SessionKey;
use codogotchi_engine::{Finding, KnownSessions, Observer};
use jiff::Timestamp;

use crate::Harness;

/// Reports what the test gives it.
struct Scripted {
    findings: Receiver<Finding>,
    next_look: Option<Timestamp>,
}

impl Observer for Scripted {
    fn observe(&mut self, _: &KnownSessions, _: Timestamp) -> Vec<Finding> {
        self.findings.try_iter().collect()
    }

    fn next_look(&self) -> Option<Timestamp> {
        self.next_look
    }
}

fn add_observer(harness: &mut Harness, next_look: Option<Timestamp>) -> Sender<Finding> {
    let (sender, findings) = mpsc::channel();
    harness.engine.add_observer(Scripted { findings, next_look });
    sender
}

#[test]
fn an_approval_counts_only_for_the_request_that_it_was_seen_for() {
    let mut harness = Harness::new();
    let observer = add_observer(&mut harness, None);
    harness.hook("a", EventKind::Asked(Question::Approval, None));
    let waiting = harness.shows(Activity::WaitingForInput).sessions.first().unwrap().clone();
    observer.send(Finding::Approved { session: waiting.key, asked_at: waiting.view.alert }).unwrap();
    assert_eq!(harness.pass(1).situation.activity, Activity::Thinking);

    harness.hook("a", EventKind::Prompt);
    harness.hook("a", EventKind::Asked(Question::Approval, None));
    harness.shows(Activity::WaitingForInput);
}

#[test]
fn every_observer_is_heard_and_the_earliest_look_sets_the_deadline() {
    let mut harness = Harness::new();
    let (soon, late) = (harness.time(7), harness.time(9));
    let observers = [add_observer(&mut harness, Some(late)), add_observer(&mut harness, Some(soon))];
    assert_eq!(harness.pass(0).next_change, Some(soon));

    for id in ["a", "b", "c"] {
        harness.emit(id, Activity::Errored);
    }
    harness.until(|snapshot| snapshot.sessions.needing_you().len() == 3);
    for (observer, id) in observers.iter().zip(["a", "c"]) {
        observer.send(Finding::Seen(SessionKey::new("manual", id))).unwrap();
    }
    let snapshot = harness.until(|snapshot| snapshot.sessions.needing_you().len() == 1);
    assert_eq!(snapshot.sessions.needing_you()[0].key.id(), "b");
}
