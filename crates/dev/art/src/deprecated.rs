//! Old names of public items, kept so that code written against them still compiles.

use crate::PixelMap;

#[deprecated(note = "renamed to `PixelMap`")]
pub type Grid = PixelMap;
