//! A session's status after given events.

use codogotchi_core::activity::Activity::*;
use codogotchi_core::agent::Agent::*;
use codogotchi_core::event::EventKind::*;
use codogotchi_core::event::{Question, Tool};
use codogotchi_core::session::{Evidence, Liveness, Session, Source, Terminal, Urgency};

use crate::story::*;
use crate::{DAY, HOUR, MINUTE, at};

#[test]
fn a_tool_shows_while_it_runs_and_for_three_seconds_after() {
    let story = turn(ClaudeCode).on(start(1, Testing), Testing).after(90.0).shows(Testing);
    let story = story.on(end(1, Testing), Testing).after(2.9).shows(Testing).after(0.1).shows(Thinking);
    story.on(TurnEnded, Standby).on(Prompt, Thinking).on(Interrupted, Idle).claims(Urgency::None, false);
}

#[test]
fn of_parallel_tools_the_newest_open_one_shows() {
    let story = turn(ClaudeCode).on(start(1, Testing), Testing).on(start(2, Searching), Searching);
    let story = story.on(start(3, Editing), Editing).on(end(2, Searching), Editing).on(end(3, Editing), Testing);
    story.on(end(1, Testing), Testing).after(3.0).shows(Thinking);
}

#[test]
fn tools_without_ids_pair_by_their_input() {
    let story = turn(Gemini).on(ToolStarted(nameless(1, Testing)), Testing);
    let story = story.on(ToolStarted(nameless(2, GitOps)), GitOps).on(ToolEnded(nameless(1, Testing)), GitOps);
    // The user edited the command when approving it.
    story.on(ToolEnded(nameless(9, GitOps)), GitOps).after(3.0).shows(Thinking);
}

#[test]
fn a_failed_tool_shows_for_three_seconds_and_calls_nobody() {
    let story = turn(ClaudeCode).on(start(1, Testing), Testing).on(ToolFailed(tool(1, Testing)), Errored);
    let story = story.claims(Urgency::Errored, false).after(3.0).shows(Thinking);
    let story = story.on(start(2, Testing), Testing).on(start(3, Reading), Reading);
    story.on(ToolFailed(tool(3, Reading)), Errored).after(3.0).shows(Testing);
}

#[test]
fn the_third_read_in_a_row_is_cramming() {
    let read = |story: Story, id, expected| story.on(start(id, Reading), expected).on(end(id, Reading), expected);
    let story = read(read(read(read(turn(ClaudeCode), 1, Reading), 2, Reading), 3, Cramming), 4, Cramming);
    let story = story.on(start(5, Editing), Editing).on(end(5, Editing), Editing);
    let story = read(read(story, 6, Reading), 7, Reading).on(Prompt, Thinking);
    read(story, 8, Reading);
    turn(Cursor).on(end(1, Reading), Reading).on(end(2, Reading), Reading).on(end(3, Reading), Cramming);
}

#[test]
fn a_wait_outlasts_other_tools_and_ends_with_its_own() {
    let story = turn(ClaudeCode).on(start(1, GitOps), GitOps).on(approve(1, GitOps), WaitingForInput);
    let story = story.on(start(2, Reading), WaitingForInput).on(ToolFailed(tool(2, Reading)), WaitingForInput);
    let story = story.on(start(3, GitOps), WaitingForInput).on(end(3, GitOps), WaitingForInput);
    let story = story.after(6.0).on(Asked(Question::Approval, None), WaitingForInput);
    assert_eq!(story.view().unwrap().alert, Some(at(0.0)), "a reminder is no new question");
    story.on(end(1, GitOps), Thinking);
}

#[test]
fn a_wait_ends_when_the_turn_moves_on() {
    for (kind, expected) in [(Prompt, Thinking), (Interrupted, Idle), (TurnEnded, Standby), (TurnFailed, Errored)] {
        turn(ClaudeCode).on(start(1, GitOps), GitOps).on(approve(1, GitOps), WaitingForInput).on(kind, expected);
    }
    turn(OpenCode).on(start(1, GitOps), GitOps).on(approve(1, GitOps), WaitingForInput).on(Answered, GitOps);
    turn(Pi).on(Asked(Question::Answer, None), WaitingForInput).on(start(1, Editing), Editing);
}

#[test]
fn four_questions_under_one_id_each_stay_open() {
    let call = |input| Tool { fingerprint: input, ..tool(0, Implementing) };
    let ask = |story: Story, input| story.send(None, ToolStarted(call(input))).send(None, approve(input, Implementing));
    let story = (1..=4).fold(turn(ClaudeCode), ask);
    let story = [2, 4, 1].into_iter().fold(story, |story, input| story.on(ToolEnded(call(input)), WaitingForInput));
    story.on(ToolEnded(call(3)), Thinking);
}

