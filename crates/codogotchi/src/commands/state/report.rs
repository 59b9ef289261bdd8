//! The status as JSON, as one line and in full.

use codogotchi_core::activity::Activity;
use codogotchi_core::event::Question;
use codogotchi_core::health::{FULL_HALF_HEARTS, Vitals};
use codogotchi_core::rows::{Choice, Rule, Tier};
use codogotchi_core::situation::Mood;
use codogotchi_engine::{LinkState, LinkStatus, SessionStatus, Snapshot};
use codogotchi_files::plain_text;
use jiff::Timestamp;
use jiff::tz::TimeZone;
use serde_json::{Value, json};

use super::bar;

const SHORT_ID: usize = 12;

pub struct Report {
    pub running: bool,
    /// Text then names no project, host or ticket. JSON, which is for programs, still does.
    pub presenting: bool,
    pub pet: String,
    pub mood: Mood,
    pub choice: Choice,
    pub snapshot: Snapshot,
}

impl Report {
    pub fn json(&self) -> Value {
        let Snapshot { situation, gate, health, sessions, .. } = &self.snapshot;
        let Choice { rule, row, pale } = self.choice;
        json!({
            "running": self.running,
            "presenting": self.presenting,
            "pet": self.pet,
            "activity": situation.activity,
            "gate": situation.gate,
            "ticket": gate.as_ref().and_then(|gate| gate.ticket.as_ref()),
            "animation": { "rule": rule, "tier": row.tier, "row": row.index, "name": self.row_name(), "pale": pale },
            "health": {
                "half_hearts": health.half_hearts,
                "active_minutes": health.active_minutes,
                "minutes_needed": health.minutes_needed,
                "enabled": health.enabled,
                "paused": health.paused_until.is_some(),
                "paused_until": time(health.paused_until.filter(|&until| until < Timestamp::MAX)),
            },
            "sessions": sessions.iter().map(session_json).collect::<Value>(),
            "links": self.snapshot.links.iter().map(link_json).collect::<Value>(),
        })
    }

    /// It holds no ages, so that it changes only when the state does.
    pub fn line(&self) -> String {
        let Snapshot { situation, health, sessions, .. } = &self.snapshot;
        let needy = sessions.calling();
        let calling = needy.first().map(|first| {
            let name = bar::name(first, self.presenting);
            match needy.len() - 1 {
                0 => format!("{name} needs you"),
                others => format!("{name} and {others} more need you"),
            }
        });
        let lost: Vec<_> = self.snapshot.lost_links().map(|name| self.host(name)).collect();
        let parts = [
            Some(situation.activity.to_string()),
            self.gate().map(|gate| format!("gate {gate}")),
            (!sessions.is_empty()).then(|| counted(sessions.len(), "session")),
            calling,
            (!lost.is_empty()).then(|| format!("link lost: {}", lost.join(", "))),
            health.enabled.then(|| format!("health {}/{FULL_HALF_HEARTS}", health.half_hearts)),
            Some(format!("{} row {}", self.choice.row.tier, self.choice.row.index)),
            (!self.running).then(|| "no window".to_owned()),
        ];
        plain_text(&parts.into_iter().flatten().collect::<Vec<_>>().join(" | "))
    }

    pub fn in_full(&self, now: Timestamp) -> String {
        let Snapshot { situation, sessions, .. } = &self.snapshot;
        let row = self.choice.row;
        let mut lines = vec![
            format!("Pet:       {}, {}", self.pet, if self.running { "running" } else { "not running" }),
            format!("Activity:  {}", situation.activity),
            format!("Animation: {} row {} ({}), because {}", row.tier, row.index, self.row_name(), self.reason()),
        ];
        lines.extend(self.gate().map(|gate| format!("Gate:      {gate}")));
        lines.push(format!("Health:    {}", health(&self.snapshot.health)));
        lines.extend(self.snapshot.links.iter().map(|link| match &link.state {
            // The reason often names the host.
            LinkState::Lost { .. } if self.presenting => format!("Link:      {}: link lost", self.host(&link.name)),
            _ => format!("Link:      {}: {}", self.host(&link.name), link_state(link, &self.snapshot, now)),
        }));
        lines.push(format!(
            "Sessions:  {}",
            if sessions.is_empty() { "none".to_owned() } else { sessions.len().to_string() }
        ));
        let rows: Vec<_> = sessions.iter().map(|session| session_cells(session, self.presenting, now)).collect();
        let width = |column: usize| rows.iter().map(|cells| cells[column].chars().count()).max().unwrap_or(0);
        let widths = [0, 1, 2, 3, 4].map(width);
        lines.extend(rows.iter().map(|cells| {
            cells.iter().zip(widths).fold(String::new(), |line, (cell, width)| format!("{line}  {cell:width$}"))
        }));
        lines.iter().map(|line| plain_text(line.trim_end())).collect::<Vec<_>>().join("\n")
    }

