//! Chooses the frame that stands for each row when nothing may move, if the manifest does not say.

use codogotchi_core::geometry::{Point, Sheet, point2};
use codogotchi_core::rows::Row;

use super::pixels::Pixel;
use super::{Atlas, Sprite};

/// Frames are compared at this many places a side, which costs the first frame next to nothing.
const SAMPLES: u32 = 24;

impl Atlas {
    /// Rows begin near the idle pose, so each takes the frame that is least like it.
    pub(crate) fn choose_stills(&mut self, idle: Row) {
        let Some(clip) = self.clips.get(&idle) else { return };
        let idle_samples: Vec<_> = self.samples(clip.frames()[0].sprite).collect();
        let distance = |&sprite: &usize| {
            let channels = self.samples(sprite).flatten().zip(idle_samples.as_flattened());
            channels.map(|(one, &other)| u32::from(one.abs_diff(other))).sum::<u32>()
        };
        let rows = self.clips.iter().filter(|(row, _)| **row != idle && !self.stills.contains_key(row));
        let chosen = rows.filter_map(|(&row, clip)| {
            let visible =
                clip.frames().iter().map(|frame| frame.sprite).filter(|&at| !self.sprites[at].mask.is_empty());
            // Reversed, so that the earliest of equals wins.
            Some((row, visible.rev().max_by_key(distance)?))
        });
        self.stills.extend(chosen.collect::<Vec<_>>());
    }

    fn samples(&self, sprite: usize) -> impl Iterator<Item = Pixel> {
        let along = |step: u32, length: u32| ((2 * step + 1) * length / (2 * SAMPLES)) as i32;
        let point =
            move |index| point2(along(index % SAMPLES, self.cell.width), along(index / SAMPLES, self.cell.height));
        (0..SAMPLES * SAMPLES).map(move |index| self.pixel(&self.sprites[sprite], point(index)))
    }

    /// Clear outside the sprite.
    pub(crate) fn pixel(&self, sprite: &Sprite, in_cell: Point<i32, Sheet>) -> Pixel {
        let in_page = sprite.source.origin.to_i32() + (in_cell - sprite.offset);
        if !sprite.source.to_i32().contains(in_page) {
            return [0; 4];
        }
        let page = &self.pages[sprite.page];
        page.rgba.as_chunks().0[in_page.y as usize * page.size.width as usize + in_page.x as usize]
    }
}
