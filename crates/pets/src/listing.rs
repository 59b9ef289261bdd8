//! `pet list`: every pet once, with what it has or why it is broken.

use std::collections::BTreeMap;
use std::path::PathBuf;

use codogotchi_core::rows::Tier;

use crate::error::PetError;
use crate::library::{Library, Origin};
use crate::pet::Pet;
use crate::sheets::SheetKind;

#[derive(Debug)]
#[non_exhaustive]
pub struct Listed {
    pub id: String,
    /// Absent if the manifest cannot be read.
    pub pet: Option<Pet>,
    /// The first is the one in use.
    pub locations: Vec<Location>,
    pub tiers: Vec<Tier>,
    /// Why it cannot be drawn.
    pub problem: Option<PetError>,
    pub warnings: Vec<PetError>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Location {
    pub origin: Origin,
    pub folder: Option<PathBuf>,
}

impl Library {
    /// Sorted by id. Images are judged by their headers and their ends, so hundreds of pets list at once.
    pub fn list(&self) -> Vec<Listed> {
        let mut by_id = BTreeMap::new();
        for found in self.scan() {
            let listed = by_id.entry(found.id.clone()).or_insert_with(|| Listed::new(found.id, found.pet));
            listed.locations.push(Location { origin: found.origin, folder: found.folder });
        }
        by_id.into_values().collect()
    }
}

impl Listed {
    /// A pet that is in no library's folder.
    pub fn apart(pet: Pet) -> Self {
        Self::new(pet.id.clone(), Ok(pet))
    }

    fn new(id: String, pet: Result<Pet, PetError>) -> Self {
        let mut listed = Self {
            id,
            pet: pet.clone().ok(),
            locations: Vec::new(),
            tiers: Vec::new(),
            problem: None,
            warnings: Vec::new(),
        };
        listed.problem = pet.and_then(|pet| listed.inspect(&pet)).err();
        listed
    }

    fn inspect(&mut self, pet: &Pet) -> Result<(), PetError> {
        let base_images = pet.base_images()?;
        self.tiers.push(base_images.idle.layout.tier());
        self.warnings = [pet.warnings(), base_images.warnings].concat();
        for sheet in pet.optional_sheets() {
            match pet.open_optional(&sheet) {
                Ok(_) if sheet.kind == SheetKind::Enhanced && !self.tiers.contains(&Tier::Basic) => {}
                Ok(_) => self.tiers.extend(sheet.tiers()),
                Err(error) => self.warnings.push(error),
            }
        }
        Ok(())
    }
}
