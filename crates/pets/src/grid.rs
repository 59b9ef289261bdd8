//! How an image divides into cells.

use codogotchi_core::geometry::{Rect, STANDARD_CELL, Sheet, Size, rect, size2};

use crate::atlas::ImageIndex;
use crate::limits;
use crate::manifest::DeclaredGrid;

pub const COLUMNS: u32 = 8;
pub const V1_ROWS: u32 = 9;
pub const V2_ROWS: u32 = 11;
/// The column of the idle row that may hold the neutral pose.
pub const NEUTRAL_COLUMN: u32 = 6;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Grid {
    pub cell: Size<u32, Sheet>,
    pub columns: u32,
    pub rows: u32,
}

impl Grid {
    /// `None` unless these cells tile the image exactly.
    pub fn divide(image: Size<u32, Sheet>, columns: u32, rows: u32) -> Option<Self> {
        let tiles = image.width.is_multiple_of(columns) && image.height.is_multiple_of(rows);
        tiles.then(|| Self { cell: size2(image.width / columns, image.height / rows), columns, rows })
    }

    pub fn whole(image: Size<u32, Sheet>) -> Self {
        Self { cell: image, columns: 1, rows: 1 }
    }

    /// A Codex sheet at any scale. A height that divides both ways goes by the cell's shape, then by the version.
    pub fn codex(image: Size<u32, Sheet>, version: Option<u32>) -> Option<Self> {
        let distance = |grid: &Self| {
            let against_version = version.is_some_and(|version| (version == 2) != grid.is_v2());
            let skew = skew(grid.cell, STANDARD_CELL);
            (skew > SAME_SHAPE, against_version, skew.to_bits())
        };
        [V1_ROWS, V2_ROWS].into_iter().filter_map(|rows| Self::divide(image, COLUMNS, rows)).min_by_key(distance)
    }

    /// The grid that a manifest describes, if the image bears it out.
    pub fn declared(image: Size<u32, Sheet>, declared: DeclaredGrid) -> Option<Self> {
        let by_cell = || {
            let cell = size2(declared.width?, declared.height?);
            Self::divide(image, image.width / cell.width, image.height / cell.height).filter(|grid| grid.cell == cell)
        };
        // A sheet that was scaled afterwards keeps its counts but not its cell.
        let by_counts = || Self::divide(image, declared.columns?, declared.rows?);
        let agreed = by_cell().filter(|grid| declared.columns.is_none_or(|columns| columns == grid.columns));
        agreed.or_else(by_counts).or_else(by_cell)
    }

    pub fn is_v2(self) -> bool {
        self.columns == COLUMNS && self.rows == V2_ROWS
    }

    /// Whether it has room for every Codex row.
    pub fn is_atlas(self) -> bool {
        self.columns >= COLUMNS && self.rows >= V1_ROWS
    }

    pub fn is_within_limit(self) -> bool {
        self.columns as usize * self.rows as usize <= limits::FRAMES
    }

    /// Every row and column, row by row.
    pub fn cells(self) -> impl Iterator<Item = (u32, u32)> {
        (0..self.rows).flat_map(move |row| (0..self.columns).map(move |column| (row, column)))
    }

    /// The cells of one row of an image.
    pub fn row_of(self, source: ImageIndex, row: u32) -> Vec<(ImageIndex, Rect<u32, Sheet>)> {
        (0..self.columns).map(|column| (source, self.rect(row, column))).collect()
    }

    pub fn rect(self, row: u32, column: u32) -> Rect<u32, Sheet> {
        rect(column * self.cell.width, row * self.cell.height, self.cell.width, self.cell.height)
    }
}

/// Allows for rounding a scaled cell to whole pixels.
const SAME_SHAPE: f64 = 0.02;

pub fn same_shape(one: Size<u32, Sheet>, other: Size<u32, Sheet>) -> bool {
    skew(one, other) <= SAME_SHAPE
}

fn skew(one: Size<u32, Sheet>, other: Size<u32, Sheet>) -> f64 {
    let aspect = |size: Size<u32, Sheet>| f64::from(size.width) / f64::from(size.height);
    (aspect(one) / aspect(other)).ln().abs()
}

/// As messages write a size.
pub fn size_text(size: Size<u32, Sheet>) -> String {
    format!("{}x{}", size.width, size.height)
}
