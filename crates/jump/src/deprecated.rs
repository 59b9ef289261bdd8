//! The interface from before the engine carried out jumps, kept for programs that use it.
#![allow(deprecated)]

use std::io;
use std::path::Path;

use codogotchi_core::names::SessionNames;
use codogotchi_core::overview::{self, Reached};
use codogotchi_engine::{Action, DesktopActions, JumpTarget, Selection, SessionStatus, SystemError};
use codogotchi_files::plain_text;
use codogotchi_store::Home;

#[deprecated(note = "use `raise_terminal`")]
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Outcome {
    Raised,
    Elsewhere(Whereabouts),
}

#[deprecated(note = "use `codogotchi_core::overview::Whereabouts`")]
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Whereabouts(overview::Whereabouts);

impl Whereabouts {
    pub fn sentence(&self, presenting: bool) -> String {
        plain_text(&self.0.sentence(presenting))
    }
}

#[deprecated(note = "use `raise_terminal`")]
pub fn jump(session: &SessionStatus) -> Outcome {
    let names = SessionNames::default();
    match crate::raise_terminal(&JumpTarget { session: session.clone(), names, link_command: None, is_followed: true })
    {
        Ok(_) => Outcome::Raised,
        Err(whereabouts) => Outcome::Elsewhere(Whereabouts(whereabouts)),
    }
}

/// Goes to the session that has waited longest, and acknowledges it. Returns what to tell the user, if anything.
#[deprecated(note = "use `codogotchi_engine::Action::Jump`")]
pub fn jump_to_first(home: Home) -> Option<String> {
    match codogotchi_engine::perform(Action::Jump(Selection::All), &home, &OnlyTerminals) {
        Ok(codogotchi_engine::Outcome::NothingNeedsYou) => Some("Nothing needs you".to_owned()),
        Ok(codogotchi_engine::Outcome::TerminalNotRaised(sentence)) => Some(sentence),
        Ok(_) => None,
        Err(error) => Some(error.to_string()),
    }
}

struct OnlyTerminals;

impl DesktopActions for OnlyTerminals {
    fn raise_terminal(&self, target: &JumpTarget) -> Result<Reached, overview::Whereabouts> {
        crate::raise_terminal(target)
    }

    fn set_start_at_login(&self, _: &Home, _: bool) -> Result<(), SystemError> {
        Err(io::Error::from(io::ErrorKind::Unsupported).into())
    }

    fn open_folder(&self, _: &Path) -> Result<(), SystemError> {
        Err(io::Error::from(io::ErrorKind::Unsupported).into())
    }
}
