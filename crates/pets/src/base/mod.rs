//! A pet's required art: a Codex sheet, or the images of a pi-sprite pet.

mod codex;
mod plan;

use std::collections::BTreeMap;

use codogotchi_core::clip::{Clip, Frame, Playback, STRIP_FRAME_TIME};
use codogotchi_core::rows::Tier;

use crate::atlas::{Atlas, Builder};
use crate::error::{Fault, PetError};
use crate::manifest::Manifest;
use crate::manifest::extras::Extras;
use crate::sheets::SheetKind;
use codex::CodexSheet;
pub use plan::{Cut, Part, Plan, idle_image};

/// The Codex row that shows each pi-sprite state.
const CODEX_ROWS: [u8; 5] = [0, 8, 7, 3, 5];

pub fn load(plan: Plan, manifest: &Manifest, mut builder: Builder) -> Result<Atlas, PetError> {
    let Plan { idle, others, mut warnings } = plan;
    let idle_file = idle.picture.file.clone();
    let extras = &manifest.extras;
    let (mut clips, mut looks, mut neutral) = (BTreeMap::new(), None, None);

    let tier = idle.cut.tier();
    if let Cut::Sheet(grid) = idle.cut {
        let source = builder.add(idle.picture.decode()?);
        drop(idle);
        for (index, row) in (0..grid.rows).zip(SheetKind::Codex.rows()) {
            builder.rig(row, &grid.row_of(source, index), extras);
        }
        let mut sheet = CodexSheet { builder: &mut builder, source, grid };
        clips = sheet.clips(manifest, &mut warnings);
        (looks, neutral) = (sheet.looks(), sheet.neutral());
    } else {
        clips.extend(state_clip(&idle, 0, extras, &mut builder)?.map(|clip| (tier.row(0), clip)));
    }
    if !clips.contains_key(&tier.row(0)) {
        let cause = if tier == Tier::Codex { "its idle row has no visible cell" } else { "it shows nothing" };
        return Err(PetError::new(Fault::Blank, idle_file, cause, "draw the idle pose, which every pet needs"));
    }

    for (state, part) in others {
        let row = tier.row(if tier == Tier::Codex { CODEX_ROWS[usize::from(state)] } else { state });
        match state_clip(&part, state, extras, &mut builder) {
            Ok(clip) => clips.extend(clip.map(|clip| (row, clip))),
            Err(error) => warnings.push(error),
        }
    }
    let mut atlas = Atlas { clips, looks, neutral, warnings, ..builder.finish() };
    atlas.choose_stills(tier.row(0));
    Ok(atlas)
}

/// The clip in the image of one pi-sprite state, if it shows anything.
fn state_clip(part: &Part, state: u8, extras: &Extras, builder: &mut Builder) -> Result<Option<Clip>, PetError> {
    let (Part { picture, cut, .. }, row, mut frames) = (part, Tier::PiSprite.row(state), Vec::new());
    let strip_frame = |sprite| Frame { sprite, duration: STRIP_FRAME_TIME };
    match *cut {
        Cut::Sheet(grid) => {
            let source = builder.add(picture.decode()?);
            return Ok(CodexSheet { builder, source, grid }.row_clip(CODEX_ROWS[usize::from(state)]));
        }
        Cut::Strip(grid) => {
            let source = builder.add(picture.decode()?);
            builder.rig(row, &grid.row_of(source, 0), extras);
            let sprites = (0..grid.columns).filter_map(|column| builder.visible(source, grid.rect(0, column)));
            frames.extend(sprites.map(strip_frame));
        }
        Cut::Still => {
            let source = builder.add(picture.decode_upright()?);
            builder.rig(row, &[(source, builder.whole(source))], extras);
            frames.extend(builder.visible(source, builder.whole(source)).map(strip_frame));
        }
        Cut::Animated => {
            let (images, times): (Vec<_>, Vec<_>) = picture.decode_frames()?.into_iter().unzip();
            let sources: Vec<_> = images.into_iter().map(|image| builder.add(image)).collect();
            let cells: Vec<_> = sources.into_iter().map(|source| (source, builder.whole(source))).collect();
            builder.rig(row, &cells, extras);
            if !cells.iter().all(|&(source, cell)| builder.is_blank(source, cell)) {
                let frame = |((source, cell), duration)| Frame { sprite: builder.sprite(source, cell), duration };
                frames.extend(cells.into_iter().zip(times).map(frame));
            }
        }
    }
    Ok(Clip::new(frames, Playback::Loop))
}
