//! A simulated agent with subagents, requests, refusals and interrupts, whose hooks are delayed, doubled and reordered.
//!
//! Once all has arrived, the session must be blocked exactly when the agent is.

use codogotchi_core::activity::Activity;
use codogotchi_core::agent::Agent;
use codogotchi_core::event::EventKind::{self, *};
use codogotchi_core::event::{EventDetails, Question, Tool};
use codogotchi_core::session::{Evidence, FileEvidence, LiveStatus, Liveness, Record, Session, Source};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use crate::at;

/// Of a hook, in seconds. The steps in between take anything from a millisecond up.
const LONGEST_DELAY: f64 = 1.0;

/// The three kinds of evidence that agents give of a request.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Style {
    /// Its hooks name the tool and the turn, but never the answer, which shows in a status file.
    StatusFile,
    /// The same with no file, so that an approval shows only as its tool's end.
    HooksAlone,
    /// Its notification names no tool. Its transcript has each request and answer.
    Transcript,
}

#[derive(Debug, Clone, Copy)]
enum Step {
    Prompt,
    StartSubagent,
    StopSubagent,
    Call { asks: bool },
    Grant,
    Refuse,
    EndCall,
    EndTurn,
    Fail,
    Interrupt,
}

struct Call {
    id: u64,
    owner: Option<String>,
    is_waiting: bool,
}

struct Hook {
    sent: f64,
    owner: Option<String>,
    kind: EventKind,
    details: EventDetails,
}

struct Simulation {
    style: Style,
    seconds: f64,
    next_id: u64,
    turn: u64,
    is_in_turn: bool,
    subagents: Vec<String>,
    calls: Vec<Call>,
    hooks: Vec<Hook>,
    files: FileEvidence,
}

impl Simulation {
    fn new(style: Style) -> Self {
        let mut files = FileEvidence::default();
        files.status_shows_requests = style == Style::StatusFile;
        let (subagents, calls, hooks) = (Vec::new(), Vec::new(), Vec::new());
        Self { style, seconds: 0.0, next_id: 0, turn: 0, is_in_turn: false, subagents, calls, hooks, files }
    }

    fn source(&self) -> Source {
        Source::Agent(if self.style == Style::Transcript { Agent::Copilot } else { Agent::ClaudeCode })
    }

    fn is_blocked(&self) -> bool {
        self.calls.iter().any(|call| call.is_waiting)
    }

    /// A step that the agent could not take now is passed over. `choice` picks among subagents or calls.
    fn take(&mut self, step: Step, choice: usize) {
        let has_own_calls = self.calls.iter().any(|call| call.owner.is_none());
        match step {
            Step::Prompt if !self.is_in_turn => {
                (self.turn, self.is_in_turn) = (self.turn + 1, true);
                self.report(None, Prompt);
                // No model answers sooner.
                self.seconds += LONGEST_DELAY;
            }
            Step::StartSubagent if self.is_in_turn => {
                self.next_id += 1;
                self.subagents.push(self.next_id.to_string());
                self.report(Some(self.next_id.to_string()), SubagentStarted);
            }
            Step::StopSubagent if !self.subagents.is_empty() => {
                let id = self.subagents.remove(choice % self.subagents.len());
                self.close_calls(|call| call.owner.as_ref() == Some(&id));
                self.report(Some(id), SubagentStopped);
            }
            Step::Call { asks } => self.call(asks, choice),
            Step::Grant | Step::Refuse | Step::EndCall => self.settle_call(step, choice),
            Step::EndTurn | Step::Fail if self.is_in_turn && !has_own_calls => {
                self.is_in_turn = false;
                self.report(None, if matches!(step, Step::Fail) { TurnFailed } else { TurnEnded });
            }
            Step::Interrupt if self.is_in_turn => {
                self.close_calls(|_| true);
                (self.is_in_turn, self.subagents) = (false, Vec::new());
                self.report(None, Interrupted);
                // Nor does anyone type the next prompt sooner.
                self.seconds += LONGEST_DELAY;
            }
            _ => {}
        }
        let status = match () {
            () if self.is_blocked() => LiveStatus::Waiting(Question::Approval),
            () if self.is_in_turn || !self.subagents.is_empty() => LiveStatus::Busy,
            () => LiveStatus::Idle,
        };
        if self.style == Style::StatusFile && self.files.status.map(|(status, _)| status) != Some(status) {
            self.files.status = Some((status, at(self.seconds)));
        }
    }

    fn call(&mut self, asks: bool, choice: usize) {
        let owners: Vec<_> = self.subagents.iter().cloned().map(Some).chain(self.is_in_turn.then_some(None)).collect();
        let Some(owner) = owners.get(choice % owners.len().max(1)).cloned() else { return };
        self.next_id += 1;
        let id = self.next_id;
        self.calls.push(Call { id, owner: owner.clone(), is_waiting: asks });
        self.report(owner.clone(), ToolStarted(tool(id)));
        self.seconds += 0.001;
        match self.style {
            _ if !asks => {}
            Style::Transcript => {
                self.write(owner, Asked(Question::Approval, Some(tool(id))), Some(id));
                self.send(None, Asked(Question::Approval, None));
            }
            _ => _ = self.send(owner, Asked(Question::Approval, Some(Tool { call_id: None, ..tool(id) }))),
        }
    }

