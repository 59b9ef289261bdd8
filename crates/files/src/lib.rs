//! Bounded reads, atomic writes and forgiving JSON: how every other crate touches a file.

mod atomic;
mod error;
pub mod json;
mod read;
mod text;

pub use atomic::{Durability, create_private_folder, is_temporary, open_private, write_atomic};
pub use error::{Cause, FileError};
pub use read::read_bounded;
pub use text::{decode_text, plain_text};
