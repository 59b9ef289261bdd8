//! The kinds of sheet with their file names, and the loading of the optional ones.

use std::collections::BTreeMap;
use std::path::Path;

use codogotchi_core::clip::{CODEX_FRAME_COUNTS, Clip, Frame, Playback, TIER_FRAME_TIME};
use codogotchi_core::rows::{Row, Tier};

use crate::atlas::{Atlas, AtlasBuilder};
use crate::error::{Fault, PetError};
use crate::grid::{COLUMNS, Grid, size_text};
use crate::image_file::ImageFile;
use crate::manifest::extras::Extras;
use crate::package::Package;

codogotchi_core::named_enum! {
    pub enum SheetKind as "sheet" {
        Codex = "codex",
        Basic = "basic",
        Enhanced = "enhanced",
        Soa = "soa",
        /// The 8x11 sheet that Basic and Enhanced replaced.
        OldLite = "lite",
    }
}

/// What each row of the old lite sheet stands in for. Its idle row gives way to the base sheet's.
const OLD_LITE_ROWS: [Row; 11] = [
    Tier::Codex.row(0),
    Tier::Enhanced.row(0),
    Tier::Enhanced.row(1),
    Tier::Basic.row(1),
    Tier::Basic.row(2),
    Tier::Basic.row(3),
    Tier::Basic.row(4),
    Tier::Basic.row(5),
    Tier::Enhanced.row(2),
    Tier::Basic.row(6),
    Tier::Basic.row(7),
];

impl SheetKind {
    pub const fn file_name(self) -> &'static str {
        match self {
            Self::Codex => "spritesheet.webp",
            Self::Basic => "codogotchi-lite-basic-spritesheet.webp",
            Self::Enhanced => "codogotchi-lite-enhanced-spritesheet.webp",
            Self::Soa => "codogotchi-soa-spritesheet.webp",
            Self::OldLite => "codogotchi-lite-spritesheet.webp",
        }
    }

    /// The tiers that it has rows of.
    pub const fn tiers(self) -> &'static [Tier] {
        match self {
            Self::Codex => &[Tier::Codex],
            Self::Basic => &[Tier::Basic],
            Self::Enhanced => &[Tier::Enhanced],
            Self::Soa => &[Tier::Soa],
            Self::OldLite => &[Tier::Basic, Tier::Enhanced],
        }
    }

    /// By the file's name, whatever its extension.
    pub(crate) fn of_file(file: &Path) -> Option<Self> {
        let stem = file.file_stem()?;
        let has_stem =
            |kind: &Self| Path::new(kind.file_name()).file_stem().is_some_and(|own| own.eq_ignore_ascii_case(stem));
        Self::ALL.iter().copied().find(has_stem)
    }

    /// From the top. For Codex, the rows of v2.
    pub(crate) fn rows(self) -> Vec<Row> {
        match *self.tiers() {
            [tier] => (0..tier.row_names().len()).map(|index| tier.row(index as u8)).collect(),
            _ => OLD_LITE_ROWS.to_vec(),
        }
    }

    pub(crate) fn find(self, package: &Package) -> Option<String> {
        package.find(self.file_name()).or_else(|| package.find(&self.file_name().replace(".webp", ".png")))
    }

    /// The grid of an optional sheet.
    pub(crate) fn grid(self, image_file: &ImageFile) -> Result<Grid, PetError> {
        let rows = self.rows().len() as u32;
        Grid::divide(image_file.size, COLUMNS, rows).ok_or_else(|| {
            let cause =
                format!("it is {}, which does not divide into 8 columns and {rows} rows", size_text(image_file.size));
            PetError::new(Fault::Grid, &image_file.path, cause, format!("make it 1536x{}", rows * 208))
        })
    }
}

pub fn row_name(row: Row) -> &'static str {
    row.tier.row_names()[usize::from(row.index)]
}

/// The frames that its format gives a row. The neutral pose is not one of them.
pub fn standard_frames(row: Row) -> u32 {
    match CODEX_FRAME_COUNTS.get(usize::from(row.index)) {
        Some(&count) if row.tier == Tier::Codex => count as u32,
        _ => COLUMNS,
    }
}

/// A Basic, Enhanced, SoA or old lite sheet that a pet has.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct OptionalSheet {
    pub(crate) kind: SheetKind,
    pub(crate) name: String,
}

impl OptionalSheet {
    pub fn tiers(&self) -> &'static [Tier] {
        self.kind.tiers()
    }

    /// The sheets that serve, Basic before Enhanced, and a warning for each that is orphaned or deprecated.
    pub(crate) fn find_all(package: &Package) -> (Vec<Self>, Vec<PetError>) {
        let find = |kind: SheetKind| kind.find(package).map(|name| Self { kind, name });
        let (basic, mut enhanced) = (find(SheetKind::Basic), find(SheetKind::Enhanced));
        let mut warnings = Vec::new();
        if basic.is_none()
            && let Some(orphan) = enhanced.take()
        {
            warnings.push(orphan.orphaned(package));
        }
        let basic = basic.or_else(|| {
            let old = find(SheetKind::OldLite)?;
            let (cause, remedy) = ("the 8x11 lite sheet is deprecated", "split it into a Basic and an Enhanced sheet");
            warnings.push(PetError::new(Fault::Deprecated, package.path_of(&old.name), cause, remedy));
            Some(old)
        });
        ([basic, enhanced, find(SheetKind::Soa)].into_iter().flatten().collect(), warnings)
    }

    pub(crate) fn orphaned(&self, package: &Package) -> PetError {
        let cause = "the Enhanced sheet is left out, because it needs the Basic one";
        let remedy = format!("add a working {}", SheetKind::Basic.file_name());
        PetError::new(Fault::Orphan, package.path_of(&self.name), cause, remedy)
    }

    pub(crate) fn load(
        &self,
        image_file: ImageFile,
        grid: Grid,
        extras: &Extras,
        mut builder: AtlasBuilder,
    ) -> Result<Atlas, PetError> {
        let source = builder.add(image_file.decode()?);
        drop(image_file);
        let mut clips = BTreeMap::new();
        for (index, row) in (0..).zip(self.kind.rows()).filter(|(_, row)| row.tier != Tier::Codex) {
            builder.apply_row_options(row, &grid.row_of(source, index), extras);
            let sprites = (0..grid.columns).filter_map(|column| builder.visible(source, grid.rect(index, column)));
            let frames = sprites.map(|sprite| Frame { sprite, duration: TIER_FRAME_TIME });
            if let Some(clip) = Clip::new(frames, Playback::Loop) {
                clips.insert(row, clip);
            }
        }
        Ok(Atlas { clips, cell: grid.cell, ..builder.finish() })
    }
}
