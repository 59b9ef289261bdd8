//! A session's tool calls: those that are open, and those that have just ended.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::requests::Wait;
use super::{LATE_EVENT_WINDOW, short_hash, stable_hash};
use crate::activity::Activity;
use crate::event::{Question, Tool};

/// Many tools never report their end, so the list needs a bound.
const MOST_OPEN: usize = 256;
const MOST_ENDED: usize = 32;
const READS_BEFORE_CRAMMING: u8 = 2;

/// Whose an event is, and when it came.
#[derive(Debug, Clone, Copy)]
pub(super) struct Context<'a> {
    /// `None` for the session's own agent.
    pub subagent: Option<&'a str>,
    pub now: Timestamp,
    pub sent_at: Option<Timestamp>,
    pub turn: Option<u32>,
    pub request: Option<u32>,
    pub tool_name: Option<&'a str>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Call {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    /// The tool's name.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tool: Option<String>,
    /// `None` for a question that concerns no tool.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fingerprint: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub subagent: Option<String>,
    pub activity: Activity,
    /// False while the call is known only from a question about it.
    pub started: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub since: Option<Timestamp>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub turn: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub wait: Option<Wait>,
}

/// Kept for a moment, so that a late or doubled event of the call opens nothing.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct EndedCall {
    /// A hash.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    id: Option<u32>,
    /// A hash of its owner and its input.
    input: u32,
    at: Timestamp,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    sent_at: Option<Timestamp>,
    /// A request for another input than its own, which may be that of a call that is yet to be heard of.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    stray_wait: Option<Wait>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Calls {
    /// Oldest first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub open: Vec<Call>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    ended: Vec<EndedCall>,
    /// What files of the first release have in place of `ended`: ids whose end came with no start.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    early_ends: Vec<(String, Timestamp)>,
    /// The newest ids of requests that were answered.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub answered: Vec<u32>,
    /// When the newest request came, open or not.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub asked_at: Option<Timestamp>,
    /// When a request was last closed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub request_closed_at: Option<Timestamp>,
    /// The same for one that had named its tool.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub named_request_closed_at: Option<Timestamp>,
    /// When the newest call started, open or not.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub started_at: Option<Timestamp>,
    reads_in_a_row: u8,
}

/// What a tool's end amounts to.
pub(super) enum End {
    Repeated,
    /// With the activity that still shows for a moment, if any does.
    New(Option<Activity>),
}

pub(super) const fn fingerprint(tool: &Tool) -> Option<u32> {
    Some(short_hash(tool.fingerprint))
}

fn id_hash(id: Option<&str>) -> Option<u32> {
    id.map(|id| short_hash(stable_hash(id)))
}

fn input_hash(subagent: Option<&str>, fingerprint: Option<u32>) -> u32 {
    id_hash(subagent).unwrap_or_default() ^ fingerprint.unwrap_or_default()
}

impl Call {
    pub fn new(context: &Context, tool: Option<&Tool>) -> Self {
        Self {
            id: tool.and_then(|tool| tool.call_id.clone()),
            tool: tool.and(context.tool_name).map(str::to_owned),
            fingerprint: tool.and_then(fingerprint),
            subagent: context.subagent.map(str::to_owned),
            activity: tool.map_or(Activity::WaitingForInput, |tool| tool.activity),
            started: false,
            since: Some(context.now),
            turn: context.turn,
            wait: None,
        }
    }

    /// A question of which nothing more is known.
    pub fn of_question(wait: Wait) -> Self {
        let context =
            Context { subagent: None, now: wait.since, sent_at: None, turn: None, request: None, tool_name: None };
        Self { wait: Some(wait), ..Self::new(&context, None) }
    }

    pub fn is_of(&self, subagent: Option<&str>) -> bool {
        self.subagent.as_deref() == subagent
    }

