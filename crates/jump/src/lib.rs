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
mod panes;
mod programs;
mod route;
mod user_input;

use std::sync::mpsc;
use std::thread;

use clues::TerminalClues;
use codogotchi_core::overview;
use codogotchi_engine::SessionStatus;
pub use deprecated::*;
pub use focus_observer::FocusObserver;
pub use focus_watch::FocusWatch;
use programs::{SystemPrograms, TIMEOUT};
use route::Route;

/// Brings a session's pane and window to the front, or says where it runs. It blocks, for 10 seconds at most.
pub fn raise_terminal(session: &SessionStatus) -> Result<(), overview::Whereabouts> {
    let (sender, answer) = mpsc::channel();
    let target = session.clone();
    // A display that has frozen holds up only this thread.
    let _ = thread::Builder::new().name("jump".into()).spawn(move || {
        let clues = TerminalClues::of_session(&target)?;
        let desktop = desktop::connect();
        sender
            .send(Route { programs: &SystemPrograms::within(TIMEOUT), desktop: desktop.as_deref() }.raise(&clues))
            .ok()
    });
    answer.recv_timeout(TIMEOUT).unwrap_or(Err(None)).map_err(|tmux_pane| overview::Whereabouts {
        host: session.host().map(str::to_owned),
        tmux_pane,
        program: session.terminal.program.clone(),
        folder: session.project_folder.clone(),
    })
}
