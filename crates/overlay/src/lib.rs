//! What is drawn beside the pet: layout and text into images. It knows no window and no GPU.

mod canvas;
mod card;
mod deprecated;
mod hearts;
mod label;
mod marks;
mod menu;
mod panel;
mod request;
mod text;
mod theme;

pub use canvas::Picture;
pub use card::{Block, Card, Entry, Tail};
pub use deprecated::Target;
pub use hearts::Hearts;
pub use label::Label;
pub use marks::{Mark, Marks};
pub use menu::{MenuPage, MenuRow, Tick};
pub use panel::{Drawing, Emphasis, HitTarget, Panel};
pub use request::{ButtonStyle, LineEnd, RequestBox, RequestButton, RequestLine, RequestLines};
pub use text::Typesetter;
