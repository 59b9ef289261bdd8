//! Tools for making a pet. None of them leaves a half-written file.

mod build;
mod canvas;
mod compose;
mod frames;
mod output;
mod pack;
mod preview;
mod reel;
mod template;

pub use build::{BuildOptions, Built, build};
pub use compose::{compose, encode_webp};
pub use pack::{Packed, pack};
pub use preview::{Previewed, preview};
pub use template::{Extra, start};
