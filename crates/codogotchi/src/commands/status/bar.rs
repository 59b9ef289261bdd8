//! The status in the markup of a bar. Its words come from `core::overview`.

use std::time::Duration;

use codogotchi_core::overview::{BarPart, Overview, Tone};
use codogotchi_files::{left_to_right, plain_text};
use serde_json::json;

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

impl Bar {
    /// How long after printing a line to print it once more. tmux redraws for only one line in each second of the
    /// clock, and would leave a later one unshown until its next `status-interval`.
    pub fn repeat_after(self) -> Option<Duration> {
        matches!(self, Self::Tmux).then_some(Duration::from_millis(1100))
    }

    pub fn line(self, overview: &Overview) -> String {
        let parts = overview.bar_parts();
        let joined = |mark_up: fn(Tone, &str) -> String| {
            let texts: Vec<_> = parts.iter().map(|BarPart { tone, text }| mark_up(*tone, &plain_text(text))).collect();
            texts.join(SEPARATOR)
        };
        match self {
            Self::Plain => joined(|_, text| text.to_owned()),
            Self::Tmux => joined(|tone, text| format!("#[{}]{}#[default]", tmux_style(tone), text.replace('#', "##"))),
            Self::Waybar => {
                let classes: Vec<_> = parts.iter().map(|part| waybar_class(part.tone)).collect();
                let tooltip: Vec<_> =
                    overview.bar_tooltip().iter().map(|row| left_to_right(pango(&plain_text(row)))).collect();
                let line = json!({
                    "text": left_to_right(joined(|_, text| pango(text))),
                    "alt": classes.iter().find(|class| !["gauge", "warning"].contains(class)).unwrap_or(&"idle"),
                    "class": classes,
                    "tooltip": tooltip.join("\n"),
                });
                line.to_string()
            }
        }
    }
}

fn tmux_style(tone: Tone) -> &'static str {
    match tone {
        Tone::Waiting => "fg=black,bg=yellow",
        Tone::Failed => "fg=brightwhite,bg=red",
        Tone::Done => "bold",
        Tone::Working | Tone::Gauge => "default",
        Tone::Lost => "italics",
        Tone::Warning => "reverse",
    }
}

fn waybar_class(tone: Tone) -> &'static str {
    match tone {
        Tone::Waiting => "waiting",
        Tone::Failed => "failed",
        Tone::Done => "done",
        Tone::Working => "working",
        Tone::Lost => "lost",
        Tone::Gauge => "gauge",
        Tone::Warning => "warning",
    }
}

/// Waybar reads its text as Pango markup.
fn pango(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
