//! The error of any read or write: which file, and why.

use std::io;
use std::path::{Path, PathBuf};

use crate::json::JsonError;
use crate::plain_text;

/// Names the file and the cause.
#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", plain_text(&path.to_string_lossy()))]
pub struct FileError {
    pub path: PathBuf,
    pub cause: Cause,
}

#[derive(Debug, thiserror::Error)]
pub enum Cause {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("it is not a regular file")]
    NotAFile,
    #[error("it is larger than the limit of {limit} bytes")]
    TooLarge { limit: u64 },
    #[error(transparent)]
    Json(#[from] JsonError),
}

impl FileError {
    pub fn new(path: &Path, cause: impl Into<Cause>) -> Self {
        Self { path: path.to_owned(), cause: cause.into() }
    }

    /// Whether the fault was the system's and not the file's, so that another try may succeed.
    pub fn may_pass(&self) -> bool {
        matches!(self.cause, Cause::Io(_)) && !self.is_not_found()
    }

    pub fn is_not_found(&self) -> bool {
        matches!(&self.cause, Cause::Io(error) if error.kind() == io::ErrorKind::NotFound)
    }
}
