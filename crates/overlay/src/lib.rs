//! What is drawn beside the pet: layout and text into images. It knows no window and no GPU.

mod canvas;
mod label;
mod text;
mod theme;

pub use canvas::Picture;
pub use label::Label;
pub use text::Typesetter;