#[test]
fn a_question_to_the_user_is_a_wait_for_an_answer() {
    let story = turn(ClaudeCode).on(start(1, WaitingForInput), WaitingForInput).claims(Urgency::Waiting, true);
    assert_eq!((story.view().unwrap().question, story.session.sole_approval()), (Some(Question::Answer), None));
    story.on(end(1, WaitingForInput), Thinking);
}

#[test]
fn a_running_command_answers_one_approval_but_not_two() {
    let mut story = turn(ClaudeCode).on(start(1, Testing), Testing).on(approve(1, Testing), WaitingForInput);
    story.evidence.approved = true;
    let story = story.shows(Testing).claims(Urgency::Busy, false).after(1.0);
    story.on(start(2, GitOps), GitOps).on(approve(2, GitOps), WaitingForInput);
}

#[test]
fn events_out_of_order_leave_nothing_open() {
    turn(ClaudeCode).on(end(1, Testing), Testing).on(start(1, Testing), Testing).after(3.0).shows(Thinking);
    let story = turn(ClaudeCode).on(approve(1, GitOps), WaitingForInput).on(start(1, GitOps), WaitingForInput);
    story.on(end(1, GitOps), Thinking);
    turn(ClaudeCode)
        .on(start(1, Testing), Testing)
        .on(start(1, Testing), Testing)
        .on(end(1, Testing), Testing)
        .after(3.0)
        .shows(Thinking);
}

#[test]
fn a_command_that_outlives_its_turn_does_not_begin_another() {
    for (ending, expected) in [(TurnEnded, Standby), (Interrupted, Idle), (TurnFailed, Errored)] {
        let story = turn(Codex).on(start(1, Testing), Testing).on(ending, expected).on(end(1, Testing), expected);
        let story = story.after(20.0).on(end(1, Testing), expected).child("late", end(2, Reading), expected);
        story.on(start(3, Editing), Editing);
    }
    // An end is all that Cursor says of a tool.
    turn(Cursor).on(TurnEnded, Standby).on(end(1, Editing), Standby).after(20.0).on(end(2, Editing), Editing);
}

#[test]
fn a_stop_after_a_failure_or_an_interrupt_is_no_success() {
    turn(ClaudeCode).on(TurnFailed, Errored).on(TurnEnded, Errored).after(9.0).on(Settled, Errored);
    turn(OpenCode).on(Interrupted, Idle).on(Settled, Idle).on(TurnEnded, Idle);
    turn(Copilot).on(TurnFailed, Errored).after(1.0).on(TurnEnded, Standby);
}

#[test]
fn compaction_and_reminders_change_nothing() {
    turn(ClaudeCode).on(start(1, Testing), Testing).on(Alive, Testing);
    let story = turn(ClaudeCode).on(TurnEnded, Standby).after(MINUTE).on(Alive, Standby);
    story.child("never started", SubagentStopped, Standby).claims(Urgency::None, true);
}

#[test]
fn a_turn_is_not_over_until_its_last_subagent_is() {
    let story = turn(ClaudeCode).child("a", SubagentStarted, Thinking).child("b", SubagentStarted, Thinking);
    let story = story.child("a", start(1, Searching), Searching).on(TurnEnded, Searching).claims(Urgency::Busy, false);
    assert_eq!(story.view().unwrap().subagents, 2);
    let story = story.after(2.0 * MINUTE).child("a", SubagentStopped, Thinking);
    story.child("b", SubagentStopped, Standby).claims(Urgency::JustFinished, true);
}

#[test]
fn each_sender_closes_only_its_own_tools() {
    for kind in [Prompt, TurnEnded, Interrupted, TurnFailed, SubagentStopped] {
        let story = turn(Codex).on(start(1, Testing), Testing).child("a", start(2, Reading), Reading);
        story.child("a", kind, Testing);
    }
    let story = turn(ClaudeCode).child("a", start(1, GitOps), GitOps).child("a", approve(1, GitOps), WaitingForInput);
    story.on(TurnEnded, WaitingForInput).on(Prompt, WaitingForInput).child("a", end(1, GitOps), Thinking);
}

#[test]
fn a_subagent_that_never_stops_does_not_hold_up_later_turns() {
    let story = turn(ClaudeCode).child("a", SubagentStarted, Thinking).after(10.0 * MINUTE);
    story.on(Prompt, Thinking).on(TurnEnded, Standby);
    // Copilot says nothing on Esc, so a prompt in mid-turn is the only sign of one.
    turn(Copilot).child("a", start(1, Testing), Testing).on(Prompt, Thinking).on(TurnEnded, Standby);
}

