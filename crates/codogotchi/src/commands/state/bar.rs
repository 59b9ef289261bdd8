//! The status in a few words, for a bar.

use codogotchi_core::activity::Activity;
use codogotchi_engine::{SessionStatus, Snapshot};
use codogotchi_files::plain_text;
use serde_json::json;

const LONGEST_NAME: usize = 24;
const MOST_TOOLTIP_ROWS: usize = 20;
const SEPARATOR: &str = " · ";

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Bar {
    /// The words alone
    Plain,
    /// With colours, for `#(...)` in a status line
    Tmux,
    /// JSON for a custom module
    Waybar,
}

#[derive(Clone, Copy)]
struct Tone {
    class: &'static str,
    tmux_style: &'static str,
}

const WAITING: Tone = Tone { class: "waiting", tmux_style: "fg=black,bg=yellow" };
const FAILED: Tone = Tone { class: "failed", tmux_style: "fg=brightwhite,bg=red" };
const DONE: Tone = Tone { class: "done", tmux_style: "bold" };
const WORKING: Tone = Tone { class: "working", tmux_style: "default" };
const LOST: Tone = Tone { class: "lost", tmux_style: "italics" };

impl Bar {
    /// It holds no ages, so that it changes only when the state does. With nothing to say it has no words.
    pub fn line(self, snapshot: &Snapshot, presenting: bool) -> String {
        let parts = parts(snapshot, presenting);
        let text = |show: fn(&(Tone, String)) -> String| parts.iter().map(show).collect::<Vec<_>>().join(SEPARATOR);
        match self {
            Self::Plain => text(|(_, words)| words.clone()),
            Self::Tmux => text(|(tone, words)| format!("#[{}]{}#[default]", tone.tmux_style, words.replace('#', "##"))),
            Self::Waybar => {
                let classes: Vec<_> = parts.iter().map(|(tone, _)| tone.class).collect();
                let line = json!({
                    "text": text(|(_, words)| markup(words)),
                    "alt": classes.first().unwrap_or(&"idle"),
                    "class": classes,
                    "tooltip": markup(&tooltip(snapshot, presenting)),
                });
                line.to_string()
            }
        }
    }
}

fn parts(snapshot: &Snapshot, presenting: bool) -> Vec<(Tone, String)> {
    let calling = snapshot.sessions.calling();
    let first = calling.first().map(|session| {
        let (tone, words) = standing(session);
        let others = if calling.len() > 1 { format!(" (+{})", calling.len() - 1) } else { String::new() };
        (tone, format!("{} {words}{others}", name(session, presenting)))
    });
    let working = snapshot.sessions.iter().filter(|it| it.view.activity.is_busy() && !it.view.quiet).count();
    let lost = match snapshot.lost_links().collect::<Vec<_>>()[..] {
        [] => None,
        [_] if presenting => Some("link lost".to_owned()),
        [only] => Some(format!("{only}: link lost")),
        ref several => Some(format!("{} links lost", several.len())),
    };
    let working = (working > 0).then(|| (WORKING, format!("{working} working")));
    [first, working, lost.map(|words| (LOST, words))].into_iter().flatten().collect()
}

fn standing(session: &SessionStatus) -> (Tone, &'static str) {
    let view = &session.view;
    match view.activity {
        _ if session.link_lost => (LOST, "is out of reach"),
        Activity::WaitingForInput => (WAITING, "waits"),
        Activity::Errored if view.alert.is_some() => (FAILED, "failed"),
        Activity::Standby => (DONE, "is done"),
        Activity::Idle => (DONE, "is idle"),
        _ if view.quiet => (WORKING, "is quiet"),
        _ => (WORKING, "is working"),
    }
}

fn tooltip(snapshot: &Snapshot, presenting: bool) -> String {
    let sessions = &snapshot.sessions;
    let in_order = sessions.calling().into_iter().chain(sessions.iter().filter(|session| !session.view.needs_you));
    let row = |session| format!("{} {}", name(session, presenting), standing(session).1);
    let rest = sessions.len().checked_sub(MOST_TOOLTIP_ROWS).filter(|&rest| rest > 0);
    let rows = in_order.take(MOST_TOOLTIP_ROWS).map(row).chain(rest.map(|rest| format!("and {rest} more")));
    rows.collect::<Vec<_>>().join("\n")
}

/// Its project and host, or when presenting only its agent.
pub fn name(session: &SessionStatus, presenting: bool) -> String {
    let name = session.project().filter(|_| !presenting).unwrap_or(session.key.origin());
    let cut = if name.chars().count() > LONGEST_NAME { "…" } else { "" };
    let host = session.host().filter(|_| !presenting).map(|host| format!("@{host}")).unwrap_or_default();
    plain_text(&format!("{name:.LONGEST_NAME$}{cut}{host}"))
}

/// Waybar reads its text as Pango markup.
fn markup(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
