//! The pet's own surface: the animator's pose as a picture and a hit region.

use std::collections::HashMap;
use std::rc::Rc;
use std::time::Duration;

use codogotchi_core::animator::{Animator, Cue};
use codogotchi_core::extras::{Eyes, Facing, Look};
use codogotchi_core::geometry::{Desktop, Rect, Size};
use codogotchi_core::placement::Place;
use codogotchi_core::region::Region;
use codogotchi_core::rows::Row;
use codogotchi_core::scene::{Quad, Scene};
use codogotchi_core::situation::Mood;
use codogotchi_store::Config;

use super::stage::View;
use crate::costume::Costume;

pub struct Figure {
    costume: Costume,
    animator: Animator,
    mood: Mood,
    regions: Regions,
}

/// The regions worked out so far for one size of window.
#[derive(Default)]
struct Regions {
    size: Size<i32, Desktop>,
    revision: u64,
    clickable: HashMap<Row, Rc<Region>>,
    outlines: HashMap<Look, Rc<Region>>,
}

impl Figure {
    pub fn new(costume: Costume) -> Self {
        Self { costume, animator: Animator::default(), mood: Mood::Calm, regions: Regions::default() }
    }

    pub fn costume_mut(&mut self) -> &mut Costume {
        &mut self.costume
    }

    pub fn mood(&self) -> Mood {
        self.mood
    }

    /// The view now, and when it next changes.
    pub fn view(
        &mut self,
        now: Duration,
        cue: &Cue,
        config: &Config,
        place: Place,
        blends: bool,
    ) -> (View, Option<Duration>) {
        let Self { costume, regions, .. } = self;
        let pose = self.animator.advance(now, cue, &config.idle, costume);
        self.mood = pose.mood;
        let (row, window) = (pose.choice.row, place.cell.size);
        if (regions.size, regions.revision) != (window, costume.revision()) {
            *regions = Regions { size: window, revision: costume.revision(), ..Regions::default() };
        }

        let (size, facing) = (place.monitor.pixels(window), Facing::default());
        let cell = Rect::from_size(window.to_f32());
        let look = pose.sprite.map(|sprite| Look { row, sprite, facing, eyes: Eyes::default() });
        let quads = look.map(|look| costume.quads(look, Rect::from_size(size.to_f32()))).unwrap_or_default();
        let quads = quads.into_iter().map(|quad| Quad { pale: pose.choice.pale, ..quad }).collect();
        let clickable =
            regions.clickable.entry(row).or_insert_with(|| costume.clickable(row, facing, window, cell).into());
        let mut outline = |look| {
            Rc::clone(regions.outlines.entry(look).or_insert_with(|| costume.outline(look, window, cell).into()))
        };
        let view = View {
            frame: place.cell,
            scene: Scene { size, quads, filter: config.filter, hard_edges: !blends },
            clickable: Rc::clone(clickable),
            outline: (!blends).then(|| look.map(&mut outline).unwrap_or_default()),
        };
        (view, pose.next_change)
    }
}