    fn settle_call(&mut self, step: Step, choice: usize) {
        let must_wait = !matches!(step, Step::EndCall);
        let fitting: Vec<_> =
            (0..self.calls.len()).filter(|&index| self.calls[index].is_waiting == must_wait).collect();
        let Some(&index) = fitting.get(choice % fitting.len().max(1)) else { return };
        let (id, owner) = (self.calls[index].id, self.calls[index].owner.clone());
        self.calls[index].is_waiting = false;
        if must_wait {
            self.write(owner.clone(), Answered, Some(id));
        }
        if matches!(step, Step::Grant) && self.style != Style::HooksAlone {
            return;
        }
        self.calls.remove(index);
        match step {
            Step::Refuse if self.style == Style::Transcript => self.write(owner, ToolEnded(tool(id)), None),
            Step::Refuse => self.send(owner, Alive).ended_calls.push(tool(id)),
            _ => self.report(owner, ToolEnded(tool(id))),
        }
    }

    fn close_calls(&mut self, is_over: impl Fn(&Call) -> bool) {
        for call in self.calls.extract_if(.., |call| is_over(call)).collect::<Vec<_>>() {
            if call.is_waiting {
                self.write(call.owner, Answered, Some(call.id));
            }
        }
    }

    fn report(&mut self, owner: Option<String>, kind: EventKind) {
        self.write(owner.clone(), kind.clone(), None);
        let running = (kind == TurnEnded && self.style != Style::Transcript).then(|| self.subagents.clone());
        if self.style != Style::Transcript || !matches!(kind, Interrupted | TurnFailed) {
            self.send(owner, kind).running_subagents = running;
        }
    }

    fn write(&mut self, subagent: Option<String>, kind: EventKind, request: Option<u64>) {
        if self.style == Style::Transcript {
            let source = self.source();
            self.files.transcript.add(source, &Record::Event { subagent, kind, request }, at(self.seconds));
        }
    }

    fn send(&mut self, owner: Option<String>, kind: EventKind) -> &mut EventDetails {
        let mut details = EventDetails::default();
        match self.style {
            Style::Transcript => details.sent_at = Some(at(self.seconds)),
            _ => details.turn = Some(self.turn),
        }
        &mut self.hooks.push_mut(Hook { sent: self.seconds, owner, kind, details }).details
    }

    /// Each hook arrives after the first of a pair of delays, and again after the second.
    fn is_shown_blocked(&self, delays: &[(f64, Option<f64>)]) -> bool {
        let mut arrivals = Vec::new();
        for (hook, &(delay, repeat)) in self.hooks.iter().zip(delays.iter().cycle()) {
            arrivals.extend([delay].into_iter().chain(repeat).map(|delay| (hook.sent + delay, hook)));
        }
        arrivals.sort_by(|one, other| one.0.total_cmp(&other.0));
        let mut session = Session::new(at(0.0));
        for (seconds, hook) in arrivals {
            session.apply_with_details(self.source(), hook.owner.as_deref(), &hook.kind, &hook.details, at(seconds));
        }
        let now = at(self.seconds + LONGEST_DELAY + 2.5);
        let evidence = Evidence { liveness: Liveness::Alive, ..Evidence::default() };
        let view = self.files.merge(Some(&session), now).unwrap().session.view(self.source(), evidence, now).unwrap();
        view.activity == Activity::WaitingForInput && view.needs_you
    }
}

/// All are of one activity, so that they are as easy to confuse as they can be.
fn tool(id: u64) -> Tool {
    Tool { call_id: Some(id.to_string()), fingerprint: id, activity: Activity::Implementing }
}

fn step() -> impl Strategy<Value = (Step, usize, f64)> {
    use Step::*;
    let step = prop_oneof![
        3 => any::<bool>().prop_map(|asks| Call { asks }),
        6 => select(vec![Prompt, Prompt, StartSubagent, Grant, Refuse, EndCall]),
        2 => select(vec![StopSubagent, EndTurn, Fail, Interrupt]),
    ];
    (step, 0..12_usize, prop_oneof![0.001..0.05, 0.05..1.5, 1.5..20.0])
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(13), failure_persistence: None, ..ProptestConfig::with_cases(1000) })]

    #[test]
    fn the_session_is_blocked_exactly_when_the_agent_is(
        style in select(vec![Style::StatusFile, Style::HooksAlone, Style::Transcript]),
        steps in prop::collection::vec(step(), 1..30),
        delays in prop::collection::vec((0.0..LONGEST_DELAY, prop::option::weighted(0.3, 0.0..LONGEST_DELAY)), 1..40),
    ) {
        let mut agent = Simulation::new(style);
        for (step, choice, pause) in steps {
            agent.seconds += pause;
            agent.take(step, choice);
            prop_assert_eq!(agent.is_shown_blocked(&delays), agent.is_blocked(), "after {:?}", step);
        }
    }
}
