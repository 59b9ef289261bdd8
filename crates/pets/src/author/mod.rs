//! Tools for making a pet. None of them leaves a half-written file.

mod build;
mod compose;
mod draw;
mod frame_files;
mod output;
mod pack;
mod preview;
mod template;

pub use build::{BuildOptions, Built, build};
pub use compose::{compose, encode_webp};
pub use pack::{Packed, pack};
pub use preview::{Previewed, preview};
pub use template::{Extra, start};
