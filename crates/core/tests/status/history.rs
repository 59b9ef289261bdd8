//! What events write to the journal, and what its lines amount to.

use codogotchi_core::activity::Activity::Testing;
use codogotchi_core::agent::Agent;
use codogotchi_core::event::EventDetails;
use codogotchi_core::event::EventKind::{self, *};
use codogotchi_core::history::{History, JournalLine, Stage, Step};
use codogotchi_core::session::{Session, SessionKey};

use crate::story::{approve, end, start};
use crate::{DAY, HOUR, at};

fn key() -> SessionKey {
    SessionKey::new(Agent::ClaudeCode.name(), "s")
}

fn step(stage: Stage, seconds: f64) -> Step {
    Step::new(&key(), Some("/work/shop"), stage, at(seconds))
}

fn history_of(steps: impl IntoIterator<Item = Step>) -> History {
    let mut history = History::default();
    steps.into_iter().for_each(|step| history.add(JournalLine::Step(step)));
    history
}

/// The steps that hooks write for these events.
fn steps_of(events: &[(f64, EventKind)]) -> Vec<Step> {
    let (mut session, mut steps) = (Session::new(at(0.0)), Vec::new());
    for (seconds, kind) in events {
        let before = session.standing();
        session.apply(key().source(), None, kind, at(*seconds));
        let new = before.steps_to(session.standing(), key().source(), false);
        steps.extend(new.into_iter().map(|(stage, at)| Step::new(&key(), Some("/work/shop"), stage, at)));
    }
    steps
}

/// Oldest first, with `!` for one that is not seen.
fn outcomes(history: &History) -> String {
    let events = history.events(|_| None).into_iter().rev();
    events.map(|it| format!("{}{}", it.step.stage, if it.is_seen { "" } else { "!" })).collect::<Vec<_>>().join(" ")
}

/// Seconds of work and of waiting.
fn totals(history: &History, from: f64, to: f64) -> (i64, i64) {
    let totals = history.totals(at(from)..at(to), |_| Some(at(to)));
    totals.first().map_or((0, 0), |it| (it.working.as_secs(), it.waiting.as_secs()))
}

#[test]
fn each_way_to_end_has_its_outcome() {
    for (events, expected) in [
        (vec![(9.0, TurnEnded), (9.1, Closed)], "finished!"),
        (vec![(9.0, TurnFailed), (9.1, Closed)], "failed!"),
        (vec![(9.0, Closed)], "vanished!"),
        (vec![(9.0, approve(1, Testing)), (20.0, Closed)], "asked! vanished!"),
        (vec![(9.0, Interrupted), (9.1, Closed)], ""),
        (vec![(9.0, TurnEnded), (9.5, TurnEnded), (9.6, Closed), (9.7, Closed)], "finished!"),
        // Each of these shows that the user was there.
        (vec![(9.0, TurnEnded), (300.0, Closed)], "finished"),
        (vec![(9.0, TurnFailed), (20.0, Prompt), (30.0, TurnEnded)], "failed finished!"),
        (vec![(9.0, approve(1, Testing)), (20.0, Interrupted)], "asked"),
    ] {
        let events = [vec![(0.0, Opened), (1.0, Prompt)], events].concat();
        assert_eq!(outcomes(&history_of(steps_of(&events))), expected, "{events:?}");
    }
}

#[test]
fn tools_write_nothing_and_a_session_that_only_opens_leaves_no_line() {
    let tools = (1..20).flat_map(|id| [(id as f64, start(id, Testing)), (id as f64 + 0.5, end(id, Testing))]);
    assert_eq!(steps_of(&[(0.0, Prompt)].into_iter().chain(tools).collect::<Vec<_>>()), [step(Stage::Working, 0.0)]);
    assert_eq!(steps_of(&[(0.0, Opened), (99.0, Closed)]), []);
}

