//! Loads the art that every pet must have: a Codex sheet, or the images of a pi-sprite pet.

mod codex;
mod images;

use std::collections::BTreeMap;

use codogotchi_core::clip::{Clip, Frame, Playback, STRIP_FRAME_TIME};
use codogotchi_core::rows::Tier;

use crate::atlas::{Atlas, AtlasBuilder};
use crate::error::{Fault, PetError};
use crate::manifest::Manifest;
use crate::manifest::extras::Extras;
use crate::sheets::SheetKind;
use codex::CodexSheet;
pub use images::{BaseImage, BaseImages, FrameLayout, idle_image};

/// The Codex row that shows each pi-sprite state.
const CODEX_ROWS: [u8; 5] = [0, 8, 7, 3, 5];

pub fn load(base_images: BaseImages, manifest: &Manifest, mut builder: AtlasBuilder) -> Result<Atlas, PetError> {
    let BaseImages { idle, others, mut warnings } = base_images;
    let idle_file = idle.image_file.path.clone();
    let extras = &manifest.extras;
    let mut clips = BTreeMap::new();
    let (mut looks, mut neutral) = (None, None);

    let tier = idle.layout.tier();
    if let FrameLayout::Sheet(grid) = idle.layout {
        let source = builder.add(idle.image_file.decode()?);
        drop(idle);
        for (index, row) in (0..grid.rows).zip(SheetKind::Codex.rows()) {
            builder.apply_row_options(row, &grid.row_of(source, index), extras);
        }
        let mut sheet = CodexSheet { builder: &mut builder, source, grid };
        clips = sheet.clips(manifest, &mut warnings);
        (looks, neutral) = (sheet.looks(), sheet.neutral());
    } else if let Some(clip) = state_clip(&idle, 0, extras, &mut builder)? {
        clips.insert(tier.row(0), clip);
    }
    if !clips.contains_key(&tier.row(0)) {
        let cause = if tier == Tier::Codex { "its idle row has no visible cell" } else { "it shows nothing" };
        return Err(PetError::new(Fault::Blank, idle_file, cause, "draw the idle pose, which every pet needs"));
    }

    for (state, base_image) in others {
        let row = tier.row(if tier == Tier::Codex { CODEX_ROWS[usize::from(state)] } else { state });
        match state_clip(&base_image, state, extras, &mut builder) {
            Ok(Some(clip)) => {
                clips.insert(row, clip);
            }
            Ok(None) => {}
            Err(error) => warnings.push(error),
        }
    }
    let mut atlas = Atlas { clips, looks, neutral, warnings, ..builder.finish() };
    atlas.choose_stills(tier.row(0));
    Ok(atlas)
}

/// The clip in the image of one pi-sprite state, if it shows anything.
fn state_clip(
    base_image: &BaseImage,
    state: u8,
    extras: &Extras,
    builder: &mut AtlasBuilder,
) -> Result<Option<Clip>, PetError> {
    let BaseImage { image_file, layout, .. } = base_image;
    let row = Tier::PiSprite.row(state);
    let mut frames = Vec::new();
    let strip_frame = |sprite| Frame { sprite, duration: STRIP_FRAME_TIME };
    match *layout {
        FrameLayout::Sheet(grid) => {
            let source = builder.add(image_file.decode()?);
            return Ok(CodexSheet { builder, source, grid }.row_clip(CODEX_ROWS[usize::from(state)]));
        }
        FrameLayout::Strip(grid) => {
            let source = builder.add(image_file.decode()?);
            builder.apply_row_options(row, &grid.row_of(source, 0), extras);
            let sprites = (0..grid.columns).filter_map(|column| builder.visible(source, grid.rect(0, column)));
            frames.extend(sprites.map(strip_frame));
        }
        FrameLayout::Still => {
            let source = builder.add(image_file.decode_upright()?);
            builder.apply_row_options(row, &[(source, builder.whole(source))], extras);
            frames.extend(builder.visible(source, builder.whole(source)).map(strip_frame));
        }
        FrameLayout::Animated => {
            let (images, times): (Vec<_>, Vec<_>) = image_file.decode_frames()?.into_iter().unzip();
            let sources: Vec<_> = images.into_iter().map(|image| builder.add(image)).collect();
            let cells: Vec<_> = sources.into_iter().map(|source| (source, builder.whole(source))).collect();
            builder.apply_row_options(row, &cells, extras);
            if !cells.iter().all(|&(source, cell)| builder.is_blank(source, cell)) {
                let frame = |((source, cell), duration)| Frame { sprite: builder.sprite(source, cell), duration };
                frames.extend(cells.into_iter().zip(times).map(frame));
            }
        }
    }
    Ok(Clip::new(frames, Playback::Loop))
}
