//! Checks that each accessory is worn and fits in the cell, which is all that a sheet's row may draw in.

use codogotchi_core::extras::Facing;
use codogotchi_core::rows::Tier;

use super::craft;
use crate::atlas::Alpha;
use crate::pet::Pet;
use crate::sheets::row_name;
use crate::validate::report::{Report, Rule, Source};

const CUT_OFF: Rule = craft(Rule::new("accessory-clipped"), Source::Ours);
const UNWORN: Rule = craft(Rule::new("accessory-unworn"), Source::Ours);

pub fn check(pet: &Pet, report: &mut Report) {
    let accessories = &pet.manifest.extras.accessories;
    if accessories.is_empty() {
        return;
    }
    let Ok((mut sprite_layers, _)) = pet.load_layers() else { return };
    let rows: Vec<_> = sprite_layers.rows().map(|(row, _)| row).collect();
    let count_layers = |sprite_layers: &crate::SpriteLayers<_>| {
        let frames = rows.iter().flat_map(|&row| sprite_layers.frames(row, Facing::Right));
        frames.map(|look| sprite_layers.layers(look, sprite_layers.base().cell).len()).sum::<usize>()
    };
    let bare = count_layers(&sprite_layers);
    for (name, image) in accessories {
        let Some(Ok(atlas)) = pet.load_accessory(name, Alpha::Straight) else { continue };
        sprite_layers.add(atlas);
        let file = pet.package.path_of(image);
        if count_layers(&sprite_layers) == bare {
            let remedy = "give the rows \"head\" and \"eyes\" anchors, and draw it in the poses that they name";
            report.add(UNWORN, &file, "no frame shows it", remedy);
        }
        let is_cut = |row: &&_| !sprite_layers.overhang_of(sprite_layers.frames(**row, Facing::Right)).is_zero();
        let cut: Vec<_> =
            rows.iter().filter(|row| row.tier != Tier::Extra).filter(is_cut).map(|&row| row_name(row)).collect();
        if !cut.is_empty() {
            let message = format!("the edge of the cell cuts it off in {}", cut.join(", "));
            report.add(CUT_OFF, &file, message, "make it smaller, or take the anchor out of those frames");
        }
    }
}
