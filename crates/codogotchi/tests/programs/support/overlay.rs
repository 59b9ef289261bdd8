//! Finds marks, bubbles and the card on an X11 screen.

use codogotchi_overlay::{Label, Panel};
use codogotchi_testkit::{BACKDROP, Desk, wait_for, wait_until};
use image::RgbImage;
use serde_json::json;

use super::desk_with_pet::{DeskWithPet, START};

fn is_text_colour(pixel: &[u8]) -> bool {
    pixel[..3].iter().all(|&channel| channel > 215)
}

/// A pixel of a title that is surely text, or surely not.
struct Sample {
    x: u32,
    y: u32,
    is_text: bool,
}

/// A spot on this text where it stands on the screen as a title, found by setting it in the same type.
pub fn find_title(screen: &RgbImage, text: &str) -> Option<(i32, i32)> {
    let picture = Panel::Label(Label { title: text.into(), detail: None }).draw(&mut None, 1.0).unwrap().picture;
    let width = picture.size.width;
    let mut samples = Vec::new();
    for (index, pixel) in (0..).zip(picture.rgba.chunks(4)) {
        let (x, y) = (index % width, index / width);
        let is_sure = pixel[3] > 240 && !(70..=230).contains(&pixel[1]);
        if is_sure && (11..width - 11).contains(&x) && (5..19).contains(&y) {
            samples.push(Sample { x, y, is_text: is_text_colour(pixel) });
        }
    }
    // Text first, since it rules most places out at once.
    samples.sort_by_key(|sample| !sample.is_text);
    assert!(samples[15].is_text, "{text} is too short to be found by");

    for top in 0..screen.height() - 24 {
        for left in 0..screen.width() - width {
            if samples.iter().all(|it| is_text_colour(&screen[(left + it.x, top + it.y)].0) == it.is_text) {
                return Some((left as i32 + 20, top as i32 + 12));
            }
        }
    }
    None
}

#[track_caller]
pub fn wait_for_title(desk: &Desk, text: &str) -> (i32, i32) {
    wait_for(text, || find_title(&desk.screenshot(), text))
}

#[track_caller]
pub fn wait_for_no_title(desk: &Desk, text: &str) {
    wait_until(&format!("{text} to go"), || find_title(&desk.screenshot(), text).is_none());
}

/// The outermost pixels of something on the screen.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Bounds {
    pub left: i32,
    pub top: i32,
    pub right: i32,
    pub bottom: i32,
}

/// Of all that is drawn outside the pet's cell.
pub fn overlay_bounds(screen: &RgbImage, (cell_left, cell_top): (i32, i32)) -> Option<Bounds> {
    let mut bounds = None;
    // The backdrop ends two pixels above the screen's edge.
    for (x, y, _) in screen.enumerate_pixels().filter(|(_, y, pixel)| pixel.0 != BACKDROP && *y < screen.height() - 2) {
        let (x, y) = (x as i32, y as i32);
        if !(cell_left..cell_left + 192).contains(&x) || !(cell_top..cell_top + 208).contains(&y) {
            let all = bounds.get_or_insert(Bounds { left: x, top: y, right: x, bottom: y });
            (all.left, all.right, all.bottom) = (all.left.min(x), all.right.max(x), y);
        }
    }
    bounds
}

/// Opens the card of a pet at [`START`], and clicks the cross of the only session.
#[track_caller]
pub fn dismiss_only_session(desk: &DeskWithPet, project: &str) {
    // The card closes half a second after it loses the pointer, so on a slow machine it may have to be opened again.
    wait_until("the session to be dismissed", || {
        let screen = desk.screenshot();
        let cross = find_title(&screen, project).zip(overlay_bounds(&screen, START));
        match cross.map(|((_, y), card)| (card.right - 17, y)).filter(|&spot| desk.pet_window_at(spot).is_some()) {
            Some(spot) => desk.click(spot),
            None => _ = desk.hover_over_pet(),
        }
        desk.status()["sessions"] == json!([])
    });
}
