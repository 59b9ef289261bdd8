//! The status as JSON, as one line and in full.

use codogotchi::advice;
use codogotchi_core::activity::Activity;
use codogotchi_core::alert::DoNotDisturb;
use codogotchi_core::health::{FULL_HALF_HEARTS, Vitals};
use codogotchi_core::overview::{Remark, ShownSession, counted};
use codogotchi_core::rows::{self, Choice, Rule, Tier};
use codogotchi_core::situation::Mood;
use codogotchi_engine::{EngineState, LinkState, LinkStatus, SessionStatus, Sessions, Snapshot};
use codogotchi_files::plain_text;
use jiff::Timestamp;
use jiff::tz::TimeZone;
use serde_json::{Value, json};

use super::gauges::{level_line, limits_json, with_gauges};
use super::shown_pet::ShownPet;
use crate::commands::alert::do_not_disturb_state;
use crate::commands::table;

pub struct StatusReport<'a> {
    state: &'a EngineState,
    running: bool,
    pet: String,
    mood: Mood,
    choice: Choice,
}

impl<'a> StatusReport<'a> {
    pub fn new(state: &'a EngineState, pet: &ShownPet) -> Self {
        let reported = state.window.as_ref().and_then(|window| window.report.as_ref());
        let mood = reported.map_or(Mood::Calm, |report| report.mood);
        let choice = rows::choose(&state.snapshot.situation, mood, None, pet);
        Self { state, running: state.window.is_some(), pet: pet.id.clone(), mood, choice }
    }

    /// It is for programs, so even while `presenting` it has every name but titles.
    pub fn json(&self) -> Value {
        let Snapshot { situation, gate, health, sessions, .. } = &self.state.snapshot;
        let Choice { rule, row, pale } = self.choice;
        let overview = self.state.overview();
        let session =
            |(session, shown)| with_gauges(session_json(session, shown, sessions), &session.key, &self.state.gauges);
        json!({
            "running": self.running,
            "presenting": self.state.config.presenting,
            "do_not_disturb": match self.state.config.alerts.do_not_disturb.at(Timestamp::now()) {
                DoNotDisturb::Until(end) => json!(end),
                switch => json!(switch == DoNotDisturb::On),
            },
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
                "level": self.state.level.map(|level| level.number),
                "level_fraction": self.state.level.map(|level| level.fraction),
            },
            "sessions": sessions.iter().zip(overview.sessions()).map(session).collect::<Value>(),
            "limits": limits_json(&self.state.gauges),
            "links": self.state.snapshot.links.iter().map(link_json).collect::<Value>(),
        })
    }

    /// It holds no ages, so that it changes only when the state does.
    pub fn line(&self) -> String {
        let health = &self.state.snapshot.health;
        let mut parts = self.state.overview().watch_parts();
        match health.half_hearts {
            _ if !health.enabled => {}
            0 => parts.push("the pet is a ghost".to_owned()),
            half_hearts => parts.push(format!("{} of {} hearts", f32::from(half_hearts) / 2.0, FULL_HALF_HEARTS / 2)),
        }
        if !self.running {
            parts.push("the pet is not running".to_owned());
        }
        plain_text(&parts.join(" | "))
    }

    pub fn in_full(&self, now: Timestamp) -> String {
        let Snapshot { situation, health, sessions, .. } = &self.state.snapshot;
        let (overview, row) = (self.state.overview(), self.choice.row);
        let mut lines = vec![
            format!("Pet:       {}, {}", self.pet, if self.running { "running" } else { "not running" }),
            format!("Activity:  {}", situation.activity),
            format!("Animation: {} row {} ({}), because {}", row.tier, row.index, self.row_name(), self.reason()),
        ];
        lines.extend(overview.gate_with_ticket().map(|gate| format!("Gate:      {gate}")));
        lines.push(format!("Health:    {}", health_line(health)));
        lines.extend(level_line(self.state.level).map(|level| format!("Level:     {level}")));
        lines.extend(overview.limit_rows().iter().map(|limit| format!("Limit:     {}", limit.sentence())));
        if self.state.config.alerts.do_not_disturb.is_on(now) {
            lines.push(format!("Alerts:    \"Do not disturb\" is {}", do_not_disturb_state(&self.state.config)));
        }
        let listing = || advice::command("history");
        lines.extend(
            overview.missed_summary().map(|missed| format!("Missed:    {missed}; to list them: {}", listing())),
        );
        lines.extend(overview.link_lines(now).iter().map(|link| format!("Link:      {link}")));
        let count = if sessions.is_empty() { "none".to_owned() } else { sessions.len().to_string() };
        lines.push(format!("Sessions:  {count}"));
        let rows = overview.sessions().iter().map(|session| session.status_cells(now));
        lines.extend(table::aligned(rows).iter().map(|row| format!("  {row}")));
        lines.iter().map(|line| plain_text(line.trim_end())).collect::<Vec<_>>().join("\n")
    }

    fn row_name(&self) -> &'static str {
        match (self.choice.row, self.state.snapshot.situation.gate) {
            (row, Some(gate)) if row.tier == Tier::Soa => gate.name(),
            (row, _) => row.tier.row_names().get(usize::from(row.index)).copied().unwrap_or_default(),
        }
    }

    fn reason(&self) -> String {
        let Snapshot { situation, sessions, .. } = &self.state.snapshot;
        let cause = match (self.choice.rule, sessions.first()) {
            (Rule::Gate, _) => return "a gate is announced".to_owned(),
            (Rule::Revive, _) => "health has just risen".to_owned(),
            (Rule::Ghost, _) if self.choice.pale => "health is 0 (drawn pale: this pet has no ghost row)".to_owned(),
            (Rule::Ghost, _) => "health is 0".to_owned(),
            (_, Some(first)) if situation.activity != Activity::Idle => {
                format!("the most urgent session ({}) is {}", first.key.origin(), situation.activity)
            }
            _ if self.mood != Mood::Calm && sessions.iter().any(|it| it.view.needs_you && it.view.is_blocked()) => {
                "a session has been left waiting for a long time".to_owned()
            }
            _ if self.mood != Mood::Calm => "nothing has happened for a long time".to_owned(),
            _ => "no session is at work".to_owned(),
        };
        if situation.gate.is_some() { format!("{cause}, and this pet has no row for the gate") } else { cause }
    }
}

