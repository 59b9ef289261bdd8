//! All that other threads tell the one that draws.

use codogotchi_engine::{ActionResult, HistoryReport};
use codogotchi_pets::PetError;

use crate::input::Input;
use crate::pet::PetArt;

pub enum Event {
    /// The engine has an update to take.
    EngineUpdated,
    /// An error comes only for a pet that was named on the command line.
    ArtLoaded(Result<Box<PetArt>, PetError>),
    HistoryRead(HistoryReport),
    ActionDone(ActionResult),
    Logged(String),
    SystemReducesMotion(bool),
    Input(Input),
    Tty(TtyEvent),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(windows, expect(dead_code, reason = "Windows suspends no program"))]
pub enum TtyEvent {
    Resized,
    Suspend,
    Continued,
    /// A signal asks us to end, or the terminal is gone.
    End,
    /// The terminal has been given back, so that the message can be read.
    Panicked,
}