#[test]
fn a_transcripts_ending_counts_only_for_the_turn_that_is_under_way() {
    for (recorded_at, expected) in [(11.0, Stage::Failed), (9.0, Stage::Working)] {
        let (mut session, mut details) = (Session::new(at(0.0)), EventDetails::default());
        session.apply(key().source(), None, &Prompt, at(10.0));
        details.recorded_ending = Some((TurnFailed, at(recorded_at)));
        session.apply_with_details(key().source(), None, &Closed, &details, at(12.0));
        assert_eq!((session.standing().stage, session.is_closed()), (expected, true));
    }
}

#[test]
fn time_is_work_or_waiting_and_never_the_pause_between_turns() {
    let history = history_of(steps_of(&[
        (100.0, Prompt),
        (110.0, start(1, Testing)),
        (110.0, approve(1, Testing)),
        (170.0, end(1, Testing)),
        (200.0, TurnEnded),
        // Nothing reports this turn's Esc.
        (1000.0, Prompt),
        (1005.0, start(2, Testing)),
        (5000.0, Prompt),
    ]));
    assert_eq!(totals(&history, 0.0, 5002.0), (10 + 30 + 5 + 2, 60));
    assert_eq!(totals(&history, 140.0, 180.0), (10, 30), "only what lies within the day");
    assert_eq!(history.totals(at(4000.0)..at(DAY), |_| None), [], "a turn whose end is not known");
}

#[test]
fn two_writers_make_one_outcome_and_the_better_account_wins() {
    use Stage::*;
    for (steps, expected) in [
        (vec![(Finished, 9.0), (Finished, 12.0)], "finished!"),
        (vec![(Asked, 9.0), (Asked, 9.7), (Asked, 30.0)], "asked! asked!"),
        (vec![(Failed, 9.0), (Vanished, 99.0)], "failed!"),
        (vec![(Vanished, 9.0), (Failed, 8.9)], "failed!"),
        (vec![(Finished, 9.0), (Stage::Interrupted, 8.5)], ""),
        (vec![(Finished, 9.0), (Stage::Working, 1.0)], "finished!"),
        // The clock was set back.
        (vec![(Finished, 9.0), (Stage::Working, -HOUR), (Finished, 5.0 - HOUR)], "finished! finished"),
    ] {
        let all = [(Stage::Working, 1.0)].into_iter().chain(steps.iter().copied());
        assert_eq!(outcomes(&history_of(all.map(|(stage, seconds)| step(stage, seconds)))), expected, "{steps:?}");
    }
}

#[test]
fn an_engine_writes_only_what_is_newer_than_the_journal() {
    let mut history = history_of([step(Stage::Working, 1.0), step(Stage::Finished, 9.0), step(Stage::Working, 20.0)]);
    let lacks = |history: &History, stage, seconds| history.lacks(&step(stage, seconds), at(100.0));
    assert!(!lacks(&history, Stage::Finished, 9.0) && !lacks(&history, Stage::Working, 21.0));
    assert!(lacks(&history, Stage::Failed, 21.0) && lacks(&history, Stage::Vanished, 20.0));
    history.add(JournalLine::Cleared(at(50.0)));
    assert!(!lacks(&history, Stage::Failed, 21.0) && lacks(&history, Stage::Failed, 51.0));
    history.add(JournalLine::Step(step(Stage::Vanished, 20.0)));
    assert_eq!(outcomes(&history), "");
}

#[test]
fn seen_goes_by_the_order_of_lines_and_an_acknowledgement_covers_no_vanishing() {
    let mut history = history_of([step(Stage::Asked, 9.0)]);
    let unseen = |history: &History| history.events(|_| Some(at(9.0))).iter().filter(|it| !it.is_seen).count();
    assert_eq!(unseen(&history), 0);
    history.add(JournalLine::Seen(at(50.0)));
    history.add(JournalLine::Step(step(Stage::Vanished, 9.0)));
    assert_eq!((outcomes(&history).as_str(), unseen(&history)), ("asked vanished!", 1));
}
