//! What an agent's own files add to its hooks.

use codogotchi_core::activity::Activity::*;
use codogotchi_core::agent::Agent::*;
use codogotchi_core::event::EventKind::*;
use codogotchi_core::event::Question::{Answer, Approval};
use codogotchi_core::session::{LiveStatus, Liveness, Record, Urgency};

use crate::story::*;
use crate::{HOUR, MINUTE, at};

impl Story {
    fn record(mut self, record: Record) -> Self {
        self.files.transcript.add(self.source, &record, at(self.seconds));
        self
    }

    fn write(self, kind: codogotchi_core::event::EventKind) -> Self {
        self.record(Record::event(kind))
    }

    fn status(mut self, status: LiveStatus) -> Self {
        self.files.status = Some((status, at(self.seconds)));
        self
    }
}

#[test]
fn they_end_a_turn_that_no_hook_ends() {
    for (ending, expected) in [(Interrupted, Idle), (TurnFailed, Errored), (TurnEnded, Standby)] {
        let story = turn(Gemini).write(Prompt).on(start(1, Testing), Testing).after(9.0).write(ending);
        let story = story.after(1.0).shows(expected).on(end(1, Testing), expected);
        story.after(9.0).on(Prompt, Thinking);
    }
    turn(ClaudeCode).after(9.0).status(LiveStatus::Idle).shows(Thinking).after(1.0).shows(Idle).on(Prompt, Thinking);
}

#[test]
fn an_outcome_that_both_report_is_one_alert() {
    let story = turn(Copilot).write(Prompt).after(9.0).write(TurnEnded).after(0.5).shows(Thinking);
    story.on(TurnEnded, Standby).acknowledge().after(MINUTE).claims(Urgency::None, false);
}

#[test]
fn a_failure_that_the_hook_took_for_a_success_is_a_failure() {
    turn(Gemini).write(Prompt).after(9.0).write(TurnFailed).after(0.2).on(TurnEnded, Errored);
}

#[test]
fn a_reply_that_tools_follow_is_no_end() {
    let story = turn(Gemini).write(Prompt).after(9.0).write(TurnEnded).write(start(1, Testing));
    story.after(MINUTE).shows(Thinking);
    let story = turn(Gemini).write(Prompt).after(9.0).write(TurnEnded).after(0.1).send(None, start(1, Testing));
    story.on(approve(1, Testing), WaitingForInput).after(MINUTE).shows(WaitingForInput);
}

#[test]
fn a_file_that_lags_behind_the_answer_reopens_nothing() {
    let asking = || turn(ClaudeCode).send(None, approve(1, Testing)).status(LiveStatus::Waiting(Approval)).after(9.0);
    asking().on(Interrupted, Idle).after(MINUTE).shows(Idle);
    // If it goes on saying so, there was another request.
    asking().on(end(1, Testing), Thinking).after(1.9).shows(Thinking).after(0.1).shows(WaitingForInput);
}

#[test]
fn they_close_a_request_that_is_granted_or_refused() {
    let asking = || turn(ClaudeCode).send(None, start(1, Testing)).on(approve(1, Testing), WaitingForInput).after(9.0);
    asking().status(LiveStatus::Busy).shows(Testing);
    asking().record(Record::CallGranted("1".into())).shows(Testing);
    asking().record(Record::CallRefused("1".into())).shows(Thinking);
    asking().record(Record::CallGranted("2".into())).shows(WaitingForInput);
    asking().record(Record::ReviewsApprovals(true)).shows(Testing);
    turn(Codex)
        .on(start(1, WaitingForInput), WaitingForInput)
        .record(Record::ReviewsApprovals(true))
        .shows(WaitingForInput);
}

#[test]
fn a_status_from_before_the_request_closes_nothing() {
    turn(ClaudeCode).status(LiveStatus::Busy).after(0.5).on(approve(1, Testing), WaitingForInput);
}

#[test]
fn a_request_that_only_they_show_calls_afresh() {
    let story = turn(ClaudeCode).send(None, start(1, Testing)).send(None, approve(1, Testing));
    let story =
        story.after(0.1).status(LiveStatus::Waiting(Approval)).acknowledge().after(9.0).claims(Urgency::None, false);
    let story = story.status(LiveStatus::Busy).shows(Testing).after(9.0).status(LiveStatus::Waiting(Answer)).after(1.0);
    assert_eq!(story.claims(Urgency::Waiting, true).view().unwrap().question, Some(Answer));
}

#[test]
fn a_failed_command_shows_for_three_seconds() {
    let story =
        turn(Codex).write(Prompt).on(start(1, Testing), Testing).after(9.0).write(ToolFailed(tool(1, Thinking)));
    story.after(0.1).on(end(1, Testing), Errored).claims(Urgency::Errored, false).after(3.0).shows(Thinking);
}

#[test]
fn they_take_over_when_the_hooks_fall_silent() {
    let mut story = turn(Codex).on(TurnEnded, Standby).after(MINUTE);
    story.files.opened_at = Some(at(0.0));
    let story = story.write(Prompt).write(start(1, Testing)).after(1.0).shows(Testing);
    story.write(Interrupted).shows(Idle);
}

#[test]
fn a_long_tool_of_a_followed_agent_is_not_quiet() {
    let story = turn(Gemini).process(Liveness::Alive).write(Prompt).on(start(1, Testing), Testing);
    story.after(HOUR).claims(Urgency::Busy, false);
}
