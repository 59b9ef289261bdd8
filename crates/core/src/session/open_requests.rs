//! What is known of a session's open requests without their text: the tool, and the call that each holds up.

use jiff::Timestamp;

use super::calls::Call;
use super::{Session, short_hash};
use crate::activity::Activity;

/// In bytes. A longer one is no tool's.
const LONGEST_TOOL_NAME: usize = 128;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct OpenRequest {
    pub tool: Option<String>,
    pub call_id: Option<String>,
    pub since: Timestamp,
    input: Option<u32>,
}

impl OpenRequest {
    /// Whether it concerns the tool with this fingerprint. `None` if it named none.
    pub fn is_about(&self, fingerprint: u64) -> Option<bool> {
        self.input.map(|input| input == short_hash(fingerprint))
    }
}

/// A tool's name at a length that is fit to store.
pub fn bounded_tool_name(name: &str) -> String {
    name[..name.floor_char_boundary(LONGEST_TOOL_NAME)].to_owned()
}

impl Session {
    /// The oldest first.
    pub fn open_requests(&self) -> Vec<OpenRequest> {
        let request = |holder: &Call| {
            let wait = holder.wait?;
            let call = if wait.input.is_some() { Some(holder) } else { self.only_possible_call() };
            Some(OpenRequest {
                tool: call.and_then(|call| call.tool.clone()),
                call_id: call.and_then(|call| call.id.clone()),
                since: wait.since,
                input: wait.input,
            })
        };
        let mut requests: Vec<_> = self.calls.open.iter().filter_map(request).collect();
        requests.sort_by_key(|request| request.since);
        requests
    }

    /// The call that a request which names none must concern. Among several, a guess could show the wrong command.
    fn only_possible_call(&self) -> Option<&Call> {
        let runs_subagent =
            |call: &Call| call.is_of(None) && call.activity == Activity::Thinking && !self.subagents.is_empty();
        let is_free = |call: &Call| call.fingerprint.is_some() && call.wait.is_none_or(|wait| wait.input.is_none());
        let mut calls = self.calls.open.iter().filter(|call| is_free(call) && !runs_subagent(call));
        calls.next().filter(|_| calls.next().is_none())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::event::{EventDetails, EventKind, Question, Tool};
    use crate::session::Source;

    #[test]
    fn a_request_that_names_no_tool_gets_one_only_if_no_other_call_is_open() {
        for (names, expected) in [(&["bash"][..], Some("bash")), (&["bash", "create"], None)] {
            let (mut session, now) = (Session::new(Timestamp::UNIX_EPOCH), Timestamp::UNIX_EPOCH);
            for (&name, fingerprint) in names.iter().zip(1..) {
                let start =
                    EventKind::ToolStarted(Tool { call_id: None, fingerprint, activity: Activity::Implementing });
                let details = EventDetails { tool_name: Some(name.into()), ..EventDetails::default() };
                session.apply_with_details(Source::Script, None, &start, &details, now);
            }
            session.apply(Source::Script, None, &EventKind::Asked(Question::Approval, None), now);
            assert_eq!(session.open_requests()[0].tool.as_deref(), expected);
        }
    }
}
