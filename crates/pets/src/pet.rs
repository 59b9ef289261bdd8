use std::path::Path;
use std::sync::Arc;

use codogotchi_core::gate::SoaOrder;
use codogotchi_core::geometry::STANDARD_CELL;

use crate::atlas::{Alpha, Atlas};
use crate::base::{self, Plan};
use crate::error::{Fault, PetError};
use crate::grid::{Grid, by, same_shape};
use crate::id;
use crate::manifest::Manifest;
use crate::package::{MANIFEST_NAMES, Package, file_name};
use crate::picture::Picture;
use crate::sheets::{OptionalSheet, SheetKind};
use crate::survey::Survey;

/// A pet whose manifest has been read. Its images are read afresh by each load.
#[derive(Debug, Clone)]
pub struct Pet {
    pub(crate) id: String,
    pub(crate) package: Arc<Package>,
    pub(crate) manifest: Arc<Manifest>,
}

impl Pet {
    /// The pet that is compiled into the program.
    pub fn bundled() -> Self {
        let manifest = Manifest::read(&Package::Bundled, MANIFEST_NAMES[0]).unwrap_or_default();
        Self::new(Package::Bundled, manifest)
    }

    /// From its folder, its manifest or a zip.
    pub fn open(path: &Path) -> Result<Self, PetError> {
        let (package, manifest_name) = locate(path)?;
        let manifest = Manifest::read(&package, &manifest_name)?;
        Ok(Self::new(package, manifest))
    }

    pub(crate) fn new(package: Package, manifest: Manifest) -> Self {
        let id = id::choose(manifest.id.as_deref(), &package.name());
        Self { id, package: Arc::new(package), manifest: Arc::new(manifest) }
    }

    pub fn id(&self) -> &str {
        &self.id
    }

    /// Like the other texts, one line that is safe in a terminal.
    pub fn name(&self) -> &str {
        self.manifest.name.as_deref().unwrap_or(&self.id)
    }

    pub fn description(&self) -> Option<&str> {
        self.manifest.description.as_deref()
    }

    /// Only to be shown.
    pub fn personality(&self) -> Option<&str> {
        self.manifest.personality.as_deref()
    }

    /// Absolute. The bundled pet and one in a zip have none.
    pub fn folder(&self) -> Option<&Path> {
        match &*self.package {
            Package::Folder(folder) => Some(folder),
            Package::Zip(_) | Package::Bundled => None,
        }
    }

    pub fn soa_order(&self) -> SoaOrder {
        self.manifest.soa_order
    }

    /// The names of the other colours that it comes in.
    pub fn palettes(&self) -> Vec<String> {
        self.manifest.names_under("palettes")
    }

    /// The names of the things that it can wear.
    pub fn accessories(&self) -> Vec<String> {
        self.manifest.names_under("accessories")
    }

    /// The Codex or pi-sprite rows. They always include the idle row.
    pub fn load_base(&self, alpha: Alpha) -> Result<Atlas, PetError> {
        base::load(self.plan()?, &self.manifest, alpha)
    }

    /// Basic comes before Enhanced, which must be dropped if Basic does not load.
    pub fn optional_sheets(&self) -> Vec<OptionalSheet> {
        OptionalSheet::find_all(&self.package).0
    }

    pub fn load_optional(&self, sheet: &OptionalSheet, alpha: Alpha) -> Result<Atlas, PetError> {
        let (picture, grid) = self.open_optional(sheet)?;
        sheet.load(picture, grid, alpha)
    }

    /// What shows without reading an image. Each [`Atlas`] carries the rest.
    pub fn warnings(&self) -> Vec<PetError> {
        self.manifest.warnings.iter().cloned().chain(OptionalSheet::find_all(&self.package).1).collect()
    }

    pub fn survey(&self) -> Survey {
        Survey::new(self.clone())
    }

    /// Loads every sheet that can be, one at a time, the base first. Returns the warnings.
    pub(crate) fn load_each(&self, mut take: impl FnMut(Atlas)) -> Result<Vec<PetError>, PetError> {
        let mut base = self.load_base(Alpha::Straight)?;
        let mut warnings = self.warnings();
        warnings.append(&mut base.warnings);
        take(base);
        let mut basic_failed = false;
        for sheet in self.optional_sheets() {
            match self.load_optional(&sheet, Alpha::Straight) {
                Ok(_) if sheet.kind == SheetKind::Enhanced && basic_failed => {
                    warnings.push(sheet.orphaned(&self.package))
                }
                Ok(atlas) => take(atlas),
                Err(error) => {
                    basic_failed |= sheet.kind == SheetKind::Basic;
                    warnings.push(error);
                }
            }
        }
        Ok(warnings)
    }

    pub(crate) fn plan(&self) -> Result<Plan, PetError> {
        Plan::new(&self.package, &self.manifest)
    }

    pub(crate) fn open_optional(&self, sheet: &OptionalSheet) -> Result<(Picture, Grid), PetError> {
        let picture = Picture::open(&self.package, &sheet.name)?;
        let grid = sheet.kind.grid(&picture)?;
        // A sheet with the wrong number of rows can divide evenly all the same. Its cells' shape gives it away.
        if !same_shape(grid.cell, STANDARD_CELL)
            && let Ok(base) = self.plan().map(|plan| plan.idle.cell())
            && !same_shape(grid.cell, base)
        {
            let cause = format!("its cells are {}, another shape than the base sheet's {}", by(grid.cell), by(base));
            let remedy = format!("make it {}x{}", base.width * grid.columns, base.height * grid.rows);
            return Err(PetError::new(Fault::Grid, &picture.file, cause, remedy));
        }
        Ok((picture, grid))
    }
}

/// The package at a path, and the name of its manifest.
pub(crate) fn locate(path: &Path) -> Result<(Package, String), PetError> {
    let metadata = path.metadata().map_err(|error| PetError::reading(path, &error))?;
    let package = if metadata.is_dir() {
        Package::folder(path)
    } else if !metadata.is_file() {
        return Err(PetError::new(Fault::FileType, path, "it is not a regular file", "name a pet's folder or zip"));
    } else if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json")) {
        return Ok((Package::folder(&path.with_file_name(".")), file_name(path)));
    } else {
        Package::zip(path)?
    };
    package.manifest_name().map(|name| (package, name))
}