    /// How surely an event's tool is this call. Higher is surer.
    pub fn match_quality(&self, subagent: Option<&str>, tool: &Tool) -> Option<MatchQuality> {
        let same_input = self.fingerprint == fingerprint(tool);
        let plain_activity = if self.activity == Activity::Cramming { Activity::Reading } else { self.activity };
        match (&self.id, &tool.call_id) {
            (Some(ours), Some(theirs)) if ours != theirs => None,
            _ if !self.is_of(subagent) || self.fingerprint.is_none() => None,
            (Some(_), Some(_)) => Some(if same_input { MatchQuality::IdAndInput } else { MatchQuality::Id }),
            _ if same_input => Some(MatchQuality::Input),
            _ => (plain_activity == tool.activity).then_some(MatchQuality::Activity),
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum MatchQuality {
    /// Agents add to a tool's input between its events, and users can edit it when they approve.
    Activity,
    Input,
    Id,
    IdAndInput,
}

impl Calls {
    pub fn has_any(&self, subagent: Option<&str>) -> bool {
        self.open.iter().any(|call| call.is_of(subagent))
    }

    pub fn moments(&mut self) -> Vec<&mut Timestamp> {
        let newest =
            [&mut self.asked_at, &mut self.request_closed_at, &mut self.named_request_closed_at, &mut self.started_at];
        let mut moments: Vec<_> = newest.into_iter().flatten().collect();
        for call in &mut self.open {
            moments.extend(call.since.as_mut());
            moments.extend(call.wait.as_mut().map(|wait| &mut wait.since));
        }
        moments.extend(self.ended.iter_mut().map(|call| &mut call.at));
        moments
    }

    pub fn close_where(&mut self, now: Timestamp, is_over: impl Fn(&Call) -> bool) {
        for call in self.open.extract_if(.., |call| is_over(call)).collect::<Vec<_>>() {
            self.remember(&call, now, None);
        }
    }

    pub fn close_all(&mut self, subagent: Option<&str>, now: Timestamp) {
        self.close_where(now, |call| call.is_of(subagent));
        if subagent.is_none() {
            self.reads_in_a_row = 0;
        }
    }

    /// Where turns have no ids, the next may give its calls the ids of the last.
    pub fn forget_ended(&mut self) {
        self.ended.clear();
        self.named_request_closed_at = None;
    }

    pub fn forget_outdated(&mut self, now: Timestamp) {
        self.early_ends.retain(|&(_, at)| now.duration_since(at).abs() < LATE_EVENT_WINDOW);
        self.ended.retain(|call| now.duration_since(call.at) < LATE_EVENT_WINDOW);
    }

    /// Returns false for a start that is already known, or whose end has been and gone.
    pub fn start(&mut self, context: &Context, tool: &Tool) -> bool {
        let is_sent_before = |ended: &EndedCall| context.sent_at.is_some() && context.sent_at < ended.sent_at;
        if self.ended_like(context, tool).any(|ended| has_id_of(ended, tool) || is_sent_before(ended))
            || self.early_ends.iter().any(|(id, _)| Some(id) == tool.call_id.as_ref())
        {
            return false;
        }
        let known = self.open.iter().position(|call| {
            let needed = if call.started { MatchQuality::IdAndInput } else { MatchQuality::Input };
            call.match_quality(context.subagent, tool) >= Some(needed)
        });
        let wait = match known {
            Some(index) if self.open[index].started => return false,
            Some(index) => self.open.remove(index).wait,
            None => self.take_misplaced_wait(context, tool),
        };
        self.close_questions_of_no_tool(context);
        let mut call = Call { started: true, wait, ..Call::new(context, Some(tool)) };
        call.activity = self.count_read(tool.activity);
        if call.activity == Activity::WaitingForInput && call.wait.is_none() {
            call.wait = Some(self.new_wait(Question::Answer, call.fingerprint, None, context.now));
        }
        self.started_at = Some(context.now);
        self.push(call);
        true
    }

    pub fn end(&mut self, context: &Context, tool: &Tool) -> End {
        self.close_misplaced_wait(context, tool);
        let best = self.best_match(context.subagent, tool);
        let is_exact = best.is_some_and(|(quality, _)| quality == MatchQuality::IdAndInput);
        if !is_exact && self.ended_like(context, tool).any(|ended| has_id_of(ended, tool)) {
            return End::Repeated;
        }
        let may_be_repeat = self.ended_like(context, tool).next().is_some();
        // A likeness is too little to close a request, if the end could be another call's.
        let is_sure = |&(quality, index): &(MatchQuality, usize)| {
            quality > MatchQuality::Activity
                || self.open[index].wait.is_none()
                || !may_be_repeat && tool.call_id.is_none()
        };
        let ended = Call::new(context, Some(tool));
        let activity = match best.filter(is_sure) {
            Some((_, index)) => {
                let call = self.open.remove(index);
                self.close_where(context.now, |other| !other.started && other.id.is_some() && other.id == call.id);
                self.remember(&call, context.now, context.sent_at);
                if (&call.id, call.fingerprint) != (&ended.id, ended.fingerprint) {
                    self.remember(&ended, context.now, context.sent_at);
                }
                // The end of a call whose input was rewritten has that of its request.
                self.close_misplaced_wait(context, tool);
                call.wait.is_none().then_some(call.activity)
            }
            None => {
                if !may_be_repeat {
                    self.close_questions_of_no_tool(context);
                }
                self.remember(&ended, context.now, context.sent_at);
                Some(self.count_read(tool.activity))
            }
        };
        End::New(activity.filter(|activity| activity.is_busy()))
    }

    /// Closes a call that is listed as over. Its own events may be yet to come.
    pub fn close_listed(&mut self, context: &Context, tool: &Tool) {
        self.close_misplaced_wait(context, tool);
        let is_it = |call: &Call| call.match_quality(context.subagent, tool) > Some(MatchQuality::Activity);
        self.close_where(context.now, is_it);
        if !self.ended_like(context, tool).any(|ended| has_id_of(ended, tool)) {
            self.remember(&Call::new(context, Some(tool)), context.now, context.sent_at);
        }
    }

    /// The best match: among equals one that does not wait, then the newest.
    pub fn best_match(&self, subagent: Option<&str>, tool: &Tool) -> Option<(MatchQuality, usize)> {
        let rank =
            |(index, call): (usize, &Call)| Some((call.match_quality(subagent, tool)?, call.wait.is_none(), index));
        self.open.iter().enumerate().filter_map(rank).max().map(|(quality, _, index)| (quality, index))
    }

    /// Whether this tool, or with `None` any, has just ended, and the event may have been sent before that.
    pub fn has_just_ended(&self, context: &Context, tool: Option<&Tool>) -> bool {
        let is_no_earlier =
            |ended: &EndedCall| ended.sent_at.zip(context.sent_at).is_none_or(|(end, sent)| sent <= end);
        match tool {
            Some(tool) => self.ended_like(context, tool).any(is_no_earlier),
            None => self.ended.iter().any(is_no_earlier),
        }
    }

    pub fn push(&mut self, call: Call) {
        if self.open.len() >= MOST_OPEN {
            self.open.remove(self.open.iter().position(|call| call.wait.is_none()).unwrap_or(0));
        }
        self.open.push(call);
    }

    /// Those of the same owner and input.
    fn ended_like(&self, context: &Context, tool: &Tool) -> impl Iterator<Item = &EndedCall> {
        let input = input_hash(context.subagent, fingerprint(tool));
        self.ended.iter().filter(move |ended| ended.input == input)
    }

    fn remember(&mut self, call: &Call, now: Timestamp, sent_at: Option<Timestamp>) {
        if let Some(wait) = call.wait {
            self.note_closed(wait, now);
        }
        if self.ended.len() >= MOST_ENDED {
            self.ended.remove(0);
        }
        let input = input_hash(call.subagent.as_deref(), call.fingerprint);
        let stray_wait = call.wait.filter(|wait| wait.input.is_some() && wait.input != call.fingerprint);
        self.ended.push(EndedCall { id: id_hash(call.id.as_deref()), input, at: now, sent_at, stray_wait });
    }

    /// A request that came before its call was put on another that looked like it.
    fn take_misplaced_wait(&mut self, context: &Context, tool: &Tool) -> Option<Wait> {
        let is_misplaced = |wait: &mut Wait| wait.input == fingerprint(tool) && wait.request.is_none();
        let is_other = |call: &&mut Call| call.started && call.fingerprint != fingerprint(tool);
        let others = self.open.iter_mut().filter(is_other).filter(|call| call.is_of(context.subagent));
        let mut waits = others.map(|call| &mut call.wait).chain(self.ended.iter_mut().map(|call| &mut call.stray_wait));
        waits.find_map(|wait| wait.take_if(is_misplaced))
    }

    fn close_misplaced_wait(&mut self, context: &Context, tool: &Tool) {
        if let Some(wait) = self.take_misplaced_wait(context, tool) {
            self.note_closed(wait, context.now);
        }
    }

    /// A new tool shows that its owner is past a question that concerned none, unless that has an answer to come.
    fn close_questions_of_no_tool(&mut self, context: &Context) {
        self.close_where(context.now, |call| {
            call.fingerprint.is_none()
                && call.is_of(context.subagent)
                && call.wait.is_none_or(|wait| wait.request.is_none())
        });
    }

    fn count_read(&mut self, activity: Activity) -> Activity {
        self.reads_in_a_row = if activity == Activity::Reading { self.reads_in_a_row.saturating_add(1) } else { 0 };
        if self.reads_in_a_row > READS_BEFORE_CRAMMING { Activity::Cramming } else { activity }
    }
}

fn has_id_of(ended: &EndedCall, tool: &Tool) -> bool {
    ended.id.is_some() && ended.id == id_hash(tool.call_id.as_deref())
}
