//! Puts the two accounts of a session together: its hooks', and that of the agent's own files.
//!
//! The hooks' is quicker and has more detail, so it is the base wherever there is one. The files add what it misses.
//! Nothing is stored, so every engine that reads the same files comes to the same session, with the same alerts.

use jiff::{SignedDuration, Timestamp};

use super::calls::Call;
use super::file_evidence::{CallOutcome, CallResult, FileEvidence, LiveStatus, SETTLING_TIME, Transcript};
use super::requests::Wait;
use super::subagents::Subagent;
use super::view::Deadlines;
use super::{EndedTool, LATE_EVENT_WINDOW, OUT_OF_ORDER_WINDOW, Phase, Session};
use crate::activity::Activity;
use crate::event::Question;
use crate::time::later;

/// A hook and the agent's file report one request within this of each other.
const SAME_REQUEST: SignedDuration = SignedDuration::from_millis(1500);

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Merged {
    pub session: Session,
    /// When the same evidence gives another result.
    pub next_change: Option<Timestamp>,
}

impl FileEvidence {
    /// `None` if neither account shows that there is a session.
    pub fn merge(&self, hooked: Option<&Session>, now: Timestamp) -> Option<Merged> {
        let deadlines = &mut Deadlines::at(now);
        let recorded = self.transcript.settled(deadlines);
        let is_running = self.opened_at.is_some();
        let hooked = hooked.filter(|hooked| !(is_running && self.transcript.has_turn_missed_by(hooked, deadlines)));
        let mut session = match hooked {
            Some(hooked) => self.correct(hooked.clone(), recorded, deadlines),
            None => self.without_hooks(recorded.cloned().unwrap_or(Session::new(self.opened_at?)), is_running)?,
        };
        if let Some((status, since)) = self.status {
            if !matches!(status, LiveStatus::Waiting(_)) {
                // The hook of a request can arrive after a quick answer.
                let answered_before = if self.status_shows_requests { later(since, SAME_REQUEST) } else { since };
                session.calls.close_waits_where(since, |_, wait| wait.since < answered_before);
            }
            session.take_status(status, since, hooked.is_some(), deadlines);
        }
        for (subagent, transcript) in self.transcripts() {
            // The parent's reviewer decides for its subagents too.
            if transcript.reviews_approvals {
                let is_reviewed = |call: &Call| subagent.is_none() || call.is_of(subagent);
                session
                    .calls
                    .close_waits_where(now, |call, wait| wait.question == Question::Approval && is_reviewed(call));
            }
        }
        session.is_followed = recorded.is_some() || self.status.is_some();
        session.answers_are_recorded = matches!(self.status, Some((LiveStatus::Waiting(_), _)))
            || recorded.is_some_and(|recorded| recorded.calls.waits().any(|wait| wait.request.is_some()));
        session.closed_at = session.closed_at.or(self.closed_at);
        Some(Merged { session, next_change: deadlines.next_change })
    }

    fn transcripts(&self) -> impl Iterator<Item = (Option<&str>, &Transcript)> {
        let of_subagents = self.subagents.iter().map(|(id, transcript)| (Some(id.as_str()), transcript));
        [(None, &self.transcript)].into_iter().chain(of_subagents)
    }

    fn correct(&self, mut session: Session, recorded: Option<&Session>, deadlines: &mut Deadlines) -> Session {
        for (subagent, transcript) in self.transcripts() {
            for result in &transcript.call_results {
                session.take_call_result(result, subagent, transcript);
            }
        }
        for (id, transcript) in &self.subagents {
            let Some(recorded) = transcript.session.as_ref().filter(|recorded| recorded.has_ended()) else { continue };
            let ended_at = later(recorded.since, OUT_OF_ORDER_WINDOW);
            let is_unreported = session.subagents.iter().any(|known| known.id == *id && known.seen_at <= ended_at);
            if is_unreported && !is_settling(recorded.since, deadlines) {
                session.at_moment(recorded.since.max(session.since), |session| session.stop_subagent(id));
            }
        }
        let Some(recorded) = recorded else { return session };
        session.take_outcome(recorded, deadlines);
        match recorded.calls.waits().max_by_key(|wait| wait.since) {
            Some(wait) => session.take_request(wait, true, deadlines),
            // Its notification does not hold the agent up, so it can arrive after a quick answer.
            None => {
                let answered_at = self.transcript.answered_at.map(|at| later(at, OUT_OF_ORDER_WINDOW));
                let is_answered = |wait: &Wait| wait.question == Question::Approval && Some(wait.since) <= answered_at;
                session.calls.close_waits_where(session.updated_at, |_, wait| is_answered(wait));
            }
        }
        session.updated_at = session.updated_at.max(recorded.updated_at.min(deadlines.now));
        session
    }

