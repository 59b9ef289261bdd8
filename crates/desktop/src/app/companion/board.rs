//! The overlay's surface: panels drawn once, stacked beside the pet, and found again under the pointer.

use std::rc::Rc;

use codogotchi_core::geometry::{Desktop, Point, Rect, Size};
use codogotchi_core::mask::Mask;
use codogotchi_core::placement::{Monitor, Place};
use codogotchi_core::region::{Cutout, Region};
use codogotchi_core::scene::{Quad, Scene};
use codogotchi_overlay::{Drawing, Panel, Target, Typesetter};
use codogotchi_render::{Image, RenderError, Renderer};

use crate::app::stage::View;

#[derive(Default)]
pub struct Board {
    typesetter: Option<Typesetter>,
    /// From the pet outwards.
    posters: Vec<Poster>,
    /// Of each poster, on the desktop.
    frames: Vec<Rect<i32, Desktop>>,
    shapes: Option<Shapes>,
}

/// A panel on the device.
struct Poster {
    panel: Panel,
    monitor: Monitor,
    /// Without its pixels.
    drawing: Drawing,
    image: Image,
    solid: Mask,
}

/// Kept while the posters lie alike in the surface, as they do through most of a drag.
struct Shapes {
    layout: Vec<Rect<i32, Desktop>>,
    clickable: Rc<Region>,
    outline: Rc<Region>,
}

impl Board {
    /// Draws only the panels that are new.
    pub fn post<'a>(
        &mut self,
        renderer: &mut Renderer,
        panels: impl Iterator<Item = &'a Panel>,
        monitor: Monitor,
    ) -> Result<(), RenderError> {
        let mut earlier = std::mem::take(&mut self.posters);
        for panel in panels {
            if let Some(index) = earlier.iter().position(|poster| poster.panel == *panel && poster.monitor == monitor) {
                self.posters.push(earlier.remove(index));
            } else if let Some(drawing) = panel.draw(&mut self.typesetter, monitor.pixels_per_logical() as f32) {
                self.posters.push(Poster::new(renderer, panel.clone(), drawing, monitor)?);
                self.shapes = None;
            }
        }
        self.shapes.take_if(|_| !earlier.is_empty());
        Ok(())
    }

    /// `None` with nothing to show.
    pub fn view(&mut self, place: Place, blends: bool) -> Option<View> {
        self.view_at(place.stack(&self.sizes()), place.monitor, blends)
    }

    pub fn sizes(&self) -> Vec<Size<i32, Desktop>> {
        self.posters.iter().map(Poster::size).collect()
    }

    /// With a frame for each poster.
    pub fn view_at(&mut self, frames: Vec<Rect<i32, Desktop>>, monitor: Monitor, blends: bool) -> Option<View> {
        self.frames = frames;
        let frame = self.frames.iter().copied().reduce(|all, next| all.union(&next))?;
        let layout: Vec<_> = self.frames.iter().map(|each| each.translate(-frame.origin.to_vector())).collect();
        let quad = |(poster, area): (&Poster, &Rect<i32, Desktop>)| {
            let pixels = poster.drawing.picture.size;
            let corner = (area.origin.to_f64() * monitor.pixels_per_unit).round().to_f32().cast_unit();
            Quad::new(poster.image.id(), Rect::from_size(pixels.cast_unit()), Rect::new(corner, pixels.to_f32()))
        };
        let quads = self.posters.iter().zip(&layout).map(quad).collect();
        let scene = Scene { size: monitor.pixels(frame.size), quads, hard_edges: !blends, ..Scene::default() };

        self.shapes.take_if(|shapes| shapes.layout != layout);
        let region = |wanted: fn(&Panel) -> bool| {
            let posters = self.posters.iter().zip(&layout).filter(|(poster, _)| wanted(&poster.panel));
            let cutouts =
                posters.map(|(poster, area)| Cutout { mask: &poster.solid, target: area.to_f32(), mirrored: false });
            Rc::new(Region::covering(frame.size, &cutouts.collect::<Vec<_>>()))
        };
        let shapes = self.shapes.get_or_insert_with(|| Shapes {
            clickable: region(|panel| matches!(panel, Panel::Marks(_) | Panel::Card(_) | Panel::Menu(_))),
            outline: region(|_| true),
            layout: layout.clone(),
        });
        let outline = (!blends).then(|| Rc::clone(&shapes.outline));
        Some(View { frame, scene, clickable: Rc::clone(&shapes.clickable), outline })
    }

    /// The number of the panel at a point, and what in it lies there.
    pub fn at(&self, point: Point<f64, Desktop>) -> Option<(usize, Option<Target>)> {
        let index = self.frames.iter().position(|frame| frame.to_f64().contains(point))?;
        let poster = self.posters.get(index)?;
        let within = (point - self.frames[index].origin.to_f64()) / poster.monitor.units_per_logical;
        Some((index, poster.drawing.target_at(within.to_point().to_f32().cast_unit())))
    }
}

impl Poster {
    fn new(renderer: &mut Renderer, panel: Panel, mut drawing: Drawing, monitor: Monitor) -> Result<Self, RenderError> {
        let (size, rgba) = (drawing.picture.size.cast_unit(), std::mem::take(&mut drawing.picture.rgba));
        let solid = Mask::from_fn(size, |x, y| rgba[(y * size.width + x) as usize * 4 + 3] >= 128);
        Ok(Self { panel, monitor, drawing, image: renderer.upload(size, &rgba)?, solid })
    }

    fn size(&self) -> Size<i32, Desktop> {
        (self.drawing.picture.size.to_f64() / self.monitor.pixels_per_unit).ceil().to_i32().cast_unit()
    }
}
