//! The sessions' alerts, and their words in a notification and on a phone.

use jiff::Timestamp;

use super::words::length_of_time;
use super::{Overview, SessionState, ShownSession};
use crate::alert::{Alert, AlertKind};
use crate::event::Question;
use crate::session::{SessionKey, Source};
use crate::text::shortened;

/// Of a burst, besides the first.
const MOST_NAMED: usize = 3;
/// In letters.
const LONGEST_NAME: usize = 60;

impl Overview<'_> {
    /// One for each session that needs you.
    pub fn alerts(&self) -> Vec<Alert> {
        self.needing_you().iter().filter_map(alert_of).collect()
    }
}

fn alert_of(session: &ShownSession) -> Option<Alert> {
    let kind = match session.state() {
        SessionState::Waiting => AlertKind::Asked,
        SessionState::Failed => AlertKind::Failed,
        SessionState::Done => AlertKind::Finished,
        _ => return None,
    };
    Some(Alert {
        key: session.key.clone(),
        kind,
        since: session.view.alert?,
        question: session.view.question,
        turn_started_at: session.view.turn_started_at,
        // The system keeps its notifications.
        label: Some(session.without_generated_title().label_or(subject(session.key), LONGEST_NAME)),
        project: session.project().map(str::to_owned),
        host: session.host.map(str::to_owned),
        unlisted_at: session.view.unlisted_at_if_ended(session.key.source()),
    })
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct NotificationText {
    pub summary: String,
    pub body: String,
}

impl NotificationText {
    pub fn of_trial() -> Self {
        Self { summary: "A trial alert".to_owned(), body: "Codogotchi can reach you here.".to_owned() }
    }

    /// As [`Self::for_desktop`], but it calls each session by its project, and never by a title.
    pub fn for_phone(alerts: &[Alert], now: Timestamp) -> Option<Self> {
        let unlabelled: Vec<_> = alerts.iter().map(|alert| Alert { label: None, ..alert.clone() }).collect();
        Self::for_desktop(&unlabelled, now)
    }

    /// Describes the first of these alerts, and names or counts the others.
    pub fn for_desktop(alerts: &[Alert], now: Timestamp) -> Option<Self> {
        let (first, others) = alerts.split_first()?;
        if others.is_empty() {
            return Some(Self { summary: headline(first), body: sentence(first, now) });
        }
        let is_one_kind = others.iter().all(|other| other.kind == first.kind);
        let verb = if is_one_kind && first.kind != AlertKind::Asked { first.kind.name() } else { "need you" };
        let mut named: Vec<_> = others.iter().take(MOST_NAMED).map(headline).collect();
        named.extend((others.len() > MOST_NAMED).then(|| format!("and {} more", others.len() - MOST_NAMED)));
        Some(Self {
            summary: format!("{} and {} more {verb}", name(first), others.len()),
            body: format!("{} Also: {}.", sentence(first, now), named.join(", ")),
        })
    }
}

fn headline(alert: &Alert) -> String {
    let verb = if alert.kind == AlertKind::Asked { "needs you" } else { alert.kind.name() };
    format!("{} {verb}", name(alert))
}

fn name(alert: &Alert) -> String {
    let by_project = || shortened(alert.project.as_deref().unwrap_or(subject(&alert.key)), LONGEST_NAME);
    let name = alert.label.clone().unwrap_or_else(by_project);
    match &alert.host {
        Some(host) => format!("{name} on {host}"),
        None => name,
    }
}

fn subject(key: &SessionKey) -> &'static str {
    match key.source() {
        Source::Agent(agent) => agent.title(),
        Source::Command => "A command",
        Source::Script => "A script",
    }
}

fn sentence(alert: &Alert, now: Timestamp) -> String {
    let subject = subject(&alert.key);
    match (alert.kind, alert.turn_started_at) {
        (AlertKind::Asked, _) => {
            let wanted = if alert.question == Some(Question::Approval) { "an approval" } else { "an answer" };
            format!("{subject} has waited {} for {wanted}.", length_of_time(now.duration_since(alert.since)))
        }
        (kind, Some(start)) => format!("{subject} {kind} after {}.", length_of_time(alert.since.duration_since(start))),
        (kind, None) => format!("{subject} {kind}."),
    }
}
