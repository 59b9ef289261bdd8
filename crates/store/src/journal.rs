//! `history.jsonl`, the journal of what became of sessions, and the older lines in `history.jsonl.1`.
//!
//! Writers only append, and never wait for each other.

use std::fs::{self, File, OpenOptions};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use codogotchi_core::history::JournalLine;
use codogotchi_files::{Cause, Durability, FileError, read_part, write_atomic};
use jiff::Timestamp;

use crate::document::{self, StoreError};
use crate::home::{Home, JOURNAL, OLDER_JOURNAL};
use crate::lock;

/// A file that would grow past this takes the place of the older one, so both together stay within twice this.
pub const FILE_LIMIT: u64 = 512 << 10;
/// Writers that append at the same moment can each pass the limit by their lines.
const MOST_READ: u64 = 2 * FILE_LIMIT;
/// So many of a file's first bytes tell it from the one that replaces it.
const IDENTIFYING_BYTES: u64 = 128;

/// A folder that the user removed stays removed.
pub fn append(home: &Home, lines: &[JournalLine]) -> Result<(), StoreError> {
    /// Far less than a file holds, even of the longest lines.
    const LINES_AT_ONCE: usize = 64;
    if lines.is_empty() || !home.path().is_dir() {
        return Ok(());
    }
    let path = home.join(JOURNAL);
    let append_some = |lines: &[JournalLine]| append_text(home, &path, lines.iter().map(text).collect());
    lines.chunks(LINES_AT_ONCE).try_for_each(append_some).map_err(|cause| StoreError::unwritable(&path, cause))
}

fn append_text(home: &Home, path: &Path, mut text: String) -> Result<(), Cause> {
    // One byte more, for the line break that a torn line lacks.
    let is_full =
        || fs::metadata(path).is_ok_and(|file| file.is_file() && file.len() + text.len() as u64 >= FILE_LIMIT);
    // Asked again under the lock, or a second writer would replace the older file with the new one.
    if is_full()
        && let Some(_lock) = lock::try_acquire(home, "history")
        && is_full()
    {
        codogotchi_files::rename(path, home.join(OLDER_JOURNAL))?;
    }
    let mut options = OpenOptions::new();
    options.append(true);
    let mut file = lock::open_with(path, options)?;
    let metadata = file.metadata()?;
    if !metadata.is_file() {
        return Err(Cause::NotAFile);
    }
    if metadata.len() > 0 && read_part(&mut file, metadata.len() - 1, 1)? != b"\n" {
        text.insert(0, '\n');
    }
    Ok(file.write_all(text.as_bytes())?)
}

/// Marks all that the journal holds as seen.
pub fn mark_seen(home: &Home, now: Timestamp) -> Result<(), StoreError> {
    append(home, &[JournalLine::Seen(now)])
}

/// Leaves one line, which keeps what is already over from being written again.
pub fn clear(home: &Home, now: Timestamp) -> Result<(), StoreError> {
    if !home.path().is_dir() {
        return Ok(());
    }
    let [older, newer] = files(home);
    document::remove(&older)?;
    write_atomic(&newer, text(&JournalLine::Cleared(now)).as_bytes(), Durability::Fast).map_err(StoreError::Unwritable)
}

/// The journal's two files, the older first.
pub fn files(home: &Home) -> [PathBuf; 2] {
    [OLDER_JOURNAL, JOURNAL].map(|name| home.join(name))
}

fn text(line: &JournalLine) -> String {
    serde_json::to_string(line).unwrap_or_default() + "\n"
}

/// The lines that can be read. Any other is passed over.
pub fn parse(bytes: &[u8]) -> impl Iterator<Item = JournalLine> {
    let line = |line: &[u8]| serde_json::from_slice(line.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(line)).ok();
    bytes.split(|&byte| byte == b'\n').filter_map(line)
}

/// What one read has found.
#[derive(Debug, Default)]
pub struct NewLines {
    pub lines: Vec<JournalLine>,
    /// They are the whole journal, in place of all that was read before.
    pub are_all: bool,
    /// With `are_all`: earlier lines may have been dropped to keep the size.
    pub lack_the_oldest: bool,
}

/// Reads the whole journal, and from then on only what is appended.
#[derive(Default)]
pub struct Reader {
    /// In the newer file.
    position: Position,
}

/// How far a file has been read.
#[derive(Default)]
struct Position {
    first_bytes: Vec<u8>,
    offset: u64,
}

impl Reader {
    pub fn read(&mut self, home: &Home) -> Result<NewLines, StoreError> {
        let [older, newer] = files(home);
        let unreadable = |path: &Path, cause| StoreError::Unreadable(FileError::new(path, cause));
        let (position, bytes, is_appended) =
            read_after(&newer, &self.position).map_err(|cause| unreadable(&newer, cause))?;
        let mut found = NewLines { are_all: !is_appended, ..NewLines::default() };
        if found.are_all {
            let (_, bytes, _) = read_after(&older, &Position::default()).map_err(|cause| unreadable(&older, cause))?;
            found.lack_the_oldest = !bytes.is_empty();
            found.lines.extend(parse(&bytes));
        }
        found.lines.extend(parse(&bytes));
        self.position = position;
        Ok(found)
    }
}

/// The new position, the bytes, and whether those follow what was read before. A missing file is an empty one.
fn read_after(path: &Path, known: &Position) -> Result<(Position, Vec<u8>, bool), Cause> {
    // Asked before opening, because opening a FIFO blocks.
    let length = match fs::metadata(path) {
        Ok(metadata) if metadata.is_file() => metadata.len(),
        Ok(_) => return Err(Cause::NotAFile),
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            return Ok((Position::default(), Vec::new(), false));
        }
        Err(error) => return Err(error.into()),
    };
    let file = &mut File::open(path)?;
    let first_bytes = read_part(file, 0, IDENTIFYING_BYTES)?;
    let is_same_file = known.offset > 0 && known.offset <= length && first_bytes.starts_with(&known.first_bytes);
    let offset = length.saturating_sub(MOST_READ).max(if is_same_file { known.offset } else { 0 });
    let mut bytes = read_part(file, offset, MOST_READ)?;
    // A last line that is not whole may be one that is being written.
    let whole = bytes.iter().rposition(|&byte| byte == b'\n').map_or(0, |end| end + 1);
    if parse(&bytes[whole..]).next().is_none() {
        bytes.truncate(whole);
    }
    Ok((Position { first_bytes, offset: offset + bytes.len() as u64 }, bytes, is_same_file))
}
