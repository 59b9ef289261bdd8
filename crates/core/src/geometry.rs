//! Points, sizes and rectangles, with a different type for each kind of pixel.

pub use euclid::{Point2D as Point, Rect, Size2D as Size, Vector2D as Vector, point2, rect, size2, vec2};

/// A pixel of a sprite sheet or an atlas page.
#[derive(Debug)]
pub enum Sheet {}

/// A pixel before the monitor's scale factor is applied.
#[derive(Debug)]
pub enum Logical {}

/// A pixel of the screen.
#[derive(Debug)]
pub enum Physical {}

/// The unit that an OS lays out monitors and windows in: physical on X11 and Windows, logical on macOS and Wayland.
#[derive(Debug)]
pub enum Desktop {}

/// The width or the height of a pet's cell.
#[derive(Debug)]
pub enum Cells {}

/// How far something reaches beyond each side of a pet's cell.
pub type Overhang = euclid::SideOffsets2D<f32, Cells>;

/// The cell of a standard sheet, and the box that any other cell is fitted into at scale 1.
pub const STANDARD_CELL: Size<u32, Sheet> = size2(192, 208);

/// The size of a cell at scale 1. A scaled sheet is the same pet, so it takes the same room.
pub fn natural_size(cell: Size<u32, Sheet>) -> Size<f64, Logical> {
    let (cell, room) = (cell.to_f64(), STANDARD_CELL.to_f64());
    (cell * f64::min(room.width / cell.width, room.height / cell.height)).cast_unit()
}
