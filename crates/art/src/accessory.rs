//! Hats and glasses, hung on a finished frame by its anchors alone.

use crate::compose::{Composer, Frame};
use crate::grid::Grid;
use crate::pose::{PartUse, Pose, Slot, Tracks};
use crate::{ArtError, Sources};

const HAT: &str = "hat.";
const EYEWEAR: &str = "eyewear.";

impl Sources {
    /// The parts that can be worn in any pose.
    pub fn accessories(&self) -> impl Iterator<Item = &str> {
        self.parts.keys().map(String::as_str).filter(|name| name.starts_with(HAT) || name.starts_with(EYEWEAR))
    }

    /// The frame's picture with the accessory on, unless the pose has no place for it.
    pub fn dress(&self, frame: &Frame, accessory: &str) -> Result<Grid, ArtError> {
        let name = self.accessories().find(|name| *name == accessory);
        let name = name.ok_or_else(|| ArtError::unknown("accessory", accessory))?;
        let mut picture = frame.picture.clone();
        if let Some(anchor) = if name.starts_with(HAT) { &frame.crown } else { &frame.bridge } {
            let tracks = Tracks {
                parts: vec![Some(PartUse { name: name.to_owned(), flipped: frame.mirrored })],
                places: vec![anchor.at],
                turns: vec![anchor.degrees],
                ..Tracks::default()
            };
            let pose = Pose { slots: vec![Slot { tracks, ..Slot::default() }], ..Pose::default() };
            picture.stamp(&Composer::new(self, name, &pose, 0)?.frame().picture, (0, 0));
        }
        Ok(picture)
    }
}
