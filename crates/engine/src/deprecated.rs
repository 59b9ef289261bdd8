//! Earlier names, kept for programs that use them.

use crate::{SessionStatus, Sessions};

impl Sessions {
    #[deprecated(note = "use `needing_you`")]
    pub fn calling(&self) -> Vec<&SessionStatus> {
        self.needing_you()
    }
}
