//! Late, doubled and missing events change nothing that is newer.

use codogotchi_core::activity::Activity::*;
use codogotchi_core::agent::Agent::*;
use codogotchi_core::event::EventKind::*;
use codogotchi_core::event::Question::Approval;
use codogotchi_core::session::Urgency;

use crate::story::*;
use crate::{HOUR, MINUTE};

#[test]
fn nothing_reopens_an_answered_request() {
    let answered =
        || turn(ClaudeCode).send(None, start(1, GitOps)).send(None, approve(1, GitOps)).send(None, end(1, GitOps));
    for late in [start(1, GitOps), approve(1, GitOps), Asked(Approval, None)] {
        answered().on(late.clone(), Thinking);
        answered().on(start(2, GitOps), GitOps).on(late.clone(), GitOps);
        answered().on(TurnEnded, Standby).on(late.clone(), Standby);
        turn(ClaudeCode).on(Interrupted, Idle).on(late, Idle);
    }
    answered().on(start(2, GitOps), GitOps).on(approve(2, GitOps), WaitingForInput);
}

#[test]
fn an_event_of_an_earlier_turn_changes_nothing() {
    let second = || turn(Codex).in_turn(1).on(Prompt, Thinking).after(9.0).in_turn(2).on(Prompt, Thinking);
    for ending in [TurnEnded, TurnFailed, Interrupted] {
        let story = second().in_turn(2).on(approve(1, GitOps), WaitingForInput).in_turn(1).on(ending, WaitingForInput);
        story.in_turn(2).on(end(1, GitOps), Thinking).in_turn(1).on(approve(2, GitOps), Thinking);
    }
    let story = turn(Codex).in_turn(1).on(approve(1, GitOps), WaitingForInput);
    story.in_turn(1).on(Prompt, WaitingForInput);
}

#[test]
fn a_turn_that_follows_at_once_has_its_own_outcome() {
    let story = turn(ClaudeCode).in_turn(1).on(Interrupted, Idle);
    story.in_turn(2).on(start(1, Testing), Testing).in_turn(2).on(TurnEnded, Standby);
}

#[test]
fn an_event_that_was_sent_earlier_changes_nothing() {
    let story = turn(Copilot).sent(5.0).on(TurnEnded, Standby).after(9.0).sent(4.0).on(Asked(Approval, None), Standby);
    let story = story.sent(9.0).on(Prompt, Thinking).sent(5.0).on(TurnEnded, Thinking);
    let story = story.sent(11.0).on(ToolEnded(nameless(1, GitOps)), GitOps).sent(10.0).on(start(1, GitOps), GitOps);
    story.after(3.0).sent(10.5).on(Asked(Approval, None), Thinking);
}

#[test]
fn a_late_start_leaves_the_first_turn_alone() {
    turn(Copilot).on(approve(1, GitOps), WaitingForInput).on(Opened, WaitingForInput);
    turn(ClaudeCode)
        .on(TurnEnded, Standby)
        .with(|details| details.is_first = true)
        .on(Opened, Standby)
        .on(Opened, Idle);
    turn(ClaudeCode).after(MINUTE).on(Opened, Idle);
}

#[test]
fn a_repeated_outcome_calls_nobody_again() {
    for (ending, expected) in [(TurnEnded, Standby), (TurnFailed, Errored)] {
        let story = turn(ClaudeCode).on(ending.clone(), expected).acknowledge();
        let story = story.after(20.0).on(ending.clone(), expected).claims(Urgency::None, false);
        assert!(story.on(Working, Thinking).on(ending, expected).view().unwrap().needs_you);
    }
}

#[test]
fn a_closed_session_stays_closed() {
    for late in [start(1, GitOps), approve(1, GitOps), end(1, GitOps), TurnEnded, SubagentStarted] {
        turn(ClaudeCode).send(None, Closed).after(MINUTE).send(None, late).is_gone();
    }
    turn(ClaudeCode).send(None, Closed).with(|details| details.is_first = true).send(None, Opened).is_gone();
}

#[test]
fn a_subagent_that_is_no_longer_listed_has_stopped() {
    let listing = |ids: &[&str]| {
        let story = turn(ClaudeCode).child("a", start(1, Testing), Testing);
        story.with(|details| details.running_subagents = Some(ids.iter().map(|&id| id.to_owned()).collect()))
    };
    listing(&["a"]).on(TurnEnded, Testing);
    let story = listing(&[]).on(TurnEnded, Standby).claims(Urgency::JustFinished, true);
    story.child("a", start(1, Testing), Standby).child("a", SubagentStarted, Standby).after(2.0).child(
        "a",
        start(2, Editing),
        Editing,
    );
}

#[test]
fn the_idle_reminder_ends_only_work_that_never_began() {
    let remind = |story: Story| story.with(|details| details.is_idle_reminder = true);
    remind(turn(ClaudeCode).after(MINUTE)).on(Alive, Idle);
    remind(turn(ClaudeCode)).on(Alive, Thinking);
    remind(turn(ClaudeCode).on(TurnEnded, Standby).after(MINUTE)).on(Alive, Standby).claims(Urgency::None, true);
    remind(turn(ClaudeCode).child("a", start(1, Testing), Testing).after(MINUTE)).on(Alive, Testing);
    remind(turn(ClaudeCode).on(approve(1, GitOps), WaitingForInput).after(MINUTE)).on(Alive, WaitingForInput);
}

#[test]
fn a_subagents_prompt_is_no_new_turn_in_vs_code() {
    let story = turn(VsCode).after(9.0).on(start(1, Testing), Testing).child("a", SubagentStarted, Testing);
    let story = story.on(Prompt, Testing);
    assert_eq!(story.view().map(|view| (view.subagents, view.turn_started_at)), Some((1, Some(crate::at(0.0)))));
    assert_eq!(story.on(Prompt, Thinking).view().unwrap().subagents, 0);
}

#[test]
fn a_clock_that_steps_replays_no_alert_and_hides_none() {
    for (alert, expected) in [(TurnEnded, Standby), (approve(1, GitOps), WaitingForInput)] {
        let story = turn(ClaudeCode).on(alert, expected).acknowledge().after(-HOUR);
        let story = story.on(Alive, expected).claims(Urgency::None, false).after(-HOUR);
        let story = story.on(Alive, expected).claims(Urgency::None, false);
        story.child("a", approve(2, Testing), WaitingForInput).claims(Urgency::Waiting, true);
    }
}

#[test]
fn an_error_is_a_failure_only_once_the_agent_gives_up() {
    let erring = || turn(Pi).with(|details| details.may_be_retried = true).on(TurnFailed, Thinking);
    erring().after(8.0).on(Prompt, Thinking).after(2.0 * MINUTE).on(TurnEnded, Standby).on(Settled, Standby);
    erring().on(Settled, Errored).claims(Urgency::Errored, true);
    erring().after(1.5 * MINUTE).shows(Errored).claims(Urgency::Errored, true);
}
