//! Finds the files of a pet's required art, and how the frames lie in each. Only their headers are read.

use codogotchi_core::geometry::{STANDARD_CELL, Sheet, Size, size2};
use codogotchi_core::rows::Tier;

use crate::error::{Fault, PetError};
use crate::grid::{Grid, size_text};
use crate::image_file::{ImageFile, file_type, too_many_pixels};
use crate::limits;
use crate::manifest::{DeclaredGrid, Manifest, keys, unusable};
use crate::package::Package;
use crate::sheets::SheetKind;

pub struct BaseImages {
    pub idle: BaseImage,
    /// The pi-sprite states that have an image of their own.
    pub others: Vec<(u8, BaseImage)>,
    pub warnings: Vec<PetError>,
}

pub struct BaseImage {
    /// In the package.
    pub name: String,
    pub image_file: ImageFile,
    pub layout: FrameLayout,
}

/// How the frames lie in an image.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FrameLayout {
    /// Codex rows.
    Sheet(Grid),
    /// Frames side by side.
    Strip(Grid),
    Still,
    Animated,
}

impl FrameLayout {
    pub fn tier(self) -> Tier {
        if matches!(self, Self::Sheet(_)) { Tier::Codex } else { Tier::PiSprite }
    }
}

impl BaseImage {
    pub fn cell(&self) -> Size<u32, Sheet> {
        match self.layout {
            FrameLayout::Sheet(grid) | FrameLayout::Strip(grid) => grid.cell,
            FrameLayout::Still | FrameLayout::Animated => self.image_file.size,
        }
    }
}

impl BaseImages {
    pub fn new(package: &Package, manifest: &Manifest) -> Result<Self, PetError> {
        let (idle_name, stale) = idle_image(package, manifest)?;
        let mut warnings = Vec::from_iter(stale);
        let idle = open_image(package, manifest, &idle_name, &mut warnings)?;
        let (mut pixels, mut cell) = (idle.image_file.pixels(), idle.cell());
        let mut others = Vec::new();
        for (state, name) in (0..).zip(&manifest.sprites).skip(1) {
            let Some(name) = name else { continue };
            let name = package.find(name).unwrap_or_else(|| name.clone());
            if name == idle_name {
                continue;
            }
            match open_image(package, manifest, &name, &mut warnings) {
                Ok(base_image) => {
                    (pixels, cell) = (pixels + base_image.image_file.pixels(), cell.max(base_image.cell()));
                    if pixels.max(cell.to_u64().area()) > limits::PIXELS {
                        return Err(too_many_pixels(&base_image.image_file.path, "it takes the pet's images together"));
                    }
                    others.push((state, base_image));
                }
                Err(error) => warnings.push(error),
            }
        }
        Ok(Self { idle, others, warnings })
    }

    /// The cell that holds every image's.
    pub fn cell(&self) -> Size<u32, Sheet> {
        self.all().map(BaseImage::cell).fold(Size::zero(), Size::max)
    }

    pub fn all(&self) -> impl Iterator<Item = &BaseImage> {
        [&self.idle].into_iter().chain(self.others.iter().map(|(_, base_image)| base_image))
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
            Err(PetError::new(Fault::FileType, &manifest.file, cause, file_type::VIDEO_REMEDY))
        }
        (None, _) => {
            let name = declared.map_or(SheetKind::Codex.file_name(), String::as_str);
            let remedy = "put the image there, or name it under \"spritesheetPath\" in the manifest";
            Err(PetError::new(Fault::Missing, package.path_of(name), "there is no such file", remedy))
        }
    }
}

fn open_image(
    package: &Package,
    manifest: &Manifest,
    name: &str,
    warnings: &mut Vec<PetError>,
) -> Result<BaseImage, PetError> {
    let image_file = ImageFile::open(package, name)?;
    let is_pi_sprite = manifest.sprites.iter().any(Option::is_some);
    let codex = Grid::codex(image_file.size, keys::count(&manifest.json, &["spriteVersionNumber", "spriteVersion"]));
    let declared = Grid::declared(image_file.size, manifest.grid);
    let is_described = !manifest.tracks.is_empty() || manifest.grid.rows.is_some();

    let layout = if is_pi_sprite && image_file.frames > 1 {
        FrameLayout::Animated
    } else if let Some(grid) = declared.filter(|grid| grid.is_atlas() || (is_described && !is_pi_sprite)) {
        FrameLayout::Sheet(grid)
    } else if is_pi_sprite {
        let is_named_sheet = name.to_lowercase().contains("spritesheet") && declared.is_none();
        match codex.filter(|grid| is_named_sheet || grid.cell == STANDARD_CELL) {
            Some(grid) => FrameLayout::Sheet(grid),
            None => strip(image_file.size, manifest.grid).map_or(FrameLayout::Still, FrameLayout::Strip),
        }
    } else {
        // A `frame` as large as the image describes the sheet, not a cell.
        match (declared.filter(|grid| grid.cell != image_file.size), codex) {
            (Some(grid), _) if grid.rows == 1 => FrameLayout::Strip(grid),
            (Some(grid), _) => FrameLayout::Sheet(grid),
            (None, Some(grid)) => {
                if declared.is_none() && manifest.grid.width.is_some_and(|width| width != grid.cell.width) {
                    let cause = format!("its cell size does not tile the {} sheet", size_text(image_file.size));
                    warnings.push(unusable(&manifest.file, cause));
                }
                FrameLayout::Sheet(grid)
            }
            (None, None) => {
                let cause = format!(
                    "it is {}, which does not divide into 8 columns and 9 or 11 rows",
                    size_text(image_file.size)
                );
                let remedy = "make it 1536x1872 or 1536x2288, or give a \"frame\" that tiles it in the manifest";
                return Err(PetError::new(Fault::Grid, &image_file.path, cause, remedy));
            }
        }
    };
    if let FrameLayout::Sheet(grid) | FrameLayout::Strip(grid) = layout
        && !grid.is_within_limit()
    {
        let cause = format!("it has {}x{} cells, and the limit is {}", grid.columns, grid.rows, limits::FRAMES);
        return Err(PetError::new(Fault::Limit, &image_file.path, cause, "use fewer, larger cells"));
    }
    Ok(BaseImage { name: name.to_owned(), image_file, layout })
}

/// The top row, with as many whole frames as fit.
fn strip(image: Size<u32, Sheet>, frame: DeclaredGrid) -> Option<Grid> {
    let width = frame.width.or(frame.height)?.min(image.width);
    let height = frame.height.unwrap_or(image.height).min(image.height);
    Some(Grid { cell: size2(width, height), columns: image.width / width, rows: 1 })
}
