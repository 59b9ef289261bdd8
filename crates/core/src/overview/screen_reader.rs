//! The words for a screen reader, which are also those of the tray icon's tooltip.

use super::{Overview, ShownSession};
use crate::activity::Activity;
use crate::text::shortened;

impl Overview<'_> {
    /// What the pet shows, who is blocked or needs you, what was missed, and the gauges that warn.
    pub fn spoken_state(&self) -> String {
        let mut parts = vec![spoken(self.situation.activity)];
        if let Some((gate, _)) = self.gate_label() {
            parts.push(format!("gate {gate}"));
        }
        if self.situation.ghost {
            parts.push("a ghost".to_owned());
        }
        parts.extend(needs_you_sentence(&self.blocked_or_needing_you()));
        parts.extend(self.missed_summary().map(|missed| format!("while you were away: {missed}")));
        parts.extend(self.gauge_warnings().iter().map(|warning| format!("{} {}", warning.name, warning.detail())));
        parts.join("; ")
    }
}

/// Names the first of these sessions, and counts the others.
pub fn needs_you_sentence(sessions: &[ShownSession]) -> Option<String> {
    let (first, others) = sessions.split_first()?;
    let mut sentence = first.subject().to_owned();
    // A number with no name tells a listener nothing.
    if first.has_name() {
        sentence += &format!(" in {}", first.label_or("", 40));
    }
    if let Some(host) = first.host {
        sentence += &format!(" on {}", shortened(host, 40));
    }
    if first.is_still_blocked() {
        sentence += " still";
    }
    sentence += &format!(" needs you: {}", spoken(first.view.activity));
    if !others.is_empty() {
        sentence += &format!(" (and {} more)", others.len());
    }
    Some(sentence)
}

fn spoken(activity: Activity) -> String {
    match activity {
        Activity::Standby => "finished".to_owned(),
        Activity::Errored => "failed".to_owned(),
        Activity::GitOps => "using git".to_owned(),
        Activity::WebSearch => "searching the web".to_owned(),
        other => other.name().replace('_', " "),
    }
}