    fn without_hooks(&self, mut session: Session, is_running: bool) -> Option<Session> {
        for (id, transcript) in &self.subagents {
            let Some(child) = transcript.session.as_ref().filter(|child| child.is_in_turn()) else { continue };
            session.subagents.push(Subagent::new(id, child.updated_at));
            for call in &child.calls.open {
                session.calls.push(Call { subagent: Some(id.clone()), ..call.clone() });
            }
            session.calls.asked_at = session.calls.asked_at.max(child.calls.asked_at);
            session.updated_at = session.updated_at.max(child.updated_at);
        }
        is_running.then_some(session)
    }
}

impl Transcript {
    /// Its session, without a finish that may yet be taken back.
    fn settled(&self, deadlines: &mut Deadlines) -> Option<&Session> {
        let session = self.session.as_ref()?;
        Some(self.before_finish.as_ref().filter(|_| is_settling(session.since, deadlines)).unwrap_or(session))
    }

    /// Whether the agent has begun a turn of which no hook has said anything, as when they are removed or not trusted.
    fn has_turn_missed_by(&self, hooked: &Session, deadlines: &mut Deadlines) -> bool {
        let (Some(recorded), Some(began)) = (&self.session, self.turn_started_at) else { return false };
        let is_only_opened = hooked.phase == Phase::Idle && !hooked.is_closed() && hooked.subagents.is_empty();
        if is_only_opened && recorded.is_in_turn() && later(began, OUT_OF_ORDER_WINDOW) >= hooked.since {
            return true;
        }
        // The file has a prompt a moment after the hook does.
        let lag = if hooked.is_in_turn() { LATE_EVENT_WINDOW } else { SignedDuration::ZERO };
        let is_from_old_clock = began.duration_since(deadlines.now) >= LATE_EVENT_WINDOW;
        began > later(hooked.updated_at, lag) && !is_from_old_clock && !is_settling(began, deadlines)
    }
}

/// A moment far ahead was recorded before the clock was set back, and so is long past.
fn is_settling(since: Timestamp, deadlines: &mut Deadlines) -> bool {
    since.duration_since(deadlines.now) < LATE_EVENT_WINDOW && deadlines.is_within(SETTLING_TIME, since)
}

impl Session {
    /// Makes a change as of an earlier or later moment than the last event's.
    fn at_moment(&mut self, moment: Timestamp, change: impl FnOnce(&mut Self)) {
        let last_event = std::mem::replace(&mut self.updated_at, moment);
        change(self);
        self.updated_at = last_event.max(moment);
    }

    fn take_call_result(&mut self, result: &CallResult, subagent: Option<&str>, transcript: &Transcript) {
        let mut recorded_calls = transcript.session.iter().flat_map(|recorded| &recorded.calls.open);
        let has_open_twin = recorded_calls.any(|call| call.fingerprint == result.fingerprint);
        let is_it = |call: &Call| {
            let has_its_input = result.fingerprint.is_some() && call.fingerprint == result.fingerprint;
            let is_like_it = has_its_input && !has_open_twin && call.is_of(subagent) && call.since <= Some(result.at);
            call.id.as_ref() == Some(&result.id) || is_like_it
        };
        if result.outcome == CallOutcome::Granted {
            // A command that runs may ask again, but its first request can arrive late.
            let is_first =
                |wait: &Wait| wait.question == Question::Approval && wait.since <= later(result.at, SAME_REQUEST);
            return self.calls.close_waits_where(result.at, |call, wait| is_it(call) && is_first(wait));
        }
        self.calls.close_where(result.at, is_it);
        let is_newest = self.calls.started_at.max(self.turn_started_at) <= Some(result.at);
        if result.outcome == CallOutcome::Failed && is_newest {
            self.ended_tool = Some(EndedTool { activity: Activity::Errored, since: result.at });
        }
    }

