//! The far side's part in a jump: it selects the session's pane, and finds the login that shows it.

use std::cell::RefCell;

use codogotchi_core::overview::Reached;
use codogotchi_engine::JumpTarget;
use codogotchi_link::Shown;
use codogotchi_process::ProcessId;

use crate::clues::{TerminalClues, variable_of};
use crate::desktop::{Desktop, WindowFocus};
use crate::programs::{Programs, SystemPrograms, TIMEOUT};
use crate::route::{PaneName, Route};

/// Set by sshd: the client's address and port, and then the server's.
const SSH_CONNECTION: &str = "SSH_CONNECTION";

/// This machine's desktop is left alone, since the user is not at it.
pub fn show_to_link(target: &JumpTarget) -> Shown {
    let Some(clues) = TerminalClues::of_target(target) else { return Shown::Unknown };
    let outermost = OutermostTerminal::default();
    let reached = Route { programs: &SystemPrograms::within(TIMEOUT), desktop: Some(&outermost) }.raise(&clues);
    let lineage = outermost.0.take();
    // The way leads out of every tmux that answers.
    let is_still_in_tmux = || variable_of(lineage[0], "TMUX").is_some();
    match reached {
        Err(Some(PaneName::Tmux(name))) => Shown::Detached { tmux_pane: Some(name) },
        Err(Some(PaneName::Zellij(_))) => Shown::Detached { tmux_pane: None },
        Ok(reached) if !lineage.is_empty() => {
            login(&lineage, reached == Reached::Session && !is_still_in_tmux()).unwrap_or(Shown::Elsewhere)
        }
        _ => Shown::Unknown,
    }
}

/// Stands where a desktop would, and notes the lineage whose window that would be asked to raise.
#[derive(Default)]
struct OutermostTerminal(RefCell<Vec<u32>>);

impl Desktop for OutermostTerminal {
    fn raise(&self, clues: &TerminalClues, _: &dyn Programs) -> Option<Reached> {
        self.0.replace(clues.lineage.clone());
        Some(Reached::Session)
    }

    fn window_focus(&self, _: &TerminalClues, _: &dyn Programs) -> WindowFocus {
        WindowFocus::Unknown
    }
}

fn login(lineage: &[u32], is_in_front: bool) -> Option<Shown> {
    let connections: Vec<_> =
        lineage.iter().filter_map(|&pid| Some((pid, variable_of(pid, SSH_CONNECTION)?))).collect();
    let (_, nearest) = connections.first()?;
    let (first_process, _) = connections.iter().rfind(|(_, connection)| connection == nearest)?;
    let age = ProcessId::of(*first_process)?.started_at()?.elapsed().unwrap_or_default();
    let client_port = nearest.split(' ').nth(1).and_then(|port| port.parse().ok());
    Some(Shown::InLogin { age_ms: age.as_millis().try_into().ok()?, client_port, is_in_front })
}
