//! A desktop that cannot be watched at all, and gives one reason for that to every question.

use image::RgbImage;

use crate::desktop::{Answer, Area, Button, Desktop, Owner, Spot, Unavailable, Window};

pub struct Unseen(pub Unavailable);

impl Unseen {
    fn refuse<T>(&self) -> Answer<T> {
        Err(self.0.clone())
    }
}

impl Desktop for Unseen {
    fn show_backdrop(&mut self, _: Area) -> Answer<()> {
        self.refuse()
    }

    fn backdrop(&mut self) -> Option<Area> {
        None
    }

    fn raise_backdrop(&mut self) {}

    fn backdrop_presses(&mut self) -> u32 {
        0
    }

    fn handle_events(&mut self) {}

    fn set_pet(&mut self, _: u32) {}

    fn windows(&mut self) -> Answer<Vec<Window>> {
        self.refuse()
    }

    fn capture(&mut self, _: Area) -> Answer<RgbImage> {
        self.refuse()
    }

    fn owner_at(&mut self, _: Spot) -> Answer<Owner> {
        self.refuse()
    }

    fn keyboard_owner(&mut self) -> Answer<Owner> {
        self.refuse()
    }

    fn pointer(&mut self) -> Answer<Spot> {
        self.refuse()
    }

    fn move_pointer(&mut self, _: Spot) -> Answer<()> {
        self.refuse()
    }

    fn set_button(&mut self, _: Spot, _: Button, _: bool) -> Answer<()> {
        self.refuse()
    }

    fn taskbar_entries(&mut self) -> Answer<usize> {
        self.refuse()
    }

    fn has_tray_icon(&mut self) -> Answer<bool> {
        self.refuse()
    }
}
