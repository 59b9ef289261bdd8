//! The menu's inventory, taken on another thread and only when a menu may need it.

use codogotchi_store::Home;

use super::in_background;
use crate::menu::Inventory;
use crate::services::{Event, Post};

pub struct Stock {
    home: Home,
    post: Post,
    selector: String,
    inventory: Option<Inventory>,
    is_being_taken: bool,
    /// Something changed while it was being taken.
    is_due_again: bool,
}

impl Stock {
    pub fn new(home: Home, post: Post) -> Self {
        Self { home, post, selector: String::new(), inventory: None, is_being_taken: false, is_due_again: false }
    }

    pub fn inventory(&self) -> Option<&Inventory> {
        self.inventory.as_ref()
    }

    pub fn is_current(&self) -> bool {
        !self.is_being_taken
    }

    /// Returns whether this is another pet than before.
    pub fn follow_pet(&mut self, selector: &str) -> bool {
        let is_new = self.selector != selector;
        if is_new {
            selector.clone_into(&mut self.selector);
        }
        is_new
    }

    pub fn refresh(&mut self) {
        self.is_due_again = self.is_being_taken;
        if !self.is_being_taken {
            let (home, post, selector) = (self.home.clone(), self.post.clone(), self.selector.clone());
            self.is_being_taken =
                in_background(move || post.send(Event::Stocked(Inventory::take(&home, &selector).into())));
        }
    }

    pub fn deliver(&mut self, inventory: Inventory) {
        (self.inventory, self.is_being_taken) = (Some(inventory), false);
        if self.is_due_again {
            self.refresh();
        }
    }
}
