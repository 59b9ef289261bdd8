//! One frame of a pet, drawn off screen.

use std::sync::Arc;
use std::time::Duration;

use codogotchi_core::animator::Cue;
use codogotchi_core::clip::Clip;
use codogotchi_core::extras::{Art, Eyes, Facing, Look};
use codogotchi_core::geometry::Rect;
use codogotchi_core::rows::{Choice, choose};
use codogotchi_core::scene::{Quad, Scene};
use codogotchi_pets::{Alpha, Library};
use codogotchi_render::RenderError;
use codogotchi_store::Config;
use image::RgbaImage;

use crate::error::DesktopError;
use crate::graphics::GpuDevice;
use crate::sprites::{Decoder, PetSprites};

/// The cell that the window would show `at` this time into a state, at its own size and with straight alpha.
///
/// `pet` is an id or a folder, which must load. Without one, the pet of the settings is drawn.
pub fn render_frame(
    library: &Library,
    pet: Option<&str>,
    config: &Config,
    cue: &Cue,
    at: Duration,
) -> Result<RgbaImage, DesktopError> {
    // Premultiplying loses the exact colour of faint pixels. A sprite drawn over nothing comes through blending as it
    // is, so it need not be; only the ghost's tint needs premultiplied texels.
    let alpha = if cue.situation.ghost { Alpha::Premultiplied } else { Alpha::Straight };
    let decoder = Decoder::new(config, alpha, None);
    let loaded = decoder.open(library, pet.or(config.pet.as_deref()));
    let (pet, base) = if pet.is_some() { loaded? } else { decoder.or_bundled(loaded)? };
    // Layers blend with one another, which takes premultiplied texels too.
    let is_layered = decoder.accessory.is_some() && !pet.accessories().is_empty() && alpha == Alpha::Straight;
    let decoder = if is_layered { Decoder { alpha: Alpha::Premultiplied, ..decoder } } else { decoder };
    let base = if is_layered { decoder.base(&pet)?.1 } else { base };

    let mut device = GpuDevice::open(None, &[])?;
    let mut sprites = PetSprites::new(&pet, base, Arc::new(|| {}));
    sprites.follow_soa_order(config);
    decoder.optional(&pet).for_each(|atlas| sprites.add(atlas));

    let Choice { row, pale, .. } = choose(&cue.situation, cue.mood.unwrap_or_default(), cue.hand, sprites.art());
    let cell = sprites.cell_of(row);
    let look = |clip: &Clip| Look { row, sprite: clip.at(at).sprite, facing: Facing::Right, eyes: Eyes::default() };
    let target = Rect::from_size(cell.to_f32().cast_unit());
    let quads = match sprites.art().clip(row).map(look).filter(|&look| sprites.load(look, at)) {
        Some(look) => sprites.quads(&mut device, look, target, cell)?,
        None => Vec::new(),
    };
    let quads = quads.into_iter().map(|quad| Quad { pale, ..quad }).collect();
    let mut rgba = device.renderer.draw_image(&Scene { size: cell.cast_unit(), quads, ..Scene::default() })?;
    if decoder.alpha == Alpha::Premultiplied {
        rgba.as_chunks_mut().0.iter_mut().for_each(straighten);
    }
    let wrong_length = RenderError::WrongLength { width: cell.width, height: cell.height, bytes: rgba.len() };
    Ok(RgbaImage::from_raw(cell.width, cell.height, rgba).ok_or(wrong_length)?)
}

fn straighten([colour @ .., alpha]: &mut [u8; 4]) {
    let alpha = u16::from(*alpha);
    for channel in colour {
        *channel = (u16::from(*channel) * 255 + alpha / 2).checked_div(alpha).unwrap_or(0).min(255) as u8;
    }
}
