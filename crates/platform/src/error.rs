//! The errors of this crate.

#[derive(Debug, thiserror::Error)]
pub enum PlatformError {
    #[error("there is no display: {0}")]
    NoDisplay(String),
    /// The value of `CODOGOTCHI_BACKEND`.
    #[error("{0:?} is not layer-shell, x11 or window")]
    UnknownBackend(String),
    #[error("the window system refused: {0}")]
    Window(String),
}

impl PlatformError {
    pub(crate) fn window(cause: impl std::fmt::Display) -> Self {
        Self::Window(cause.to_string())
    }
}
