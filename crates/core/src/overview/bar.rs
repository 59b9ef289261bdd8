//! The words of a status bar. They hold no ages, so that they change only when the state does.

use super::{LimitRow, Overview, SessionState, ShownSession};
use crate::activity::Activity;

const LONGEST_NAME: usize = 24;
const MOST_TOOLTIP_ROWS: usize = 20;

/// What a part of the bar is about, by which a bar colours it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tone {
    Waiting,
    Failed,
    Done,
    Working,
    Lost,
    /// How full a context is, or how much of a limit is used.
    Gauge,
    /// A gauge that is near its end.
    Warning,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct BarPart {
    pub tone: Tone,
    pub text: String,
}

impl Overview<'_> {
    /// Who is blocked or needs you, how many work, which links are lost, and the gauges. Empty with nothing to say.
    pub fn bar_parts(&self) -> Vec<BarPart> {
        let mut parts = Vec::new();
        if let Some((first, others)) = self.blocked_or_needing_you().split_first() {
            let mut part = first.bar_part();
            if !others.is_empty() {
                part.text += &format!(" (+{})", others.len());
            }
            parts.push(part);
        }
        let working = self.sessions.iter().filter(|session| session.state() == SessionState::Working).count();
        if working > 0 {
            parts.push(BarPart { tone: Tone::Working, text: format!("{working} working") });
        }
        let lost = match self.lost_links()[..] {
            [] => None,
            [None] => Some("link lost".to_owned()),
            [Some(name)] => Some(format!("{name}: link lost")),
            ref several => Some(format!("{} links lost", several.len())),
        };
        parts.extend(lost.map(|text| BarPart { tone: Tone::Lost, text }));
        parts.extend(self.gauge_bar_parts());
        parts
    }

    /// One row a session, with those that are blocked or need you first; then one a limit.
    pub fn bar_tooltip(&self) -> Vec<String> {
        let others = self.sessions.iter().copied().filter(|session| !session.view.is_blocked_or_needs_you());
        let in_order = self.blocked_or_needing_you().into_iter().chain(others);
        let row = |session: ShownSession| {
            let context = session.context_gauge().map(|gauge| format!(", context {}", gauge.text));
            session.bar_part().text + &context.unwrap_or_default()
        };
        let mut rows: Vec<_> = in_order.take(MOST_TOOLTIP_ROWS).map(row).collect();
        if self.sessions.len() > MOST_TOOLTIP_ROWS {
            rows.push(format!("and {} more", self.sessions.len() - MOST_TOOLTIP_ROWS));
        }
        rows.extend(self.limit_rows().iter().map(LimitRow::sentence));
        rows
    }
}

impl ShownSession<'_> {
    fn bar_part(&self) -> BarPart {
        let (tone, status) = match self.view.activity {
            _ if self.link_lost => (Tone::Lost, "is out of reach"),
            Activity::WaitingForInput => (Tone::Waiting, "waits"),
            Activity::Errored if self.view.alert.is_some() => (Tone::Failed, "failed"),
            Activity::Standby => (Tone::Done, "is done"),
            Activity::Idle => (Tone::Done, "is idle"),
            _ if self.view.quiet => (Tone::Working, "is quiet"),
            _ => (Tone::Working, "is working"),
        };
        BarPart { tone, text: format!("{} {}", self.short_name(), self.limit_words().as_deref().unwrap_or(status)) }
    }

    /// Its label and host. One with no name goes by its origin.
    pub(super) fn short_name(&self) -> String {
        self.label_or(self.key.origin(), LONGEST_NAME) + &self.at_host()
    }

    pub(super) fn at_host(&self) -> String {
        self.host.map(|host| format!("@{host}")).unwrap_or_default()
    }
}