#[test]
fn an_alert_drives_the_pet_for_a_while_and_needs_you_until_it_is_seen() {
    let story = turn(ClaudeCode).on(TurnEnded, Standby).claims(Urgency::JustFinished, true);
    story.after(3.0).claims(Urgency::Standby, true).after(57.0).claims(Urgency::None, true);
    let story = turn(ClaudeCode).on(TurnFailed, Errored).after(59.0).claims(Urgency::Errored, true);
    story.after(1.0).claims(Urgency::None, true);

    let story = turn(ClaudeCode).on(approve(1, GitOps), WaitingForInput).after(29.0 * MINUTE);
    let mut story = story.claims(Urgency::Waiting, true).after(MINUTE).claims(Urgency::None, true);
    story.evidence.acknowledged = story.view().unwrap().alert;
    story.claims(Urgency::None, false).on(TurnEnded, Standby).claims(Urgency::JustFinished, true);
}

#[test]
fn silence_is_quiet_unless_the_agent_surely_works() {
    for (agent, liveness, has_open_tool, quiet) in [
        (ClaudeCode, Liveness::Alive, true, false),
        (ClaudeCode, Liveness::Alive, false, true),
        (ClaudeCode, Liveness::Unknown, true, true),
        (Gemini, Liveness::Alive, true, true),
        (Copilot, Liveness::Alive, true, true),
    ] {
        let story = turn(agent).process(liveness).send(None, if has_open_tool { start(1, Testing) } else { Alive });
        let story = story.after(10.0 * MINUTE - 1.0).claims(Urgency::Busy, false).after(1.0);
        assert_eq!(story.view().unwrap().quiet, quiet, "{agent} {liveness:?} {has_open_tool}");
        let story = story.after(HOUR).claims(if quiet { Urgency::None } else { Urgency::Busy }, false);
        story.on(start(2, Editing), Editing).claims(Urgency::Busy, false);
    }
}

#[test]
fn an_agent_without_its_hook_for_esc_is_never_surely_working() {
    let story = turn(ClaudeCode).process(Liveness::Alive).on(InterruptUnheard, Thinking).on(start(1, Testing), Testing);
    let story = story.after(10.0 * MINUTE).claims(Urgency::None, false);
    story.on(Prompt, Thinking).on(start(2, Testing), Testing).after(HOUR).claims(Urgency::Busy, false);
}

#[test]
fn a_session_goes_with_its_process_but_a_failure_stays_a_minute() {
    turn(ClaudeCode).on(start(1, Testing), Testing).process(Liveness::Gone).is_gone();
    turn(ClaudeCode).on(TurnEnded, Standby).send(None, Closed).is_gone();
    turn(ClaudeCode).on(TurnFailed, Errored).on(Closed, Errored).after(59.0).shows(Errored).after(1.0).is_gone();
    turn(Pi).on(TurnFailed, Errored).process(Liveness::Gone).after(59.0).shows(Errored).after(1.0).is_gone();

    let command = turn(Pi).run_by(Source::Command).on(TurnEnded, Standby).on(Closed, Standby);
    command.process(Liveness::Gone).after(59.0).shows(Standby).after(1.0).is_gone();
}

#[test]
fn a_closed_session_ignores_late_events_and_can_be_resumed() {
    let story = turn(Gemini).send(None, Closed).send(None, Closed).send(None, TurnEnded);
    story.is_gone();
    story.on(Opened, Idle).on(Prompt, Thinking);
}

#[test]
fn only_a_session_of_unknown_process_is_dropped_for_silence() {
    turn(Codex).after(2.0 * HOUR - 1.0).shows(Thinking).after(1.0).is_gone();
    turn(Codex).on(TurnEnded, Standby).after(DAY - 1.0).shows(Standby).after(1.0).is_gone();
    turn(Codex).process(Liveness::Alive).after(30.0 * DAY).shows(Thinking);
}

#[test]
fn a_clock_that_is_set_back_stretches_nothing() {
    let story = turn(ClaudeCode).after(100.0).on(start(1, Testing), Testing).after(-HOUR);
    let story = story.on(end(1, Testing), Testing);
    assert_eq!(story.view().unwrap().turn_started_at, Some(at(-HOUR)));
    story.after(3.0).shows(Thinking);
}

#[test]
fn a_run_of_stated_activities_is_one_turn() {
    let mut session = Session::new(at(0.0));
    let mut state = |activity, seconds| {
        session.state(activity, at(seconds));
        session.view(Source::Script, Evidence::default(), at(seconds)).unwrap().turn_started_at
    };
    assert_eq!([state(Testing, 1.0), state(Editing, 2.0), state(Standby, 3.0)], [Some(at(1.0)); 3]);
    assert_eq!([state(Testing, 4.0), state(Idle, 5.0)], [Some(at(4.0)), None]);
}

#[test]
fn a_tmux_socket_may_hold_commas() {
    let terminal = Terminal::from_environment(|name| (name == "TMUX").then(|| "/tmp/a,b/default,41,0".to_owned()));
    assert_eq!(terminal, Terminal { tmux_socket: Some("/tmp/a,b/default".to_owned()), ..Terminal::default() });
}
