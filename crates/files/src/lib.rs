//! Bounded reads, atomic writes and forgiving JSON: how every other crate touches a file.

mod atomic;
mod error;
mod in_use;
pub mod json;
mod plain_text;
mod read;
mod text;

pub use atomic::{Durability, create_private_folder, is_temporary, open_private, write_atomic};
pub use error::{Cause, FileError};
pub use in_use::{remove_file, rename, replace_program};
pub use plain_text::{left_to_right, plain_json, plain_text};
pub use read::read_bounded;
pub use text::decode_text;
