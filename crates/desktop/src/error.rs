//! Why the pet cannot be shown, with the remedy.

use codogotchi_pets::PetError;
use codogotchi_platform::PlatformError;
use codogotchi_render::RenderError;

#[derive(Debug, thiserror::Error)]
pub enum DesktopError {
    #[error(
        "there is no display to put the pet on ({0}). Start it from a desktop session{LIBRARY_ADVICE}. \
         Everything else, such as status, watch, hooks, pet and render, works without one"
    )]
    NoDisplay(String),
    #[error("CODOGOTCHI_BACKEND is {0:?}, but must be layer-shell, x11 or window")]
    UnknownBackend(String),
    #[error("the window system refused: {0}")]
    Window(String),
    #[error(transparent)]
    Render(#[from] RenderError),
    #[error(transparent)]
    Pet(#[from] PetError),
}

const LIBRARY_ADVICE: &str = if cfg!(any(windows, target_os = "macos")) {
    ""
} else {
    "; on Debian or Ubuntu, X11 needs libx11-xcb1, libxcursor1, libxi6 and libxkbcommon-x11-0"
};

impl DesktopError {
    pub(crate) fn no_thread(cause: impl std::fmt::Display) -> Self {
        Self::Window(format!("a thread cannot be started: {cause}"))
    }
}

impl From<PlatformError> for DesktopError {
    fn from(error: PlatformError) -> Self {
        match error {
            PlatformError::NoDisplay(cause) => Self::NoDisplay(cause),
            PlatformError::UnknownBackend(name) => Self::UnknownBackend(name),
            PlatformError::Window(cause) => Self::Window(cause),
        }
    }
}
