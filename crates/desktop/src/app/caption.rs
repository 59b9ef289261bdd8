//! The label beside the pet.

use std::rc::Rc;

use codogotchi_core::geometry::{Desktop, Physical, Rect, Size};
use codogotchi_core::mask::Mask;
use codogotchi_core::placement::{Monitor, Place};
use codogotchi_core::region::{Cutout, Region};
use codogotchi_core::scene::{Quad, Scene};
use codogotchi_core::showcase::{State, TourStop};
use codogotchi_engine::Snapshot;
use codogotchi_overlay::{Label, Picture, Typesetter};
use codogotchi_render::{Image, RenderError, Renderer};

use super::stage::View;

pub fn for_tour(stop: TourStop) -> Label {
    Label { title: stop.state.name.into(), detail: Some(format!("{} of {}", stop.number, State::all().len())) }
}

pub fn for_gate(snapshot: &Snapshot) -> Option<Label> {
    let active = snapshot.gate.as_ref()?;
    Some(Label { title: active.gate.name().replace('_', " "), detail: active.ticket.clone() })
}

#[derive(Default)]
pub struct Caption {
    typesetter: Option<Typesetter>,
    drawn: Option<(Label, Monitor, Poster)>,
}

impl Caption {
    /// Draws the label again only when its text or its monitor changes.
    pub fn view(
        &mut self,
        renderer: &mut Renderer,
        label: Option<Label>,
        place: Place,
        blends: bool,
    ) -> Result<Option<View>, RenderError> {
        self.drawn.take_if(|(drawn, monitor, _)| Some(&*drawn) != label.as_ref() || *monitor != place.monitor);
        if let (None, Some(label)) = (&self.drawn, label)
            && let Some(picture) =
                label.draw(self.typesetter.get_or_insert_default(), place.monitor.pixels_per_logical() as f32)
        {
            self.drawn = Some((label, place.monitor, Poster::new(renderer, &picture, place.monitor)?));
        }
        Ok(self.drawn.as_ref().map(|(_, _, poster)| poster.view(place.beside(poster.size), blends)))
    }
}

/// A picture on the device that fills a surface of its own.
struct Poster {
    image: Image,
    pixels: Size<u32, Physical>,
    size: Size<i32, Desktop>,
    solid: Rc<Region>,
}

impl Poster {
    fn new(renderer: &mut Renderer, picture: &Picture, monitor: Monitor) -> Result<Self, RenderError> {
        let pixels = picture.size;
        let size = (pixels.to_f64() / monitor.pixels_per_unit).round().to_i32().cast_unit();
        let rgba = picture.rgba.as_chunks::<4>().0;
        let mask = Mask::from_fn(pixels.cast_unit(), |x, y| rgba[(y * pixels.width + x) as usize][3] >= 128);
        let solid =
            Region::covering(size, &[Cutout { mask: &mask, target: Rect::from_size(size.to_f32()), mirrored: false }]);
        Ok(Self { image: renderer.upload(pixels.cast_unit(), &picture.rgba)?, pixels, size, solid: solid.into() })
    }

    fn view(&self, frame: Rect<i32, Desktop>, blends: bool) -> View {
        let whole = Rect::from_size(self.pixels);
        let quads = vec![Quad::new(self.image.id(), whole.cast_unit(), whole.to_f32())];
        View {
            frame,
            scene: Scene { size: self.pixels, quads, hard_edges: !blends, ..Scene::default() },
            clickable: Rc::default(),
            outline: (!blends).then(|| Rc::clone(&self.solid)),
        }
    }
}
