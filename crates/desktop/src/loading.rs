//! Decodes a pet's sheets, and reports what is wrong with them.

use codogotchi_core::gate::SoaOrder;
use codogotchi_core::rows::Tier;
use codogotchi_pets::{Alpha, Atlas, Library, OptionalSheet, Pet, PetError};
use codogotchi_store::Config;

use crate::costume::Decoded;

fn base(pet: &Pet, alpha: Alpha) -> Result<Decoded, PetError> {
    let atlas = pet.load_base(alpha)?;
    pet.warnings().iter().for_each(|warning| log::warn!("{warning}"));
    Ok(reported(atlas))
}

/// Each is decoded when the iterator reaches it. A broken sheet costs that sheet alone.
pub fn optional(pet: &Pet, alpha: Alpha) -> impl Iterator<Item = Decoded> {
    let mut has_basic = false;
    let load = move |sheet: OptionalSheet| {
        if sheet.tiers() == [Tier::Enhanced] && !has_basic {
            log::warn!("the Enhanced sheet of {} is not used, because it needs the Basic one", pet.name());
            return None;
        }
        let atlas = pet.load_optional(&sheet, alpha).inspect_err(|error| log::warn!("{error}")).ok()?;
        has_basic |= sheet.tiers().contains(&Tier::Basic);
        Some(reported(atlas))
    };
    pet.optional_sheets().into_iter().filter_map(load)
}

fn reported(atlas: Atlas) -> Decoded {
    atlas.warnings.iter().for_each(|warning| log::warn!("{warning}"));
    atlas.into()
}

/// The pet that the settings name, or the bundled one if it cannot be loaded.
pub fn or_bundled(loaded: Result<(Pet, Decoded), PetError>, alpha: Alpha) -> Result<(Pet, Decoded), PetError> {
    loaded.or_else(|error| {
        let bundled = Pet::bundled();
        log::warn!("{error}. {} stands in", bundled.name());
        base(&bundled, alpha).map(|sheet| (bundled, sheet))
    })
}

/// Opens a pet by id or folder, or the bundled one for `None`, and decodes its base sheet.
pub fn open(library: &Library, selector: Option<&str>, alpha: Alpha) -> Result<(Pet, Decoded), PetError> {
    let pet = selector.map_or_else(|| Ok(Pet::bundled()), |selector| library.open(selector))?;
    base(&pet, alpha).map(|sheet| (pet, sheet))
}

/// The user's setting for this pet, or else its manifest's.
pub fn soa_order(pet: &Pet, config: &Config) -> SoaOrder {
    config.soa_order.get(pet.id()).copied().unwrap_or(pet.soa_order())
}
