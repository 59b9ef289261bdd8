//! Asks a tmux server in which window each of its panes is.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use codogotchi_process::ProgramCall;

const TIMEOUT: Duration = Duration::from_secs(5);

/// By its id, such as `%3`.
pub type Panes = BTreeMap<String, Pane>;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Pane {
    /// Of the program that it began with.
    pub pid: u32,
    /// As people write it: `work:2`.
    pub window: String,
}

/// `socket` is outside input, so it must be a path and travels only as an argument.
pub fn panes(socket: &str) -> Panes {
    if !socket.starts_with('/') {
        return Panes::new();
    }
    let format = "#{pane_id} #{pane_pid} #{session_name}:#{window_index}";
    let call = ProgramCall::new("tmux", &["-u", "-S", socket, "list-panes", "-a", "-F", format]);
    let pane = |line: &str| {
        let (id, rest) = line.split_once(' ')?;
        let (pid, window) = rest.split_once(' ')?;
        Some((id.to_owned(), Pane { pid: pid.parse().ok()?, window: window.to_owned() }))
    };
    call.output_before(Instant::now() + TIMEOUT).unwrap_or_default().lines().filter_map(pane).collect()
}