    /// The end of a turn that no hook reported, or that one took for another kind of end.
    fn take_outcome(&mut self, recorded: &Self, deadlines: &mut Deadlines) {
        let at = recorded.since;
        let is_mistaken = recorded.phase != self.phase
            && recorded.phase != Phase::Finished
            && matches!(self.phase, Phase::Finished | Phase::Failed)
            && at.duration_since(self.since).abs() < OUT_OF_ORDER_WINDOW;
        if !recorded.has_ended() || !(self.is_in_turn() || is_mistaken) || self.has_worked_since(at) {
            return;
        }
        match recorded.phase {
            Phase::Interrupted => self.interrupt_at(at),
            // Until the hook has had its chance, so that one failure is one alert.
            Phase::Failed if self.is_in_turn() && is_settling(at, deadlines) => {}
            Phase::Failed => self.at_moment(at, Self::fail_turn),
            // What looks like a last reply may have tools that are recorded only once they have run.
            _ if self.calls.started_at > Some(at) => {}
            _ => self.at_moment(at, Self::end_turn),
        }
    }

    /// Whether the hooks show a later turn than the one that ended then.
    fn has_worked_since(&self, ended_at: Timestamp) -> bool {
        let own_calls = self.calls.open.iter().filter(|call| call.is_of(None));
        let newest = own_calls.filter_map(|call| call.since.max(call.wait.map(|wait| wait.since))).max();
        self.turn_started_at > Some(ended_at) || newest > Some(later(ended_at, OUT_OF_ORDER_WINDOW))
    }

    /// Subagents that have been heard from since then have outlived it.
    fn interrupt_at(&mut self, at: Timestamp) {
        self.at_moment(at, |session| {
            session.remove_subagents_where(|_, subagent| subagent.seen_at <= later(at, OUT_OF_ORDER_WINDOW));
            session.calls.close_all(None, at);
            session.enter(Phase::Interrupted);
            session.turn_started_at = None;
        });
    }

    /// A request that a file shows to be open. It is added unless a hook has reported it.
    fn take_request(&mut self, request: Wait, is_hooked: bool, deadlines: &mut Deadlines) {
        let Wait { question, since, .. } = request;
        let is_known = self.calls.waits().any(|wait| later(wait.since, SAME_REQUEST) >= since);
        // One that has an id is sure to have its answer recorded.
        let has_ended_since =
            request.request.is_none() && self.has_ended() && self.subagents.is_empty() && self.since > since;
        // A file can lag behind the hook that shows the answer.
        let closed_at = self.calls.request_closed_at.filter(|&at| at > since && at <= deadlines.now);
        let mut may_be_over = || {
            has_ended_since
                || is_settling(since, deadlines)
                || closed_at.is_some_and(|at| deadlines.is_within(OUT_OF_ORDER_WINDOW, at))
        };
        if is_known || is_hooked && may_be_over() {
            return;
        }
        self.calls.push(Call::of_question(Wait::new(question, since)));
        self.calls.asked_at = self.calls.asked_at.max(Some(since));
        self.updated_at = self.updated_at.max(since);
    }

    fn take_status(&mut self, status: LiveStatus, since: Timestamp, is_hooked: bool, deadlines: &mut Deadlines) {
        match status {
            LiveStatus::Waiting(question) => self.take_request(Wait::new(question, since), is_hooked, deadlines),
            LiveStatus::Busy => {
                // It stays busy for as long as a subagent in the background does.
                let is_at_work = self.phase == Phase::Finished || since > self.since || self.phase == Phase::Idle;
                if !is_hooked && is_at_work && !self.is_in_turn() {
                    self.at_moment(since, Self::ensure_working);
                }
            }
            LiveStatus::Idle if self.has_worked_since(since) || is_settling(since, deadlines) => {}
            LiveStatus::Idle if self.is_in_turn() => self.interrupt_at(since),
            LiveStatus::Idle => self.remove_subagents_where(|_, subagent| subagent.seen_at < since),
        }
    }
}
