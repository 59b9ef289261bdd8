//! How a link to another machine fares.

use jiff::Timestamp;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct LinkStatus {
    pub name: String,
    pub state: LinkState,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum LinkState {
    /// Neither a window nor `watch` runs.
    Off,
    Connecting,
    Up,
    /// The reason may be outside text: pass it through `plain_text` before showing it.
    Lost {
        since: Timestamp,
        reason: String,
    },
}

impl LinkStatus {
    pub const fn is_lost(&self) -> bool {
        matches!(self.state, LinkState::Lost { .. })
    }
}
