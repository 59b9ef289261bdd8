//! AT-SPI.

use accesskit::{DeactivationHandler, TreeUpdate};

use super::Spokesman;
use crate::platform::WindowHandle;

pub struct Adapter(accesskit_unix::Adapter);

impl DeactivationHandler for Spokesman {
    /// Nothing is kept for a reader's sake.
    fn deactivate_accessibility(&mut self) {}
}

impl Adapter {
    pub(super) fn attach(_window: &dyn WindowHandle, spokesman: Spokesman) -> Option<Self> {
        Some(Self(accesskit_unix::Adapter::new(spokesman.clone(), spokesman.clone(), spokesman)))
    }

    pub fn update(&mut self, tree: impl FnOnce() -> TreeUpdate) {
        self.0.update_if_active(tree);
    }
}
