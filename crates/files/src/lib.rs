//! Bounded reads, atomic writes and forgiving JSON: how every other crate touches a file.

mod atomic;
mod error;
mod in_place;
mod in_use;
pub mod json;
mod owner;
mod plain_text;
mod polling;
mod private;
mod read;
mod salvage;
mod temporary;
mod text;
mod visible_text;

pub use atomic::{Durability, remove_if_unchanged, write_atomic, write_if_unchanged};
pub use error::{Cause, FileError};
pub use in_use::{remove_file, rename, replace_program};
pub use plain_text::{left_to_right, plain_json, plain_text};
pub use polling::is_polling_chosen;
pub use private::{create_private_folder, open_private};
pub use read::{read_bounded, read_end, read_part, read_settled};
pub use temporary::{is_temporary, remove_leftovers_in, remove_leftovers_of};
pub use text::decode_text;
pub use visible_text::{spelled, visible_text};
