//! Sheet, logical and physical pixels as different types.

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

/// The cell of a standard sheet, and the box that any other cell is fitted into at scale 1.
pub const STANDARD_CELL: Size<u32, Sheet> = size2(192, 208);
