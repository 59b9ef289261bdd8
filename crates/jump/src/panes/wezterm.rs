//! WezTerm, through `wezterm cli`.

use std::path::Path;

use codogotchi_core::session::Terminal;
use serde_json::Value;

use crate::tools::Tools;

/// Makes the pane the active one of its window, which stays where it is.
pub fn show(terminal: &Terminal, tools: &dyn Tools) -> Option<()> {
    cli(terminal, tools, &["activate-pane", &format!("--pane-id={}", pane(terminal)?)]).map(drop)
}

/// A window's title holds that of its active pane.
pub fn title(terminal: &Terminal, tools: &dyn Tools) -> Option<String> {
    let pane = pane(terminal)?;
    let panes = list(terminal, tools, "list")?;
    Some(panes.iter().find(|listed| listed["pane_id"] == pane)?["title"].as_str()?.to_owned())
}

/// Whether it is the pane that WezTerm would give the keyboard, if WezTerm answers.
pub fn is_active(terminal: &Terminal, tools: &dyn Tools) -> Option<bool> {
    let pane = pane(terminal)?;
    Some(list(terminal, tools, "list-clients")?.iter().any(|client| client["focused_pane_id"] == pane))
}

fn pane(terminal: &Terminal) -> Option<u64> {
    terminal.wezterm_pane.as_ref()?.parse().ok()
}

fn list(terminal: &Terminal, tools: &dyn Tools, command: &str) -> Option<Vec<Value>> {
    serde_json::from_str(&cli(terminal, tools, &[command, "--format=json"])?).ok()
}

fn cli(terminal: &Terminal, tools: &dyn Tools, command: &[&str]) -> Option<String> {
    let socket = terminal.wezterm_socket.as_deref().filter(|socket| Path::new(socket).has_root())?;
    tools.run_with(&[("WEZTERM_UNIX_SOCKET", socket)], "wezterm", &[&["cli", "--no-auto-start"], command].concat())
}
