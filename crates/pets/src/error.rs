//! The error, or warning, about a pet: which file, why, and what to do.

use std::fmt::Display;
use std::io;
use std::path::{Path, PathBuf};

use codogotchi_files::{Cause, FileError, plain_text};

use crate::limits::in_mib;

codogotchi_core::named_enum! {
    /// The kind of a [`PetError`].
    pub enum Fault as "fault" {
        Missing = "missing",
        Unreadable = "unreadable",
        Json = "json",
        /// A manifest key that cannot be used.
        Value = "value",
        UnsafePath = "unsafe-path",
        Symlink = "symlink",
        Duplicate = "duplicate-entry",
        Limit = "limit",
        /// Not the kind of file that belongs there.
        FileType = "file-type",
        CutOff = "cut-off",
        Damaged = "damaged",
        Grid = "grid",
        Blank = "blank",
        StalePath = "stale-path",
        Orphan = "orphan-sheet",
        Deprecated = "deprecated-sheet",
        Download = "download",
        Unwritable = "unwritable",
        /// Something that is not ours to change.
        Protected = "protected",
        /// A source frame that does not fit its sheet.
        Frame = "frame",
    }
}

/// Names the file, the cause and the remedy, as text that is safe in a terminal. Warnings have the same shape.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{}: {cause}; {remedy}", plain_text(&file.to_string_lossy()))]
#[non_exhaustive]
pub struct PetError {
    pub fault: Fault,
    pub file: PathBuf,
    pub cause: String,
    pub remedy: String,
}

impl PetError {
    pub(crate) fn new(fault: Fault, file: impl AsRef<Path>, cause: impl Display, remedy: impl Display) -> Self {
        let (cause, remedy) = (plain_cause(&cause.to_string()), plain_text(&remedy.to_string()));
        Self { fault, file: file.as_ref().to_owned(), cause, remedy }
    }

    pub(crate) fn reading(file: &Path, error: &io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::NotFound => Self::missing(file),
            _ => Self::new(Fault::Unreadable, file, error, "check the file and its permissions"),
        }
    }

    pub(crate) fn writing(file: &Path, error: impl Display) -> Self {
        Self::new(Fault::Unwritable, file, error, "check that the folder can be written and the disk has room")
    }

    pub(crate) fn missing(file: &Path) -> Self {
        Self::new(Fault::Missing, file, "there is no such file", "put it there, or correct its name")
    }

    pub(crate) fn too_large(file: &Path, limit: u64) -> Self {
        Self::new(Fault::Limit, file, format!("it is larger than the limit of {}", in_mib(limit)), "make it smaller")
    }
}

/// A cause quotes the manifest, where one name may fill a megabyte. What it says of that name comes before and after.
pub(crate) fn plain_cause(cause: &str) -> String {
    const KEPT_AT_EACH_END: usize = 300;
    let mut cause = plain_text(cause);
    if cause.len() > 3 * KEPT_AT_EACH_END {
        let (start, end) = (KEPT_AT_EACH_END, cause.len() - KEPT_AT_EACH_END);
        cause.replace_range(cause.floor_char_boundary(start)..cause.floor_char_boundary(end), "…");
    }
    cause
}

impl From<FileError> for PetError {
    fn from(FileError { path, cause }: FileError) -> Self {
        match cause {
            Cause::Io(error) => Self::reading(&path, &error),
            Cause::TooLarge { limit } => Self::too_large(&path, limit),
            Cause::NotAFile => Self::new(Fault::FileType, path, cause, "put the file itself there"),
            Cause::Json(error) => Self::new(Fault::Json, path, error, "correct the JSON"),
        }
    }
}
