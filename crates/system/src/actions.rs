//! Carries out the parts of the engine's actions that need a desktop.

use std::path::Path;

use codogotchi_core::overview::Whereabouts;
use codogotchi_engine::{DesktopActions, SessionStatus, SystemError};
use codogotchi_store::Home;

use crate::autostart::Autostart;

pub struct SystemActions;

impl DesktopActions for SystemActions {
    fn raise_terminal(&self, session: &SessionStatus) -> Result<(), Whereabouts> {
        codogotchi_jump::raise_terminal(session)
    }

    fn set_start_at_login(&self, home: &Home, enabled: bool) -> Result<(), SystemError> {
        Ok(Autostart::locate(home)?.set(enabled)?)
    }

    fn open_folder(&self, folder: &Path) -> Result<(), SystemError> {
        Ok(crate::open_folder(folder)?)
    }
}
