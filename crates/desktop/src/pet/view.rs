//! Turns a pet's state at one frame into its surface's picture and hit region.

use std::collections::HashMap;
use std::rc::Rc;
use std::time::Duration;

use codogotchi_core::creature::{Creature, FrameState};
use codogotchi_core::extras::{Facing, Look};
use codogotchi_core::geometry::{Desktop, Rect, Size, rect};
use codogotchi_core::placement::{Place, Side};
use codogotchi_core::region::Region;
use codogotchi_core::rows::Row;
use codogotchi_core::scene::{Quad, Scene};
use codogotchi_render::RenderError;

use super::FrameInputs;
use crate::graphics::{Device, SurfaceContent};
use crate::sprites::PetSprites;

/// Each position of the eyes gives a frame another outline, so the cache needs a bound.
const MOST_OUTLINES: usize = 256;

/// Keeps the regions worked out so far for one size of cell, one depth of tucking in and one set of sprites.
#[derive(Default)]
pub struct PetView {
    size: Size<i32, Desktop>,
    /// How far the cell is behind an edge.
    shift: i32,
    revision: u64,
    clickable: HashMap<(Row, Facing), Rc<Region>>,
    outlines: HashMap<Look, Rc<Region>>,
    last_look: Option<Look>,
}

impl PetView {
    /// The frame to draw now. While the wanted one comes from the disk that is the last one, so that the pet can still
    /// be moved, or else `None`.
    pub fn loaded_frame(&self, sprites: &PetSprites, wanted: FrameState, now: Duration) -> Option<FrameState> {
        if wanted.look.is_none_or(|look| sprites.load(look, now)) {
            return Some(wanted);
        }
        let last_look =
            self.last_look.filter(|&look| self.revision == sprites.revision() && sprites.load(look, now))?;
        Some(FrameState { look: Some(last_look), ..wanted })
    }

    /// For a frame that has loaded.
    pub fn content(
        &mut self,
        device: &mut dyn Device,
        inputs: &FrameInputs,
        creature: &Creature,
        state: &FrameState,
        place: Place,
    ) -> Result<SurfaceContent, RenderError> {
        let (sprites, blends) = (inputs.sprites, inputs.blends);
        // The surface stays in view, and cuts off the rest: some desktops put no window partly off screen.
        let standing = creature.body.standing().map_or(place, |standing| standing.place);
        let (size, shift, revision) = (place.cell.size, place.cell.min_x() - standing.cell.min_x(), sprites.revision());
        if (self.size, self.shift, self.revision) != (size, shift, revision) || self.outlines.len() > MOST_OUTLINES {
            *self = Self { size, shift, revision, ..Self::default() };
        }
        self.last_look = state.look;
        let tucked_side = creature.body.tucked_side().filter(|_| shift != 0);
        let frame = match state.look {
            Some(look) => standing.with_overhang(sprites.overhang(look.row, look.facing)),
            None => standing.cell,
        };
        let frame = frame.intersection(&place.monitor.work_area).filter(|_| tucked_side.is_some()).unwrap_or(frame);
        let scene = Scene { size: place.monitor.pixels(frame.size), hard_edges: !blends, ..Scene::default() };
        let Some(look) = state.look else {
            return Ok(SurfaceContent { frame, scene, clickable: Rc::default(), outline: (!blends).then(Rc::default) });
        };

        let cell = place.cell.translate(-frame.origin.to_vector()).to_f32();
        let drawn = grown(cell, state.grown);
        let pixels_per_unit =
            scene.size.to_f32().to_vector().component_div(frame.size.to_f32().to_vector().cast_unit());
        let target = drawn.scale(pixels_per_unit.x, pixels_per_unit.y).cast_unit();
        let quads = sprites.quads(device, look, target, sprites.cell())?;
        let quads =
            quads.into_iter().map(|quad| Quad { pale: state.pale, opacity: creature.opacity(), ..quad }).collect();
        let zoom = cell.width() * pixels_per_unit.x / sprites.cell_of(look.row).width as f32;
        let filter = inputs.state.config.filter_for(sprites.pet_id()).filter(sprites.is_pixel_art(), zoom);

        let clickable = self.clickable.entry((look.row, look.facing));
        let clickable = clickable.or_insert_with(|| {
            let region = sprites.clickable(look.row, look.facing, frame.size, cell);
            Rc::new(tucked_side.map(|side| up_to_edge(&region, side, frame.width())).unwrap_or(region))
        });
        let cut = || Rc::new(sprites.outline(look, frame.size, drawn));
        let outline = if blends {
            None
        } else if drawn == cell {
            Some(Rc::clone(self.outlines.entry(look).or_insert_with(cut)))
        } else {
            Some(cut())
        };
        Ok(SurfaceContent { frame, scene: Scene { quads, filter, ..scene }, clickable: Rc::clone(clickable), outline })
    }
}

/// All between the pet and its edge, so that peeking out does not take it from under the pointer.
fn up_to_edge(region: &Region, side: Side, width: i32) -> Region {
    let bounds = region.bounds();
    let (left, right) = if side == Side::Left { (0, bounds.max_x()) } else { (bounds.min_x(), width) };
    Region::of_rectangle(rect(left, bounds.min_y(), right - left, bounds.height()))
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
