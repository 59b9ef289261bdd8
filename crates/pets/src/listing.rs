//! `pet list`: every pet once, with what it has or why it is broken.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use codogotchi_core::rows::Tier;

use crate::advice;
use crate::error::{Fault, PetError};
use crate::library::{Library, Origin};
use crate::package::file_name;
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
    /// Or the zip or sheet, for a pet that was dropped into our folder as one.
    pub folder: Option<PathBuf>,
}

impl Library {
    /// Sorted by id. Images are judged by their headers and their ends, so hundreds of pets list at once.
    pub fn list(&self) -> Vec<Listed> {
        let mut by_id = BTreeMap::new();
        for found in self.scan() {
            let listed = by_id.entry(found.id.clone()).or_insert_with(|| Listed::new(found.id, found.pet));
            if let Some(file) = found.path.as_deref().filter(|_| found.is_file) {
                listed.warn_if_passed_over(file);
            }
            listed.locations.push(Location { origin: found.origin, folder: found.path });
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

    /// A file that was dropped beside an installed pet of its id replaces nothing unasked. It may be meant to.
    fn warn_if_passed_over(&mut self, file: &Path) {
        let Some(in_use) = self.locations.first().and_then(|location| location.folder.as_deref()) else { return };
        let modified = |path: &Path| path.metadata().and_then(|metadata| metadata.modified()).ok();
        if modified(file) > modified(in_use) {
            let cause = format!("it is not used, because {} has the same id", file_name(in_use));
            let add = advice::command(&["pet", "add", &advice::argument(file)]);
            self.warnings.push(PetError::new(Fault::Duplicate, file, cause, format!("{add} replaces that with it")));
        }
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
