//! Draws a notice on a surface of its own, beside the pet.

use std::time::Duration;

use codogotchi_core::geometry::{Desktop, Rect, Size, point2};
use codogotchi_core::placement::Place;
use codogotchi_overlay::{Card, Emphasis, Panel};
use codogotchi_platform::{Platform, SurfaceSpec};

use crate::error::DesktopError;
use crate::graphics::{PanelStack, Surfaces};
use crate::notice::{Notice, NoticeStyle};

const WIDTH: f32 = 280.0;

pub struct NoticeSurface {
    spec: SurfaceSpec,
    /// Kept, with its fonts, only while it shows.
    panels: Option<Box<PanelStack>>,
}

impl NoticeSurface {
    pub fn new(spec: SurfaceSpec) -> Self {
        Self { spec, panels: None }
    }

    pub fn release_graphics(&mut self) {
        self.panels = None;
    }

    /// Returns how soon to call again, if a frame could not be drawn.
    pub fn draw(
        &mut self,
        notice: Option<&Notice>,
        place: Option<Place>,
        blends: bool,
        surfaces: &mut Surfaces,
        platform: &mut dyn Platform,
    ) -> Result<Option<Duration>, DesktopError> {
        let (Some(Notice { blocks, style: NoticeStyle::Beside(accent), .. }), Some(place)) = (notice, place) else {
            self.panels = None;
            surfaces.hide(self.spec.id);
            return Ok(None);
        };
        let card = Card { width: WIDTH, blocks: blocks.clone(), tail: None, accent: Some(*accent), pointed: None };
        let panels = self.panels.get_or_insert_default();
        panels.set_panels(surfaces.device(platform)?, [(&Panel::Card(card), &Emphasis::default())], place.monitor)?;
        let frames = panels.sizes().into_iter().map(|size| beside(place, size)).collect();
        match panels.content_at(frames, place.monitor, blends) {
            Some(content) => surfaces.show(platform, self.spec, content),
            None => Ok(None),
        }
    }
}

/// Left of the pet, or right if there is no room: marks and bubbles have the space above and below.
fn beside(Place { cell, monitor }: Place, size: Size<i32, Desktop>) -> Rect<i32, Desktop> {
    let left = cell.min_x() - size.width;
    let x = if left >= monitor.work_area.min_x() { left } else { cell.max_x() };
    monitor.confine(Rect::new(point2(x, cell.center().y - size.height / 2), size))
}
