//! What the tray, the OS's menus and screen readers have to tell the application.

use std::sync::Arc;

use codogotchi_engine::Action;

#[derive(Debug, Clone, PartialEq)]
pub enum SystemEvent {
    Chosen(Action),
    /// Whether there is anywhere to put an icon.
    TrayAvailable(bool),
    TrayMenuMayOpen,
    /// From now on a screen reader may ask about the pet.
    ScreenReaderPossible,
    ReducesMotion(bool),
}

/// Any thread may send.
#[derive(Clone)]
pub struct EventSender(Arc<dyn Fn(SystemEvent) + Send + Sync>);

impl EventSender {
    pub fn new(deliver: impl Fn(SystemEvent) + Send + Sync + 'static) -> Self {
        Self(Arc::new(deliver))
    }

    pub fn send(&self, event: SystemEvent) {
        (self.0)(event);
    }
}
