//! A session's open tool calls, and the questions that hold them up.

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use crate::activity::Activity;
use crate::event::{Question, Tool};

/// Many tools never report their end, so the list needs a bound.
const MOST_OPEN: usize = 256;
/// A call's events that come within this of each other may be repeats, or out of order.
const SAME_CALL_WINDOW: SignedDuration = SignedDuration::from_secs(3);
const MOST_EARLY_ENDS: usize = 64;
const READS_BEFORE_CRAMMING: u8 = 2;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Wait {
    pub question: Question,
    pub since: Timestamp,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Call {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    id: Option<String>,
    /// `None` for a question that concerns no tool.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    fingerprint: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    subagent: Option<String>,
    pub activity: Activity,
    /// False while the call is known only from a question about it.
    started: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub wait: Option<Wait>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Calls {
    /// Oldest first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    open: Vec<Call>,
    /// Ids whose end came with no start, which may yet arrive out of order.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    early_ends: Vec<(String, Timestamp)>,
    reads_in_a_row: u8,
}

/// Short enough for any JSON reader to keep exactly, and too short to identify a command by.
const fn fingerprint(tool: &Tool) -> Option<u32> {
    Some((tool.fingerprint >> 32) as u32 ^ tool.fingerprint as u32)
}

impl Call {
    fn new(sender: Option<&str>, tool: Option<&Tool>) -> Self {
        Self {
            id: tool.and_then(|tool| tool.call_id.clone()),
            fingerprint: tool.and_then(fingerprint),
            subagent: sender.map(str::to_owned),
            activity: tool.map_or(Activity::WaitingForInput, |tool| tool.activity),
            started: false,
            wait: None,
        }
    }

    /// How surely an event's tool is this call. Higher is surer.
    fn match_quality(&self, sender: Option<&str>, tool: &Tool) -> Option<MatchQuality> {
        let same_input = self.fingerprint == fingerprint(tool);
        let plain_activity = if self.activity == Activity::Cramming { Activity::Reading } else { self.activity };
        match (&self.id, &tool.call_id) {
            (Some(ours), Some(theirs)) if ours != theirs => None,
            _ if self.subagent.as_deref() != sender || self.fingerprint.is_none() => None,
            (Some(_), Some(_)) => Some(if same_input { MatchQuality::IdAndInput } else { MatchQuality::Id }),
            _ if same_input => Some(MatchQuality::Input),
            _ => (plain_activity == tool.activity).then_some(MatchQuality::Activity),
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum MatchQuality {
    /// Agents add to a tool's input between its events, and users can edit it when they approve.
    Activity,
    Input,
    Id,
    IdAndInput,
}

impl Calls {
    pub fn open(&self) -> &[Call] {
        &self.open
    }

    pub fn has_any(&self, sender: Option<&str>) -> bool {
        self.open.iter().any(|call| call.subagent.as_deref() == sender)
    }

    pub fn moments(&mut self) -> impl Iterator<Item = &mut Timestamp> {
        let waits = self.open.iter_mut().filter_map(|call| call.wait.as_mut()).map(|wait| &mut wait.since);
        waits.chain(self.early_ends.iter_mut().map(|(_, at)| at))
    }

    pub fn close_all(&mut self, sender: Option<&str>) {
        self.open.retain(|call| call.subagent.as_deref() != sender);
        if sender.is_none() {
            self.early_ends.clear();
            self.reads_in_a_row = 0;
        }
    }

    /// Returns false for a start that is already known, or whose end has been and gone.
    pub fn start(&mut self, sender: Option<&str>, tool: &Tool, now: Timestamp) -> bool {
        self.drop_outdated(sender, now);
        if let Some(index) = self.early_ends.iter().position(|(id, _)| Some(id) == tool.call_id.as_ref()) {
            self.early_ends.remove(index);
            return false;
        }
        let known = self.open.iter().position(|call| {
            call.match_quality(sender, tool)
                >= Some(if call.started { MatchQuality::IdAndInput } else { MatchQuality::Input })
        });
        let mut call = match known {
            Some(index) if self.open[index].started => return false,
            Some(index) => Call { wait: self.open.remove(index).wait, ..Call::new(sender, Some(tool)) },
            None => Call::new(sender, Some(tool)),
        };
        call.started = true;
        call.activity = self.count_read(tool.activity);
        if call.activity == Activity::WaitingForInput {
            call.wait = Some(Wait { question: Question::Answer, since: now });
        }
        self.push(call);
        true
    }

    /// Returns the activity that still shows after this tool, if any does.
    pub fn end(&mut self, sender: Option<&str>, tool: &Tool, now: Timestamp) -> Option<Activity> {
        self.drop_outdated(sender, now);
        // Of calls that look alike, the one that waits is the least likely to have ended.
        let activity = match self.best_match(sender, tool) {
            Some(index) => {
                let call = self.open.remove(index);
                if call.wait.is_some() {
                    return None;
                }
                call.activity
            }
            None => {
                if let Some(id) = &tool.call_id
                    && self.early_ends.len() < MOST_EARLY_ENDS
                {
                    self.early_ends.push((id.clone(), now));
                }
                self.count_read(tool.activity)
            }
        };
        activity.is_busy().then_some(activity)
    }

    /// Returns false for a question that already stands.
    pub fn ask(&mut self, sender: Option<&str>, question: Question, tool: Option<&Tool>, now: Timestamp) -> bool {
        let index = match tool {
            Some(tool) => self.best_match(sender, tool),
            None if self.open.iter().any(|call| call.wait.is_some()) => return false,
            None => self.most_likely_to_ask(sender),
        };
        let wait = Some(Wait { question, since: now });
        match index.map(|index| &mut self.open[index]) {
            Some(call) if call.wait.is_none() => call.wait = wait,
            // A second question about a command that was approved and runs, such as its use of the network.
            Some(Call { wait: Some(standing), .. }) if now.duration_since(standing.since) > SAME_CALL_WINDOW => {
                standing.since = now;
            }
            Some(_) => return false,
            None => self.push(Call { wait, ..Call::new(sender, tool) }),
        }
        true
    }

    /// The sender's oldest question has its answer.
    pub fn answer(&mut self, sender: Option<&str>) {
        let own = self.open.iter().enumerate().filter(|(_, call)| call.subagent.as_deref() == sender);
        let oldest_wait = own.filter_map(|(index, call)| Some((call.wait?.since, index))).min();
        let Some((_, index)) = oldest_wait else { return };
        let call = &mut self.open[index];
        call.wait = None;
        if !call.started {
            self.open.remove(index);
        } else if !call.activity.is_busy() {
            call.activity = Activity::Thinking;
        }
    }

    /// The best match: among equals one that does not wait, then the newest.
    fn best_match(&self, sender: Option<&str>, tool: &Tool) -> Option<usize> {
        let rank =
            |(index, call): (usize, &Call)| Some((call.match_quality(sender, tool)?, call.wait.is_none(), index));
        self.open.iter().enumerate().filter_map(rank).max().map(|(.., index)| index)
    }

    /// The newest call, passing over those that only look, as they seldom need approval.
    fn most_likely_to_ask(&self, sender: Option<&str>) -> Option<usize> {
        let own = self.open.iter().enumerate().filter(|(_, call)| call.subagent.as_deref() == sender);
        let only_looks =
            |call: &Call| matches!(call.activity, Activity::Reading | Activity::Cramming | Activity::Searching);
        own.max_by_key(|(index, call)| (!only_looks(call), *index)).map(|(index, _)| index)
    }

    /// Any tool's event shows that a question which concerned no tool is behind us.
    fn drop_outdated(&mut self, sender: Option<&str>, now: Timestamp) {
        self.open.retain(|call| call.fingerprint.is_some() || call.subagent.as_deref() != sender);
        self.early_ends.retain(|(_, at)| now.duration_since(*at) < SAME_CALL_WINDOW);
    }

    fn count_read(&mut self, activity: Activity) -> Activity {
        self.reads_in_a_row = if activity == Activity::Reading { self.reads_in_a_row.saturating_add(1) } else { 0 };
        if self.reads_in_a_row > READS_BEFORE_CRAMMING { Activity::Cramming } else { activity }
    }

    fn push(&mut self, call: Call) {
        if self.open.len() >= MOST_OPEN {
            self.open.remove(self.open.iter().position(|call| call.wait.is_none()).unwrap_or(0));
        }
        self.open.push(call);
    }
}
