//! Builds each accessory's image. The parts `back.NAME`, `front.NAME` and `eyes.NAME` are its layers.

use std::collections::BTreeSet;

use crate::compose::{CELL, Composer};
use crate::pixel_map::{PixelMap, Point};
use crate::pose::{PartUse, Pose, Slot, Tracks};
use crate::{ArtError, Sources};

const LAYERS: [&str; 3] = ["back.", "front.", "eyes."];
/// The columns of an accessory's image, with the clockwise tilt of each.
pub const POSES: [(&str, i32); 3] = [("upright", 0), ("left", -10), ("right", 10)];
/// Odd, so that the middle of one pixel is the centre.
const SIZE: Point = (39, 39);

/// The column that suits a head with this tilt.
pub fn pose_of(degrees: i32) -> &'static str {
    POSES.iter().min_by_key(|(_, tilt)| (tilt - degrees).abs()).map_or(POSES[0].0, |(name, _)| name)
}

impl Sources {
    pub fn accessories(&self) -> BTreeSet<&str> {
        self.parts.keys().filter_map(|part| LAYERS.iter().find_map(|layer| part.strip_prefix(layer))).collect()
    }

    /// A row for each layer, and a column for each pose.
    pub(crate) fn accessory(&self, name: &str) -> Result<PixelMap, ArtError> {
        let row = |layer| POSES.iter().map(|&(_, tilt)| self.accessory_layer(format!("{layer}{name}"), tilt)).collect();
        Ok(PixelMap::tiled(&LAYERS.iter().map(row).collect::<Result<Vec<_>, _>>()?))
    }

    fn accessory_layer(&self, part: String, tilt: i32) -> Result<PixelMap, ArtError> {
        let middle = (CELL.0 / 2, CELL.1 / 2);
        let used = self.parts.contains_key(&part).then(|| PartUse { name: part.clone(), flipped: false });
        let tracks = Tracks { parts: vec![used], positions: vec![middle], rotations: vec![tilt], ..Tracks::default() };
        let pose = Pose { slots: vec![Slot { tracks, ..Slot::default() }], ..Pose::default() };
        let picture = Composer::new(self, &part, &pose, 0)?.frame().picture;
        Ok(picture.cut((middle.0 - SIZE.0 / 2, middle.1 - SIZE.1 / 2), SIZE))
    }
}
