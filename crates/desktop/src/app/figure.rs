//! The pet's own surface: a stance as a picture and a hit region.

use std::collections::HashMap;
use std::rc::Rc;

use codogotchi_core::creature::FrameState;
use codogotchi_core::extras::{Facing, Look};
use codogotchi_core::geometry::{Desktop, Rect, Size, rect};
use codogotchi_core::placement::Place;
use codogotchi_core::region::Region;
use codogotchi_core::rows::Row;
use codogotchi_core::scene::{Filter, Quad, Scene};

use super::stage::View;
use crate::costume::Costume;

/// Looks differ by their eyes too, so there is no small bound on them.
const MOST_OUTLINES: usize = 256;

pub struct Figure {
    pub costume: Costume,
    regions: Regions,
}

/// The regions worked out so far for one size of cell.
#[derive(Default)]
struct Regions {
    size: Size<i32, Desktop>,
    revision: u64,
    clickable: HashMap<(Row, Facing), Rc<Region>>,
    outlines: HashMap<Look, Rc<Region>>,
}

impl Figure {
    pub fn new(costume: Costume) -> Self {
        Self { costume, regions: Regions::default() }
    }

    pub fn view(&mut self, stance: &FrameState, filter: Filter, place: Place, blends: bool) -> View {
        let Self { costume, regions } = self;
        let (size, revision) = (place.cell.size, costume.revision());
        if (regions.size, regions.revision) != (size, revision) || regions.outlines.len() > MOST_OUTLINES {
            *regions = Regions { size, revision, ..Regions::default() };
        }
        let frame = stance.look.map_or(place.cell, |look| place.with_overhang(costume.overhang(look.row, look.facing)));
        let scene = Scene { size: place.monitor.pixels(frame.size), quads: Vec::new(), filter, hard_edges: !blends };
        let Some(look) = stance.look else {
            return View { frame, scene, clickable: Rc::default(), outline: (!blends).then(Rc::default) };
        };

        let cell = place.cell.translate(-frame.origin.to_vector()).to_f32();
        let drawn = grown(cell, stance.grown);
        let pixels_per_unit =
            scene.size.to_f32().to_vector().component_div(frame.size.to_f32().to_vector().cast_unit());
        let quads = costume.quads(look, drawn.scale(pixels_per_unit.x, pixels_per_unit.y).cast_unit());
        let quads = quads.into_iter().map(|quad| Quad { pale: stance.pale, ..quad }).collect();

        let clickable = regions.clickable.entry((look.row, look.facing));
        let clickable = clickable.or_insert_with(|| costume.clickable(look.row, look.facing, frame.size, cell).into());
        let cut = || Rc::new(costume.outline(look, frame.size, drawn));
        let outline = (!blends)
            .then(|| if drawn == cell { Rc::clone(regions.outlines.entry(look).or_insert_with(cut)) } else { cut() });
        View { frame, scene: Scene { quads, ..scene }, clickable: Rc::clone(clickable), outline }
    }
}

/// The cell at a share of its size, with its feet where they were.
fn grown(cell: Rect<f32, Desktop>, share: f32) -> Rect<f32, Desktop> {
    let lost = cell.size * (1.0 - share);
    rect(
        cell.min_x() + lost.width / 2.0,
        cell.min_y() + lost.height,
        cell.width() - lost.width,
        cell.height() - lost.height,
    )
}
