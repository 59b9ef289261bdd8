//! A surface's latest pictures, which the window system keeps so that a looping row is drawn only once.

use std::collections::VecDeque;

use codogotchi_core::scene::Scene;
use codogotchi_platform::{KeptPicture, PictureKeeper};

use super::Device;
use crate::error::DesktopError;

/// Two rows.
const MOST_PICTURES: usize = 16;
/// One row, at twice the usual size.
const MOST_BYTES: usize = 6 << 20;

pub struct KeptPictures {
    /// The one that was shown last is first.
    pictures: VecDeque<(Scene, Box<dyn KeptPicture>)>,
    keeper: Box<dyn PictureKeeper>,
}

impl KeptPictures {
    pub fn new(keeper: Box<dyn PictureKeeper>) -> Self {
        Self { pictures: VecDeque::new(), keeper }
    }

    pub fn show(&mut self, device: &mut dyn Device, scene: &Scene) -> Result<(), DesktopError> {
        device.check()?;
        let known = self.pictures.iter().position(|(kept, _)| kept == scene);
        let (scene, picture) = match known.and_then(|index| self.pictures.remove(index)) {
            Some(known) => known,
            None => (scene.clone(), self.keeper.keep(scene.size, device.draw_image(scene)?)?),
        };
        picture.show();
        let room = MOST_BYTES / (scene.size.to_usize().area() * 4).max(1);
        self.pictures.retain(|(kept, _)| kept.size == scene.size);
        self.pictures.push_front((scene, picture));
        self.pictures.truncate(room.min(MOST_PICTURES));
        Ok(())
    }
}
