//! A menu as a tree of items, which the tray, the OS's menus and our own popup each draw.

use codogotchi_engine::Action;
pub use codogotchi_overlay::Tick;

#[derive(Debug, Clone, PartialEq)]
pub enum MenuItem {
    Separator,
    /// With no action it is greyed out.
    Entry {
        label: String,
        tick: Tick,
        action: Option<Action>,
    },
    /// `chosen` says what is ticked inside.
    Submenu {
        label: String,
        chosen: Option<String>,
        items: Vec<MenuItem>,
    },
}
