//! Selects a pane of WezTerm, through `wezterm cli`.

use std::path::Path;

use codogotchi_core::session::Terminal;
use serde_json::Value;

use crate::programs::Programs;

/// Makes the pane the active one of its window, which stays where it is. Returns whether WezTerm obeyed.
pub fn show(terminal: &Terminal, programs: &dyn Programs) -> bool {
    let Some(pane) = pane(terminal) else { return false };
    cli(terminal, programs, &["activate-pane", &format!("--pane-id={pane}")]).is_some()
}

/// A window's title holds that of its active pane.
pub fn title(terminal: &Terminal, programs: &dyn Programs) -> Option<String> {
    let pane = pane(terminal)?;
    let panes = list(terminal, programs, "list")?;
    Some(panes.iter().find(|listed| listed["pane_id"] == pane)?["title"].as_str()?.to_owned())
}

/// Whether it is the pane that WezTerm would give the keyboard, if WezTerm answers.
pub fn is_active(terminal: &Terminal, programs: &dyn Programs) -> Option<bool> {
    let pane = pane(terminal)?;
    Some(list(terminal, programs, "list-clients")?.iter().any(|client| client["focused_pane_id"] == pane))
}

fn pane(terminal: &Terminal) -> Option<u64> {
    terminal.wezterm_pane.as_ref()?.parse().ok()
}

fn list(terminal: &Terminal, programs: &dyn Programs, command: &str) -> Option<Vec<Value>> {
    serde_json::from_str(&cli(terminal, programs, &[command, "--format=json"])?).ok()
}

fn cli(terminal: &Terminal, programs: &dyn Programs, command: &[&str]) -> Option<String> {
    let socket = terminal.wezterm_socket.as_deref().filter(|socket| Path::new(socket).has_root())?;
    programs.run_with(&[("WEZTERM_UNIX_SOCKET", socket)], "wezterm", &[&["cli", "--no-auto-start"], command].concat())
}
