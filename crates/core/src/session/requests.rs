//! Requests for an approval or an answer. Each is a wait of its own, on the call that it holds up.

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use super::LATE_EVENT_WINDOW;
use super::calls::{Call, Calls, Context, MatchQuality, fingerprint};
use crate::activity::Activity;
use crate::event::{Question, Tool};
use crate::time::later;

/// Requests about one call that come within this of each other are one, unless they say otherwise.
const SAME_REQUEST_WINDOW: SignedDuration = SignedDuration::from_secs(3);
const MOST_ANSWERED: usize = 16;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Wait {
    pub question: Question,
    /// No two of a session are the same, so it identifies the wait to an acknowledgement.
    pub since: Timestamp,
    /// What `since` was before the clock was set back.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub first_since: Option<Timestamp>,
    /// The fingerprint of the tool that the request named.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub input: Option<u32>,
    /// A hash of the agent's id for the request.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub request: Option<u32>,
    /// Tells requests apart that have no id.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    sent_at: Option<Timestamp>,
}

impl Wait {
    pub const fn new(question: Question, since: Timestamp) -> Self {
        Self { question, since, first_since: None, input: None, request: None, sent_at: None }
    }

    fn is_identified(&self) -> bool {
        self.request.is_some() || self.sent_at.is_some()
    }

    fn is_identified_by(&self, context: &Context) -> bool {
        match context.request {
            Some(request) => self.request == Some(request),
            None => self.sent_at.is_some() && self.sent_at == context.sent_at,
        }
    }
}

/// Where a request belongs.
enum Place {
    /// It is a repeat, or late.
    Nowhere,
    OnCall(usize),
    ByItself,
}

impl Calls {
    pub fn waits(&self) -> impl Iterator<Item = Wait> {
        self.open.iter().filter_map(|call| call.wait)
    }

    /// Returns false for a request that already stands, or is over.
    pub fn ask(&mut self, context: &Context, question: Question, tool: Option<&Tool>) -> bool {
        let is_answered = context.request.is_some_and(|request| self.answered.contains(&request));
        if is_answered || self.waits().any(|wait| wait.is_identified_by(context)) {
            return false;
        }
        let place = match tool {
            Some(tool) => self.place_by_tool(context, tool),
            None => self.guess_place(context, question),
        };
        let index = match place {
            Place::Nowhere => return false,
            Place::OnCall(index) => Some(index),
            Place::ByItself => None,
        };
        if let (Some(index), Some(tool)) = (index, tool) {
            self.move_stray_wait(index, tool);
        }
        let standing = index.and_then(|index| self.open[index].wait.as_mut());
        // Both must be answered. Any other second request, such as for the network, shows that the first was.
        let is_beside = standing.as_ref().is_some_and(|standing| standing.request.is_some());
        if let Some(standing) = standing
            && !standing.is_identified()
            && context.now.duration_since(standing.since) <= SAME_REQUEST_WINDOW
        {
            (standing.request, standing.sent_at) = (context.request, context.sent_at);
            return false;
        }
        let wait = Some(self.new_wait(question, tool.and_then(fingerprint), Some(context), context.now));
        match index.filter(|_| !is_beside) {
            Some(index) => self.open[index].wait = wait,
            None => self.push(Call { wait, ..Call::new(context, tool) }),
        }
        true
    }

    /// Closes the request that the event names, or else its sender's oldest.
    pub fn answer(&mut self, context: &Context) {
        let waiting = || self.open.iter().enumerate().filter_map(|(index, call)| Some((index, call, call.wait?)));
        let named = waiting().find(|(.., wait)| wait.request.is_some() && wait.request == context.request);
        let is_repeat = context.request.is_some_and(|request| self.answered.contains(&request));
        let may_be_it = |call: &Call, wait: &Wait| {
            !is_repeat && call.is_of(context.subagent) && (context.request.is_none() || wait.request.is_none())
        };
        let oldest = waiting().filter(|(_, call, wait)| may_be_it(call, wait)).min_by_key(|(.., wait)| wait.since);
        if let Some((index, ..)) = named.or(oldest) {
            self.close_wait(index, context.now);
        }
        self.note_answered(context.request);
    }

    /// The calls go on, but wait no longer.
    pub fn close_waits_where(&mut self, now: Timestamp, is_answered: impl Fn(&Call, &Wait) -> bool) {
        while let Some(index) = self.open.iter().position(|call| call.wait.is_some_and(|wait| is_answered(call, &wait)))
        {
            self.close_wait(index, now);
        }
    }