    fn host<'a>(&self, name: &'a str) -> &'a str {
        if self.presenting { "another machine" } else { name }
    }

    fn gate(&self) -> Option<String> {
        let notice = self.snapshot.gate.as_ref()?;
        Some(
            notice
                .ticket
                .as_ref()
                .filter(|_| !self.presenting)
                .map_or_else(|| notice.gate.to_string(), |ticket| format!("{} ({ticket})", notice.gate)),
        )
    }

    fn row_name(&self) -> &'static str {
        match (self.choice.row, self.snapshot.situation.gate) {
            (row, Some(gate)) if row.tier == Tier::Soa => gate.name(),
            (row, _) => row.tier.row_names().get(usize::from(row.index)).copied().unwrap_or_default(),
        }
    }

    fn reason(&self) -> String {
        let Snapshot { situation, sessions, .. } = &self.snapshot;
        let cause = match (self.choice.rule, sessions.first()) {
            (Rule::Gate, _) => return "a gate is announced".to_owned(),
            (Rule::Revive, _) => "health has just risen".to_owned(),
            (Rule::Ghost, _) if self.choice.pale => "health is 0 (drawn pale: this pet has no ghost row)".to_owned(),
            (Rule::Ghost, _) => "health is 0".to_owned(),
            (_, Some(first)) if situation.activity != Activity::Idle => {
                format!("the most urgent session ({}) is {}", first.key.origin(), situation.activity)
            }
            _ if self.mood != Mood::Calm => "nothing has happened for a long time".to_owned(),
            _ => "no session is at work".to_owned(),
        };
        if situation.gate.is_some() { format!("{cause}, and this pet has no row for the gate") } else { cause }
    }
}

pub fn health(vitals: &Vitals) -> String {
    if !vitals.enabled {
        return "off".to_owned();
    }
    let to_go = counted(vitals.minutes_needed.saturating_sub(vitals.active_minutes) as usize, "more active minute");
    let state = match vitals.half_hearts {
        0 => format!("a ghost; back after {to_go}"),
        FULL_HALF_HEARTS => format!("{FULL_HALF_HEARTS} of {FULL_HALF_HEARTS} half hearts"),
        count => format!("{count} of {FULL_HALF_HEARTS} half hearts; the next after {to_go}"),
    };
    match vitals.paused_until {
        None => state,
        Some(until) if until == Timestamp::MAX => format!("{state}; paused"),
        Some(until) => format!("{state}; paused until {}", TimeZone::system().to_datetime(until).strftime("%F %R")),
    }
}

pub fn link_state(link: &LinkStatus, snapshot: &Snapshot, now: Timestamp) -> String {
    let sessions = snapshot.sessions.iter().filter(|session| session.host() == Some(&link.name));
    match &link.state {
        LinkState::Off => "not running; links run while the pet or `watch` does".to_owned(),
        LinkState::Connecting => "connecting".to_owned(),
        LinkState::Up => format!("linked, {}", counted(sessions.count(), "session")),
        LinkState::Lost { since, reason } => format!("link lost {} ago: {reason}", age(*since, now)),
    }
}

fn link_json(link: &LinkStatus) -> Value {
    let (state, since, reason) = match &link.state {
        LinkState::Off => ("off", None, None),
        LinkState::Connecting => ("connecting", None, None),
        LinkState::Up => ("up", None, None),
        LinkState::Lost { since, reason } => ("lost", Some(*since), Some(reason)),
    };
    json!({ "name": link.name, "state": state, "since": time(since), "reason": reason })
}

fn session_json(session: &SessionStatus) -> Value {
    let view = &session.view;
    json!({
        "agent": session.key.origin(),
        "id": session.key.id(),
        "host": session.host(),
        "link_lost": session.link_lost,
        "project": session.project(),
        "activity": view.activity,
        "needs_you": view.needs_you,
        "quiet": view.quiet,
        "waiting_for": view.question,
        "since": time(view.alert),
        "turn_started_at": time(view.turn_started_at),
        "subagents": view.subagents,
        "project_folder": session.project_folder,
    })
}

fn session_cells(session: &SessionStatus, presenting: bool, now: Timestamp) -> [String; 5] {
    let view = &session.view;
    let notes = [
        view.needs_you.then(|| "needs you".to_owned()),
        view.question.map(|question| if question == Question::Answer { "an answer" } else { "an approval" }.to_owned()),
        view.alert.or(view.turn_started_at.filter(|_| view.activity.is_busy())).map(|since| age(since, now)),
        view.quiet.then(|| format!("quiet for {}", age(view.updated_at, now))),
        (view.subagents > 0).then(|| counted(view.subagents, "subagent")),
    ];
    let host = session.host().filter(|_| !presenting).map(|host| format!("@{host}")).unwrap_or_default();
    [
        session.key.origin().to_owned(),
        format!("{:.SHORT_ID$}", session.key.id()),
        session.project().filter(|_| !presenting).unwrap_or("-").to_owned() + &host,
        if session.link_lost { "link lost".to_owned() } else { view.activity.to_string() },
        notes.into_iter().flatten().collect::<Vec<_>>().join(", "),
    ]
}

fn time(moment: Option<Timestamp>) -> Option<String> {
    moment.map(|moment| format!("{moment:.0}"))
}

fn age(since: Timestamp, now: Timestamp) -> String {
    match now.duration_since(since).as_secs().max(0) {
        seconds @ ..60 => format!("{seconds} s"),
        seconds @ ..3600 => format!("{} min", seconds / 60),
        seconds => format!("{} h {} min", seconds / 3600, seconds / 60 % 60),
    }
}

pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