pub fn health_line(vitals: &Vitals) -> String {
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

fn link_json(link: &LinkStatus) -> Value {
    let (state, since, reason) = match &link.state {
        LinkState::Off => ("off", None, None),
        LinkState::Connecting => ("connecting", None, None),
        LinkState::Up => ("up", None, None),
        LinkState::Lost { since, reason } => ("lost", Some(*since), Some(reason)),
    };
    json!({ "name": link.name, "state": state, "since": time(since), "reason": reason })
}

fn session_json(session: &SessionStatus, shown: &ShownSession, sessions: &Sessions) -> Value {
    let (view, remark, names) = (&session.view, sessions.remark(session), sessions.names(&session.key));
    json!({
        "agent": session.key.origin(),
        "id": session.key.id(),
        "host": session.host(),
        "link_lost": session.link_lost,
        "label": shown.label(),
        "title": shown.title(),
        "project": session.project(),
        "repository": names.repository(),
        "branch": names.branch(),
        "worktree": names.worktree(),
        "activity": view.activity,
        "needs_you": view.needs_you,
        "blocked": view.is_blocked(),
        "background": remark == Some(Remark::Background),
        "terminal_closed": remark == Some(Remark::TerminalClosed),
        "quiet": view.quiet,
        "waiting_for": view.question,
        "request": names.asked_tool.as_ref().map(|tool| json!({ "tool": tool })),
        "since": time(view.alert),
        "turn_started_at": time(view.turn_started_at),
        "subagents": view.subagents,
        "project_folder": session.project_folder,
    })
}

fn time(moment: Option<Timestamp>) -> Option<String> {
    moment.map(|moment| format!("{moment:.0}"))
}
