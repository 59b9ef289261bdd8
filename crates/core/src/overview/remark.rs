//! Why a session that is listed never calls the user.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Remark {
    /// A tool runs it for its own chores.
    Background,
    /// A daemon keeps it, but there is no terminal in which to answer it.
    TerminalClosed,
}

impl Remark {
    pub(super) const fn words(self) -> &'static str {
        match self {
            Self::Background => "background",
            Self::TerminalClosed => "terminal closed",
        }
    }
}
