//! Earlier names, kept for programs that use them.

use std::path::Path;

use crate::Autostart;

impl Autostart {
    #[deprecated(note = "use `location`")]
    pub fn place(&self) -> &Path {
        self.location()
    }
}
