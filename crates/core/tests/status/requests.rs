//! Every request is a wait of its own.

use codogotchi_core::activity::Activity::*;
use codogotchi_core::agent::Agent::*;
use codogotchi_core::event::EventKind::*;
use codogotchi_core::event::Question::{Answer, Approval};
use codogotchi_core::session::Urgency;

use crate::story::*;

fn asks(story: Story, subagent: &str, id: u64) -> Story {
    story.send(Some(subagent), start(id, GitOps)).child(subagent, approve(id, GitOps), WaitingForInput)
}

#[test]
fn acknowledging_one_never_hides_the_next() {
    // Even within one tick of the clock.
    let story = asks(asks(turn(ClaudeCode), "a", 1).acknowledge(), "b", 2).claims(Urgency::Waiting, true);
    let story = story.acknowledge().child("b", end(2, GitOps), WaitingForInput).claims(Urgency::None, false);
    asks(story, "b", 3).claims(Urgency::Waiting, true);
}

#[test]
fn a_notification_that_has_a_time_of_its_own_is_a_new_request() {
    let story = turn(Gemini).send(None, ToolStarted(nameless(1, Editing))).send(None, ToolStarted(nameless(2, GitOps)));
    let story = story.sent(0.1).on(Asked(Approval, None), WaitingForInput).acknowledge();
    let story = story.sent(0.1).on(Asked(Approval, None), WaitingForInput).claims(Urgency::None, false);
    let story = story.sent(0.5).on(Asked(Approval, None), WaitingForInput).claims(Urgency::Waiting, true);
    story.on(ToolEnded(nameless(2, GitOps)), WaitingForInput).on(ToolEnded(nameless(1, Editing)), Thinking);
}

#[test]
fn an_answer_closes_the_request_that_it_names() {
    let request = |story: Story, id| story.with(|details| details.request = Some(id));
    let story = turn(OpenCode).send(None, start(1, GitOps)).send(None, start(2, Testing));
    let story = request(story, 1).send(None, Asked(Approval, Some(tool(1, GitOps))));
    let story = request(story, 2).send(None, Asked(Approval, Some(tool(2, Testing))));
    let story = request(story, 2).on(Answered, WaitingForInput).on(end(2, Testing), WaitingForInput);
    let story = request(story, 2).on(Answered, WaitingForInput);
    let story = request(story, 1).on(Answered, GitOps);
    request(story.after(20.0), 1).on(Asked(Approval, Some(tool(1, GitOps))), GitOps);
}

#[test]
fn the_parents_failure_leaves_a_subagents_request_open() {
    let story = asks(turn(ClaudeCode), "a", 1).on(TurnFailed, WaitingForInput);
    asks(story.child("a", end(1, GitOps), Errored), "b", 2).claims(Urgency::Waiting, true);
}

#[test]
fn the_end_of_a_call_that_only_looks_like_it_leaves_it_open() {
    let story = turn(ClaudeCode).on(approve(1, GitOps), WaitingForInput);
    story.on(end(2, GitOps), WaitingForInput).on(end(1, GitOps), Thinking);
    let story = turn(Gemini).send(None, ToolStarted(nameless(1, GitOps))).send(None, ToolEnded(nameless(1, GitOps)));
    let story = story.send(None, ToolStarted(nameless(2, GitOps))).on(Asked(Approval, None), WaitingForInput);
    story.on(ToolEnded(nameless(1, GitOps)), WaitingForInput);
    turn(Pi)
        .on(start(1, Testing), Testing)
        .on(Asked(Answer, None), WaitingForInput)
        .on(end(2, Reading), WaitingForInput);
}

#[test]
fn a_request_that_overtakes_its_call_goes_to_that_call() {
    let story = turn(ClaudeCode).on(start(1, GitOps), GitOps).on(approve(2, GitOps), WaitingForInput);
    story.on(start(2, GitOps), WaitingForInput).on(end(1, GitOps), WaitingForInput).on(end(2, GitOps), Thinking);
}

#[test]
fn a_refusal_with_a_note_closes_it() {
    let story = turn(ClaudeCode).on(start(1, GitOps), GitOps).on(approve(1, GitOps), WaitingForInput);
    story.with(|details| details.ended_calls.push(tool(1, GitOps))).on(Alive, Thinking);
}

#[test]
fn a_command_is_no_sign_of_an_approval_while_it_could_be_anothers() {
    let story = asks(turn(ClaudeCode).send(None, start(9, Thinking)), "a", 1);
    let may_be_anothers = |story: &Story| story.session.may_run_other_command(story.session.sole_approval().unwrap());
    assert!(!may_be_anothers(&story));
    let story = story.after(1.0).send(Some("b"), start(2, Testing));
    assert!(may_be_anothers(&story));
    // It may have left a process behind.
    assert!(may_be_anothers(&story.send(Some("b"), end(2, Testing))));
    assert!(may_be_anothers(&asks(turn(ClaudeCode).send(Some("b"), start(2, Testing)), "a", 1)));
}
