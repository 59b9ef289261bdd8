//! Which files hold a pet's required art, and how each is cut. Only their headers are read.

use codogotchi_core::geometry::{STANDARD_CELL, Sheet, Size, size2};
use codogotchi_core::rows::Tier;

use crate::error::{Fault, PetError};
use crate::grid::{Grid, by};
use crate::limits;
use crate::manifest::{DeclaredGrid, Manifest, keys, unusable};
use crate::package::Package;
use crate::picture::{Picture, identify, too_many_pixels};
use crate::sheets::SheetKind;

pub struct Plan {
    pub idle: Part,
    /// The pi-sprite states that have an image of their own.
    pub others: Vec<(u8, Part)>,
    pub warnings: Vec<PetError>,
}

pub struct Part {
    /// In the package.
    pub name: String,
    pub picture: Picture,
    pub cut: Cut,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Cut {
    /// Codex rows.
    Sheet(Grid),
    /// Frames side by side.
    Strip(Grid),
    Still,
    Animated,
}

impl Cut {
    pub fn tier(self) -> Tier {
        if matches!(self, Self::Sheet(_)) { Tier::Codex } else { Tier::PiSprite }
    }
}

impl Part {
    pub fn cell(&self) -> Size<u32, Sheet> {
        match self.cut {
            Cut::Sheet(grid) | Cut::Strip(grid) => grid.cell,
            Cut::Still | Cut::Animated => self.picture.size,
        }
    }
}

impl Plan {
    pub fn new(package: &Package, manifest: &Manifest) -> Result<Self, PetError> {
        let (idle_name, stale) = idle_image(package, manifest)?;
        let mut warnings = Vec::from_iter(stale);
        let idle = part(package, manifest, &idle_name, &mut warnings)?;
        let (mut pixels, mut cell) = (idle.picture.pixels(), idle.cell());
        let mut others = Vec::new();
        for (state, name) in (0..).zip(&manifest.sprites).skip(1) {
            let Some(name) = name else { continue };
            let name = package.find(name).unwrap_or_else(|| name.clone());
            if name == idle_name {
                continue;
            }
            match part(package, manifest, &name, &mut warnings) {
                Ok(part) => {
                    (pixels, cell) = (pixels + part.picture.pixels(), cell.max(part.cell()));
                    if pixels.max(cell.to_u64().area()) > limits::PIXELS {
                        return Err(too_many_pixels(&part.picture.file, "it takes the pet's images together"));
                    }
                    others.push((state, part));
                }
                Err(error) => warnings.push(error),
            }
        }
        Ok(Self { idle, others, warnings })
    }

    /// The cell that holds every part's.
    pub fn cell(&self) -> Size<u32, Sheet> {
        self.parts().map(Part::cell).fold(Size::zero(), Size::max)
    }

    pub fn parts(&self) -> impl Iterator<Item = &Part> {
        [&self.idle].into_iter().chain(self.others.iter().map(|(_, part)| part))
    }
}

/// The file that holds the idle pose, with a warning if the manifest names another.
pub fn idle_image(package: &Package, manifest: &Manifest) -> Result<(String, Option<PetError>), PetError> {
    let declared = manifest.sheet.as_ref().or(manifest.sprites[0].as_ref());
    if let Some(name) = declared.and_then(|name| package.find(name)) {
        return Ok((name, None));
    }
    // Petdex's installer renames the sheet and leaves the manifest alone.
    let other = manifest.sprites[0].as_ref().and_then(|name| package.find(name));
    match (other.or_else(|| SheetKind::Codex.find(package)), declared) {
        (Some(name), None) => Ok((name, None)),
        (Some(name), Some(declared)) => {
            let cause = format!("it names {declared}, which is not there, so {name} is used");
            Ok((name, Some(PetError::new(Fault::StalePath, &manifest.file, cause, "correct the name"))))
        }
        (None, None) if manifest.mentions_video() => {
            let cause = "it describes a video pet, and those cannot be played";
            Err(PetError::new(Fault::FileType, &manifest.file, cause, identify::VIDEO_REMEDY))
        }
        (None, _) => {
            let name = declared.map_or(SheetKind::Codex.file_name(), String::as_str);
            let remedy = "put the image there, or name it under \"spritesheetPath\" in the manifest";
            Err(PetError::new(Fault::Missing, package.path_of(name), "there is no such file", remedy))
        }
    }
}

fn part(package: &Package, manifest: &Manifest, name: &str, warnings: &mut Vec<PetError>) -> Result<Part, PetError> {
    let picture = Picture::open(package, name)?;
    let is_pi_sprite = manifest.sprites.iter().any(Option::is_some);
    let codex = Grid::codex(picture.size, keys::count(&manifest.json, &["spriteVersionNumber", "spriteVersion"]));
    let declared = Grid::declared(picture.size, manifest.grid);
    let is_described = !manifest.tracks.is_empty() || manifest.grid.rows.is_some();

    let cut = if is_pi_sprite && picture.frames > 1 {
        Cut::Animated
    } else if let Some(grid) = declared.filter(|grid| grid.is_atlas() || (is_described && !is_pi_sprite)) {
        Cut::Sheet(grid)
    } else if is_pi_sprite {
        let is_named_sheet = name.to_lowercase().contains("spritesheet") && declared.is_none();
        match codex.filter(|grid| is_named_sheet || grid.cell == STANDARD_CELL) {
            Some(grid) => Cut::Sheet(grid),
            None => strip(picture.size, manifest.grid).map_or(Cut::Still, Cut::Strip),
        }
    } else {
        // A `frame` as large as the image describes the sheet, not a cell.
        match (declared.filter(|grid| grid.cell != picture.size), codex) {
            (Some(grid), _) if grid.rows == 1 => Cut::Strip(grid),
            (Some(grid), _) => Cut::Sheet(grid),
            (None, Some(grid)) => {
                if declared.is_none() && manifest.grid.width.is_some_and(|width| width != grid.cell.width) {
                    let cause = format!("its cell size does not tile the {} sheet", by(picture.size));
                    warnings.push(unusable(&manifest.file, cause));
                }
                Cut::Sheet(grid)
            }
            (None, None) => {
                let cause =
                    format!("it is {}, which does not divide into 8 columns and 9 or 11 rows", by(picture.size));
                let remedy = "make it 1536x1872 or 1536x2288, or give a \"frame\" that tiles it in the manifest";
                return Err(PetError::new(Fault::Grid, &picture.file, cause, remedy));
            }
        }
    };
    if let Cut::Sheet(grid) | Cut::Strip(grid) = cut
        && !grid.is_within_limit()
    {
        let cause = format!("it has {}x{} cells, and the limit is {}", grid.columns, grid.rows, limits::FRAMES);
        return Err(PetError::new(Fault::Limit, &picture.file, cause, "use fewer, larger cells"));
    }
    Ok(Part { name: name.to_owned(), picture, cut })
}

/// The top row, with as many whole frames as fit.
fn strip(image: Size<u32, Sheet>, frame: DeclaredGrid) -> Option<Grid> {
    let width = frame.width.or(frame.height)?.min(image.width);
    let height = frame.height.unwrap_or(image.height).min(image.height);
    Some(Grid { cell: size2(width, height), columns: image.width / width, rows: 1 })
}
