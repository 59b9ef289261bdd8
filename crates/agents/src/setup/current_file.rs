//! An agent's file as it is now.

use std::io;
use std::path::PathBuf;
use std::time::Duration;

use codogotchi_files::json::{JsonError, parse_object};
use codogotchi_files::{FileError, read_bounded, read_settled};

use super::command::PLUGIN_MARK;
use super::{SIZE_LIMIT, SetupError};

pub(super) const BYTE_ORDER_MARK: &str = "\u{FEFF}";
/// How long an agent that saves its file in place may take over it.
const SAVE_TAKES: Duration = Duration::from_secs(1);

pub(super) struct CurrentFile {
    pub path: PathBuf,
    /// `None` if there is no file.
    pub contents: Option<String>,
}

impl CurrentFile {
    pub fn read(path: PathBuf) -> Result<Self, SetupError> {
        let read = read_bounded(&path, SIZE_LIMIT);
        Self::new(path, read)
    }

    /// Waits for a save that is under way. An edit of the empty file that it begins with would lose every setting.
    pub fn read_to_edit(path: PathBuf) -> Result<Self, SetupError> {
        let is_whole = |bytes: &[u8]| bytes.starts_with(PLUGIN_MARK.as_bytes()) || parse_object(bytes).is_ok();
        let read = read_settled(&path, SIZE_LIMIT, SAVE_TAKES, is_whole);
        Self::new(path, read)
    }

    fn new(path: PathBuf, read: Result<Vec<u8>, FileError>) -> Result<Self, SetupError> {
        let contents = match read {
            Ok(bytes) => {
                let not_utf8 = || FileError::new(&path, io::Error::other("it is not UTF-8, which agents need"));
                let text = String::from_utf8(bytes).ok().filter(|text| !text.contains('\0'));
                Some(text.ok_or_else(|| SetupError::Unreadable(not_utf8()))?)
            }
            Err(error) if error.is_not_found() => None,
            Err(error) => return Err(SetupError::Unreadable(error)),
        };
        Ok(Self { path, contents })
    }

    /// Its byte order mark, if it has one, and the rest.
    pub fn split(&self) -> (&str, &str) {
        let contents = self.contents.as_deref().unwrap_or_default();
        contents.split_at(if contents.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.len() } else { 0 })
    }

    pub fn text(&self) -> &str {
        self.split().1
    }

    pub fn is_our_plugin(&self) -> bool {
        self.text().starts_with(PLUGIN_MARK)
    }

    pub fn unreadable(&self) -> impl Fn(JsonError) -> SetupError {
        |error| SetupError::Unreadable(FileError::new(&self.path, error))
    }
}