    pub fn new_wait(
        &mut self,
        question: Question,
        input: Option<u32>,
        asked_by: Option<&Context>,
        now: Timestamp,
    ) -> Wait {
        let since = self.asked_at.map_or(now, |last| now.max(later(last, SignedDuration::from_nanos(1))));
        self.asked_at = Some(since);
        let (request, sent_at) = asked_by.map_or((None, None), |context| (context.request, context.sent_at));
        Wait { input, request, sent_at, ..Wait::new(question, since) }
    }

    pub fn note_closed(&mut self, wait: Wait, now: Timestamp) {
        self.note_answered(wait.request);
        self.request_closed_at = self.request_closed_at.max(Some(now));
        if wait.input.is_some() {
            self.named_request_closed_at = Some(now);
        }
    }

    fn note_answered(&mut self, request: Option<u32>) {
        self.answered.extend(request.filter(|request| !self.answered.contains(request)));
        if self.answered.len() > MOST_ANSWERED {
            self.answered.remove(0);
        }
    }

    fn close_wait(&mut self, index: usize, now: Timestamp) {
        let call = &mut self.open[index];
        let Some(wait) = call.wait.take() else { return };
        if !call.started {
            self.open.remove(index);
        } else if !call.activity.is_busy() {
            call.activity = Activity::Thinking;
        }
        self.note_closed(wait, now);
    }

    /// Now that the call's own request has come, one that was put on it for a likeness must be another's.
    fn move_stray_wait(&mut self, index: usize, tool: &Tool) {
        let call = &mut self.open[index];
        let is_stray =
            |wait: &mut Wait| wait.request.is_none() && wait.input.is_some() && wait.input != fingerprint(tool);
        if call.fingerprint == fingerprint(tool)
            && let Some(wait) = call.wait.take_if(is_stray)
        {
            let its_own = Call {
                id: None,
                tool: None,
                fingerprint: wait.input,
                started: false,
                wait: Some(wait),
                ..call.clone()
            };
            self.open.push(its_own);
        }
    }

    fn place_by_tool(&self, context: &Context, tool: &Tool) -> Place {
        let best = self.best_match(context.subagent, tool);
        if let Some((quality, index)) = best
            && quality > MatchQuality::Activity
        {
            return Place::OnCall(index);
        }
        let has_this_request =
            |call: &Call| call.is_of(context.subagent) && call.wait.is_some_and(|wait| wait.input == fingerprint(tool));
        if let Some(index) = self.open.iter().position(has_this_request) {
            return Place::OnCall(index);
        }
        if context.request.is_none() && self.has_just_ended(context, Some(tool)) {
            return Place::Nowhere;
        }
        match best {
            Some((_, index)) if self.open[index].wait.is_none() => Place::OnCall(index),
            _ => Place::ByItself,
        }
    }

    /// For a notification that names no tool, and perhaps not the subagent that asks.
    fn guess_place(&self, context: &Context, question: Question) -> Place {
        // With nothing to tell it from the last request, it is the reminder that follows one.
        let may_be_reminder = context.request.is_none() && context.sent_at.is_none();
        let has_just_closed =
            self.named_request_closed_at.is_some_and(|at| context.now.duration_since(at) < LATE_EVENT_WINDOW);
        if may_be_reminder && (self.waits().next().is_some() || has_just_closed && question == Question::Approval) {
            return Place::Nowhere;
        }
        let likelihood = |call: &Call| {
            // A tool that is itself a question waits from its start, just before its notification.
            let is_expected = call.wait.is_some_and(|wait| {
                !wait.is_identified() && context.now.duration_since(wait.since) <= SAME_REQUEST_WINDOW
            });
            let only_looks = matches!(call.activity, Activity::Reading | Activity::Cramming | Activity::Searching);
            (is_expected, call.wait.is_none(), !only_looks)
        };
        let candidates =
            self.open.iter().enumerate().filter(|(_, call)| context.subagent.is_none() || call.is_of(context.subagent));
        match candidates.max_by_key(|&(index, call)| (likelihood(call), index)) {
            Some((index, _)) => Place::OnCall(index),
            None if question == Question::Approval
                && context.request.is_none()
                && self.has_just_ended(context, None) =>
            {
                Place::Nowhere
            }
            None => Place::ByItself,
        }
    }
}
