//! Recolours an image by one of the pet's palettes.

use std::collections::HashMap;
use std::sync::Arc;

use image::RgbaImage;

type Colour = [u8; 3];

/// Each exact colour, and the one that replaces it. Alpha is never changed, so every palette has one geometry.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Palette(Arc<HashMap<Colour, Colour>>);

impl FromIterator<(Colour, Colour)> for Palette {
    fn from_iter<T: IntoIterator<Item = (Colour, Colour)>>(swaps: T) -> Self {
        Self(Arc::new(swaps.into_iter().collect()))
    }
}

impl Palette {
    pub fn apply(&self, image: &mut RgbaImage) {
        if self.0.is_empty() {
            return;
        }
        for run in image.as_chunks_mut::<4>().0.chunk_by_mut(|one, other| one == other) {
            let [colour @ .., alpha] = run[0];
            if let Some(&[red, green, blue]) = self.0.get(&colour) {
                run.fill([red, green, blue, alpha]);
            }
        }
    }
}
