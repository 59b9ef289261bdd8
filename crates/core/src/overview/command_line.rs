//! The words of `status`, `watch` and `link list`.

use jiff::Timestamp;

use super::words::{counted, length_of_time, short_id};
use super::{Overview, ShownLink, ShownLinkState, ShownSession};
use crate::activity::Activity;
use crate::event::Question;
use crate::text::shortened;

/// One long name would widen its column in every row.
const LONGEST_PROJECT: usize = 48;
const UNNAMED_HOST: &str = "another machine";

impl Overview<'_> {
    /// The parts of `watch`'s line that are about work. They hold no ages, so that they change only with the state.
    pub fn watch_parts(&self) -> Vec<String> {
        let mut parts = vec![activity_in_words(self.situation.activity).to_owned()];
        if let Some((gate, ticket)) = self.gate_label() {
            parts.push(ticket.map_or_else(|| gate.clone(), |ticket| format!("{gate} ({ticket})")));
        }
        if !self.sessions.is_empty() {
            parts.push(counted(self.sessions.len(), "session"));
        }
        if let Some((first, others)) = self.blocked_or_needing_you().split_first() {
            let still = if first.is_still_blocked() { " still" } else { "" };
            let name = match first.has_name() {
                true => first.short_name(),
                false => first.label_or(first.subject(), usize::MAX) + &first.at_host(),
            };
            parts.push(match others.len() {
                0 => format!("{name}{still} needs you"),
                others => format!("{name} and {others} more need you"),
            });
        }
        if self.has_lost_link() {
            let names: Vec<_> = self.lost_links().into_iter().map(|name| name.unwrap_or(UNNAMED_HOST)).collect();
            parts.push(format!("link lost: {}", names.join(", ")));
        }
        parts.extend(self.gauge_warnings().iter().map(|warning| format!("{} {}", warning.name, warning.detail())));
        parts
    }

    pub fn gate_with_ticket(&self) -> Option<String> {
        let gate = self.situation.gate?;
        Some(self.ticket.map_or_else(|| gate.to_string(), |ticket| format!("{gate} ({ticket})")))
    }

    /// One line for each saved link, in the order of their names.
    pub fn link_lines(&self, now: Timestamp) -> Vec<String> {
        let line = |link: &ShownLink| {
            let state = match link.state {
                ShownLinkState::Off => "not running; links run while the pet or `watch` does".to_owned(),
                ShownLinkState::Connecting => "connecting".to_owned(),
                ShownLinkState::Up { sessions } => format!("linked, {}", counted(sessions, "session")),
                ShownLinkState::Lost { reason: None, .. } => "link lost".to_owned(),
                ShownLinkState::Lost { since, reason: Some(reason) } => {
                    format!("link lost {} ago: {reason}", age(since, now))
                }
            };
            format!("{}: {state}", link.name.unwrap_or(UNNAMED_HOST))
        };
        self.links.iter().map(line).collect()
    }
}

impl ShownSession<'_> {
    /// Its origin, id, label, activity and remarks.
    pub fn status_cells(&self, now: Timestamp) -> [String; 5] {
        let view = self.view;
        let mut remarks = Vec::from_iter(self.remark.map(|remark| remark.words().to_owned()));
        if view.needs_you {
            remarks.push("needs you".to_owned());
        } else if view.is_blocked() {
            remarks.push("still blocked".to_owned());
        }
        match view.question {
            Some(Question::Answer) => remarks.push("an answer".to_owned()),
            Some(Question::Approval) => remarks.push("an approval".to_owned()),
            None => {}
        }
        if let Some(since) = view.alert.or(view.turn_started_at.filter(|_| view.activity.is_busy())) {
            remarks.push(age(since, now));
        }
        if view.quiet {
            remarks.push(format!("quiet for {}", age(view.updated_at, now)));
        }
        if view.subagents > 0 {
            remarks.push(counted(view.subagents, "subagent"));
        }
        remarks.extend(self.gauge_remarks());
        [
            shortened(self.key.origin(), LONGEST_PROJECT),
            short_id(self.key),
            self.label_or("-", LONGEST_PROJECT) + &self.at_host(),
            if self.link_lost { "link lost".to_owned() } else { view.activity.to_string() },
            remarks.join(", "),
        ]
    }
}

fn activity_in_words(activity: Activity) -> &'static str {
    match activity {
        Activity::WaitingForInput => "waiting for you",
        Activity::Standby => "done",
        Activity::Errored => "something failed",
        Activity::Cramming => "reading a lot",
        Activity::WebSearch => "searching the web",
        Activity::GitOps => "using git",
        other => other.name(),
    }
}

fn age(since: Timestamp, now: Timestamp) -> String {
    length_of_time(now.duration_since(since))
}
