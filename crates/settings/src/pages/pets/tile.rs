//! One pet in a grid, and the head of the panel that shows it large.

use egui::text::{LayoutJob, TextWrapping};
use egui::{Align2, Color32, FontId, Rect, Sense, Ui, Vec2, pos2, vec2};

use crate::theme::{CARD_RADIUS, Colours};
use crate::widgets::TileGrid;

/// Half a standard cell, which keeps pixel art on whole pixels.
const PREVIEW: Vec2 = vec2(96.0, 104.0);

pub fn grid(name: &str, count: usize, selected: Option<usize>) -> TileGrid<'_> {
    TileGrid { name, count, least_size: vec2(124.0, 160.0), gap: 10.0, selected }
}

/// Paints a tile's words, and returns where its preview goes.
pub fn paint(ui: &Ui, tile: Rect, name: &str, note: &str, badge: Option<&str>) -> Rect {
    let colours = Colours::of(ui);
    let line = |text: &str, size: f32, colour: Color32, above_foot: f32| {
        let mut job = LayoutJob::simple_singleline(text.to_owned(), FontId::proportional(size), colour);
        job.wrap = TextWrapping::truncate_at_width(tile.width() - 16.0);
        let galley = ui.painter().layout_job(job);
        let place = Align2::CENTER_CENTER.anchor_size(pos2(tile.center().x, tile.bottom() - above_foot), galley.size());
        ui.painter().galley(place.min, galley, colour);
    };
    line(name, 13.0, colours.text, 34.0);
    line(badge.unwrap_or(note), 11.5, if badge.is_some() { colours.ring } else { colours.quiet_text }, 17.0);
    Rect::from_center_size(pos2(tile.center().x, tile.top() + 8.0 + PREVIEW.y / 2.0), PREVIEW)
}

/// Makes room for the large preview, and returns where it goes.
pub fn large_preview(ui: &mut Ui) -> Rect {
    let (place, _) = ui.allocate_exact_size(vec2(ui.available_width(), 2.0 * PREVIEW.y + 16.0), Sense::empty());
    ui.painter().rect_filled(place, CARD_RADIUS, Colours::of(ui).behind_pet);
    Rect::from_center_size(place.center(), 2.0 * PREVIEW)
}
