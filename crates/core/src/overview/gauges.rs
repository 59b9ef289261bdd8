//! The words for how full each context is, and how much of each limit is used.

use jiff::tz::TimeZone;

use super::{BarPart, Overview, SessionState, ShownSession, Tone};
use crate::usage::{AgentLimit, ContextUse, Fullness, Gauges, Limit, SessionGauges, WEEK};

const DAY: u32 = 24 * 60;

/// A figure to draw as a bar.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct GaugeText {
    /// `None` if only an amount is known.
    pub percent: Option<u8>,
    pub text: String,
}

/// One limit in a row of the card or of `status`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct LimitRow {
    /// The agent and its host.
    pub name: String,
    pub window: String,
    pub gauge: GaugeText,
    pub resets: String,
}

/// A gauge that is near its end.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct GaugeWarning {
    /// The agent or the session.
    pub name: String,
    pub gauge: String,
    pub percent: u8,
}

impl GaugeWarning {
    /// What follows the name.
    pub fn detail(&self) -> String {
        format!("{} {}%", self.gauge, self.percent)
    }
}

impl<'a> Overview<'a> {
    pub fn with_gauges(mut self, gauges: &'a Gauges) -> Self {
        for session in self.sessions.iter_mut().filter(|session| !session.link_lost) {
            session.gauges = gauges.sessions.get(session.key).map(|own| (own, gauges.zone.as_ref()));
        }
        self.gauges = Some(gauges);
        self
    }

    /// By agent, the shortest window first.
    pub fn limit_rows(&self) -> Vec<LimitRow> {
        let row = |each: &AgentLimit| LimitRow {
            name: self.limit_owner(each),
            window: window_name(each.limit.window_minutes),
            gauge: percentage(each.limit.used_percent),
            resets: reset_time(each.limit, self.gauges.and_then(|gauges| gauges.zone.as_ref())),
        };
        self.limits().iter().map(row).collect()
    }

    /// The limits first, and then the fullest contexts.
    pub fn gauge_warnings(&self) -> Vec<GaugeWarning> {
        let of_limit = |each: &AgentLimit| GaugeWarning {
            name: self.limit_owner(each),
            gauge: format!("{} limit", window_name(each.limit.window_minutes)),
            percent: each.limit.used_percent,
        };
        let of_context = |(session, percent): (ShownSession, u8)| GaugeWarning {
            name: session.short_name(),
            gauge: "context".to_owned(),
            percent,
        };
        let all = self.limits().iter().map(of_limit).chain(self.contexts().into_iter().map(of_context));
        all.filter(|warning| Fullness::of(warning.percent) > Fullness::Roomy).collect()
    }

    /// The fullest context, if it warns or its session is in a turn; then each agent's limits.
    pub(super) fn gauge_bar_parts(&self) -> Vec<BarPart> {
        let tone = |percent| if Fullness::of(percent) > Fullness::Roomy { Tone::Warning } else { Tone::Gauge };
        let matters = |(session, percent): &(ShownSession, u8)| {
            tone(*percent) == Tone::Warning || matches!(session.state(), SessionState::Working | SessionState::Waiting)
        };
        let of_context = |(session, percent): (ShownSession, u8)| BarPart {
            tone: tone(percent),
            text: format!("{} context {percent}%", session.short_name()),
        };
        let of_limits = |limits: &[AgentLimit]| {
            let words =
                |each: &AgentLimit| format!("{} {}%", window_name(each.limit.window_minutes), each.limit.used_percent);
            let (fullest, figures) =
                (limits.iter().map(|each| each.limit.used_percent).max(), limits.iter().map(words));
            let text = format!("{} {}", self.limit_owner(&limits[0]), figures.collect::<Vec<_>>().join(", "));
            BarPart { tone: tone(fullest.unwrap_or(0)), text }
        };
        let by_owner = self.limits().chunk_by(|one, other| (one.agent, &one.host) == (other.agent, &other.host));
        self.contexts().into_iter().find(matters).map(of_context).into_iter().chain(by_owner.map(of_limits)).collect()
    }

    fn limits(&self) -> &'a [AgentLimit] {
        self.gauges.map_or(&[], |gauges| &gauges.limits)
    }

    /// The fullest first. A session that never calls the user does not warn either.
    fn contexts(&self) -> Vec<(ShownSession<'a>, u8)> {
        let attended = self.sessions.iter().filter(|session| session.remark.is_none());
        let mut contexts: Vec<_> = attended.filter_map(|it| Some((*it, it.gauges?.0.context.percent()?))).collect();
        contexts.sort_by_key(|(session, percent)| (std::cmp::Reverse(*percent), session.key));
        contexts
    }

    fn limit_owner(&self, limit: &AgentLimit) -> String {
        match &limit.host {
            Some(_) if self.presenting => format!("{}@link", limit.agent.title()),
            Some(host) => format!("{}@{host}", limit.agent.title()),
            None => limit.agent.title().to_owned(),
        }
    }
}

impl LimitRow {
    pub fn sentence(&self) -> String {
        format!("{} {} limit: {} used, resets {}", self.name, self.window, self.gauge.text, self.resets)
    }
}

impl ShownSession<'_> {
    pub fn context_gauge(&self) -> Option<GaugeText> {
        let context: ContextUse = self.gauges?.0.context;
        let amount = GaugeText { percent: None, text: token_amount(context.used?) };
        Some(context.percent().map_or(amount, percentage))
    }

    /// For a session that a limit has stopped.
    pub(super) fn limit_words(&self) -> Option<String> {
        match self.gauges? {
            (SessionGauges { stopped_by: None, .. }, _) => None,
            (SessionGauges { can_go_on: true, .. }, _) => Some("can go on now".to_owned()),
            (SessionGauges { stopped_by: Some(limit), .. }, zone) => {
                let at = if limit.window_minutes < DAY { "at " } else { "" };
                Some(format!("can go on {at}{}", reset_time(*limit, zone)))
            }
        }
    }

    /// What follows its status in `status` and in a bar's tooltip.
    pub(super) fn gauge_remarks(&self) -> Vec<String> {
        let context = self.context_gauge().map(|gauge| format!("context {}", gauge.text));
        self.limit_words().into_iter().chain(context).collect()
    }
}

fn percentage(percent: u8) -> GaugeText {
    GaugeText { percent: Some(percent), text: format!("{percent}%") }
}

/// "950", "50k", "1.2M", "3.4B".
pub fn token_amount(tokens: u64) -> String {
    match tokens {
        ..1000 => tokens.to_string(),
        1000..1_000_000 => format!("{}k", tokens / 1000),
        1_000_000..1_000_000_000 => format!("{:.1}M", (tokens / 100_000) as f64 / 10.0),
        _ => format!("{:.1}B", (tokens / 100_000_000) as f64 / 10.0),
    }
}

fn window_name(minutes: u32) -> String {
    match minutes {
        WEEK => "week".to_owned(),
        _ if minutes.is_multiple_of(DAY) => format!("{} d", minutes / DAY),
        _ if minutes.is_multiple_of(60) => format!("{} h", minutes / 60),
        _ => format!("{minutes} min"),
    }
}

/// A long window needs the day too.
fn reset_time(limit: Limit, zone: Option<&TimeZone>) -> String {
    let format = match limit.window_minutes {
        ..DAY => "%R",
        DAY..=WEEK => "%a %R",
        _ => "%-d %b",
    };
    zone.cloned().unwrap_or(TimeZone::UTC).to_datetime(limit.resets_at).strftime(format).to_string()
}
