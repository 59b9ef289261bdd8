//! Old names of public items, kept so that code written against them still compiles.

use crate::SpriteLayers;

#[deprecated(note = "renamed to `SpriteLayers`")]
pub type Outfit<A> = SpriteLayers<A>;
