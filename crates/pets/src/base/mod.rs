//! A pet's required art: a Codex sheet, or the images of a pi-sprite pet.

mod codex;
mod plan;

use std::collections::BTreeMap;

use codogotchi_core::clip::{Clip, Frame, Playback, STRIP_FRAME_TIME};
use codogotchi_core::rows::Tier;

use crate::atlas::{Alpha, Atlas, Builder};
use crate::error::{Fault, PetError};
use crate::manifest::Manifest;
use codex::CodexSheet;
pub use plan::{Cut, Part, Plan, idle_image};

/// The Codex row that shows each pi-sprite state.
const CODEX_ROWS: [u8; 5] = [0, 8, 7, 3, 5];

pub fn load(plan: Plan, manifest: &Manifest, alpha: Alpha) -> Result<Atlas, PetError> {
    let Plan { idle, others, mut warnings } = plan;
    let idle_file = idle.picture.file.clone();
    let mut builder = Builder::new(alpha);
    let (mut clips, mut looks, mut neutral) = (BTreeMap::new(), None, None);

    let tier = idle.cut.tier();
    if let Cut::Sheet(grid) = idle.cut {
        let source = builder.add(idle.picture.decode()?);
        drop(idle);
        let mut sheet = CodexSheet { builder: &mut builder, source, grid };
        clips = sheet.clips(manifest, &mut warnings);
        (looks, neutral) = (sheet.looks(), sheet.neutral());
    } else {
        clips.extend(state_clip(&idle, 0, &mut builder)?.map(|clip| (tier.row(0), clip)));
    }
    if !clips.contains_key(&tier.row(0)) {
        let cause = if tier == Tier::Codex { "its idle row has no visible cell" } else { "it shows nothing" };
        return Err(PetError::new(Fault::Blank, idle_file, cause, "draw the idle pose, which every pet needs"));
    }

    for (state, part) in others {
        let row = tier.row(if tier == Tier::Codex { CODEX_ROWS[usize::from(state)] } else { state });
        match state_clip(&part, state, &mut builder) {
            Ok(clip) => clips.extend(clip.map(|clip| (row, clip))),
            Err(error) => warnings.push(error),
        }
    }
    Ok(Atlas { clips, looks, neutral, warnings, ..builder.finish() })
}

/// The clip in the image of one pi-sprite state, if it shows anything.
fn state_clip(Part { picture, cut, .. }: &Part, state: u8, builder: &mut Builder) -> Result<Option<Clip>, PetError> {
    let mut frames = Vec::new();
    let strip_frame = |sprite| Frame { sprite, duration: STRIP_FRAME_TIME };
    match *cut {
        Cut::Sheet(grid) => {
            let source = builder.add(picture.decode()?);
            return Ok(CodexSheet { builder, source, grid }.row_clip(CODEX_ROWS[usize::from(state)]));
        }
        Cut::Strip(grid) => {
            let source = builder.add(picture.decode()?);
            let sprites = (0..grid.columns).filter_map(|column| builder.visible(source, grid.rect(0, column)));
            frames.extend(sprites.map(strip_frame));
        }
        Cut::Still => {
            let source = builder.add(picture.decode_upright()?);
            frames.extend(builder.visible(source, builder.whole(source)).map(strip_frame));
        }
        Cut::Animated => {
            let mut shows_anything = false;
            for (image, duration) in picture.decode_frames()? {
                let source = builder.add(image);
                shows_anything |= !builder.is_blank(source, builder.whole(source));
                frames.push(Frame { sprite: builder.sprite(source, builder.whole(source)), duration });
            }
            frames.retain(|_| shows_anything);
        }
    }
    Ok(Clip::new(frames, Playback::Loop))
}
