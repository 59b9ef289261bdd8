//! Raises a session's terminal, and notices when it has the focus.
//!
//! What a session's file says of its terminal is outside input. Each value must have the shape that its program gives
//! it, and then travels only as an argument.

mod clues;
mod deprecated;
mod desktop;
mod focus_observer;
mod focus_watch;
mod focus_worker;
mod linked;
mod panes;
mod presence;
mod programs;
mod route;
mod user_input;

use std::sync::mpsc;
use std::thread;

use clues::TerminalClues;
use codogotchi_core::overview::{self, Reached};
use codogotchi_engine::JumpTarget;
pub use deprecated::*;
pub use focus_observer::FocusObserver;
pub use focus_watch::FocusWatch;
pub use linked::show_to_link;
pub use presence::PresenceWatch;
use programs::{SystemPrograms, TIMEOUT};
use route::{PaneName, Route};

/// Brings a session's pane and window to the front, or says where it runs. It blocks, for 10 seconds at most.
pub fn raise_terminal(target: &JumpTarget) -> Result<Reached, overview::Whereabouts> {
    let (sender, answer) = mpsc::channel();
    let (session, target) = (&target.session, target.clone());
    // A display that has frozen holds up only this thread.
    let _ = thread::Builder::new().name("jump".into()).spawn(move || sender.send(raise(&target)));
    answer.recv_timeout(TIMEOUT).unwrap_or(Err(None)).map_err(|pane| {
        let (tmux_pane, zellij_session) = match pane {
            Some(PaneName::Tmux(pane)) => (Some(pane), None),
            Some(PaneName::Zellij(session)) => (None, Some(session)),
            None => (None, None),
        };
        overview::Whereabouts {
            host: session.host().map(str::to_owned),
            tmux_pane,
            zellij_session,
            program: session.terminal.program.clone(),
            folder: session.project_folder.clone(),
        }
    })
}

fn raise(target: &JumpTarget) -> Result<Reached, Option<PaneName>> {
    let desktop = desktop::connect();
    let route = Route { programs: &SystemPrograms::within(TIMEOUT), desktop: desktop.as_deref() };
    if target.session.host().is_some() {
        return linked::raise(target, &route).ok_or(None);
    }
    route.raise(&TerminalClues::of_target(target).ok_or(None)?)
}
