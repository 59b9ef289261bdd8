//! Reads the menu's data on another thread, and only when a menu may need it.

use std::sync::Arc;
use std::thread;

use super::data::MenuData;
use crate::app::{Event, EventQueue};

/// Takes the current pet's id or folder.
pub type ReadMenuData = Arc<dyn Fn(&str) -> MenuData + Send + Sync>;

pub struct MenuDataLoader {
    read: ReadMenuData,
    queue: EventQueue,
    pet_selector: String,
    data: Option<MenuData>,
    is_reading: bool,
    /// Something changed while it was being read.
    must_read_again: bool,
}

impl MenuDataLoader {
    pub fn new(read: ReadMenuData, queue: EventQueue) -> Self {
        Self { read, queue, pet_selector: String::new(), data: None, is_reading: false, must_read_again: false }
    }

    pub fn data(&self) -> Option<&MenuData> {
        self.data.as_ref()
    }

    pub fn is_reading(&self) -> bool {
        self.is_reading
    }

    /// Returns whether this is another pet than before.
    pub fn follow_pet(&mut self, selector: &str) -> bool {
        let is_new = self.pet_selector != selector;
        if is_new {
            selector.clone_into(&mut self.pet_selector);
        }
        is_new
    }

    pub fn refresh(&mut self) {
        self.must_read_again = self.is_reading;
        if self.is_reading {
            return;
        }
        let (read, queue, selector) = (Arc::clone(&self.read), self.queue.clone(), self.pet_selector.clone());
        let work = move || queue.send(Event::MenuDataRead(read(&selector).into()));
        match thread::Builder::new().name("menu".into()).spawn(work) {
            Ok(_) => self.is_reading = true,
            Err(error) => log::warn!("cannot start a thread for the menu: {error}"),
        }
    }

    pub fn set_data(&mut self, data: MenuData) {
        self.data = Some(data);
        self.is_reading = false;
        if self.must_read_again {
            self.refresh();
        }
    }
}
