//! Puts ids in the place of names that no font covers, in what we draw ourselves. The tray and screen readers keep
//! the names.

use codogotchi_core::overview::{project_name, short_id};
use codogotchi_core::session::SessionKey;
use codogotchi_overlay::{Block, Panel, Typesetter};

use crate::graphics::PanelStack;
use crate::menu::MenuData;

/// `sessions` are those of the panel's entries, in their order. A label has one if it is a name tag.
pub fn in_panel(panel: &mut Panel, sessions: &[SessionKey], stack: &mut PanelStack) {
    if let (Panel::Label(name_tag), Some(key)) = (&mut *panel, sessions.first()) {
        name_tag.title = stack.typesetter().legible(&name_tag.title, &short_id(key));
    }
    let Panel::Card(card) = panel else { return };
    let entries = card.blocks.iter_mut().filter_map(|block| match block {
        Block::Entry(entry) => Some(entry),
        _ => None,
    });
    for (entry, key) in entries.zip(sessions) {
        entry.title = stack.typesetter().legible(&entry.title, &short_id(key));
    }
}

pub fn in_menu(data: &MenuData) -> MenuData {
    let (mut data, mut typesetter) = (data.clone(), Typesetter::default());
    for pet in data.pets.iter_mut().chain(&mut data.sound_packs).chain([&mut data.current]) {
        // A pet that is not installed goes by its folder.
        pet.name = typesetter.legible(&pet.name, project_name(&pet.selector));
    }
    data
}
