//! Raises a session's terminal, and notices when it has the focus.
//!
//! What a session's file says of its terminal is outside input. Each value must have the shape that its program gives
//! it, and then travels only as an argument.

mod clues;
mod desktop;
mod focus_watch;
mod panes;
mod programs;
mod route;
mod whereabouts;

use std::sync::mpsc;
use std::thread;

use codogotchi_engine::{Engine, SessionStatus};
use codogotchi_store::Home;
use jiff::Timestamp;

use clues::TerminalClues;
pub use focus_watch::FocusWatch;
use programs::{SystemPrograms, TIMEOUT};
use route::Route;
pub use whereabouts::Whereabouts;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Outcome {
    Raised,
    Elsewhere(Whereabouts),
}

/// Goes to the session that has waited longest, and acknowledges it. Returns what to tell the user, if anything.
pub fn jump_to_first(home: Home) -> Option<String> {
    let (mut engine, now) = (Engine::open(home), Timestamp::now());
    engine.update(now);
    let sessions = engine.snapshot(now).sessions;
    let Some(&session) = sessions.calling().first() else { return Some("Nothing needs you".to_owned()) };
    match (jump(session), engine.acknowledge([session])) {
        (Outcome::Elsewhere(whereabouts), _) => Some(whereabouts.sentence(engine.config().presenting)),
        (Outcome::Raised, acknowledged) => acknowledged.err().map(|error| error.to_string()),
    }
}

/// Brings a session's pane and window to the front. It blocks, for 10 seconds at most.
pub fn jump(session: &SessionStatus) -> Outcome {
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
    match answer.recv_timeout(TIMEOUT).unwrap_or(Err(None)) {
        Ok(()) => Outcome::Raised,
        Err(tmux_pane) => Outcome::Elsewhere(Whereabouts::new(session, tmux_pane)),
    }
}
