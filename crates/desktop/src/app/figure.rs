//! The pet's own surface: the animator's pose as a picture and a hit region.

use std::collections::HashMap;
use std::rc::Rc;
use std::time::Duration;

use codogotchi_core::animator::{Animator, Cue};
use codogotchi_core::geometry::{Desktop, Size};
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
    clickable: HashMap<Row, Rc<Region>>,
    outlines: HashMap<(Row, usize), Rc<Region>>,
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
        if regions.size != window {
            *regions = Regions { size: window, ..Regions::default() };
        }

        let size = place.monitor.pixels(window);
        let quad = pose.sprite.and_then(|sprite| costume.quad(row, sprite, size, costume.cell()));
        let quads = quad.map(|quad| Quad { pale: pose.choice.pale, ..quad }).into_iter().collect();
        let clickable = regions.clickable.entry(row).or_insert_with(|| costume.clickable(row, window).into());
        let mut outline = |sprite| {
            Rc::clone(
                regions.outlines.entry((row, sprite)).or_insert_with(|| costume.outline(row, sprite, window).into()),
            )
        };
        let view = View {
            frame: place.cell,
            scene: Scene { size, quads, filter: config.filter, hard_edges: !blends },
            clickable: Rc::clone(clickable),
            outline: (!blends).then(|| pose.sprite.map(&mut outline).unwrap_or_default()),
        };
        (view, pose.next_change)
    }
}
