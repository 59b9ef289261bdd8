//! Reads the end of one transcript, and from then on only what is appended to it.

mod request_text;

use std::fs::{File, Metadata};
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use codogotchi_agents::ShellRule;
use codogotchi_agents::records::{Header, LineReader, open_transcript};
use codogotchi_core::event::EventKind;
use codogotchi_core::session::{Record, Source, Transcript};
use codogotchi_files::read_part;
use codogotchi_specs::spec::FileFormat;
use jiff::Timestamp;

/// A longer line is passed over. It holds a picture, or a tool's whole output.
pub(crate) const LONGEST_LINE: u64 = 1 << 20;
/// How far from the end to begin, each in turn until a turn's start or end is found.
const DEPTHS: [u64; 3] = [32 << 10, 512 << 10, 32 << 20];
/// So many bytes before the place that we have reached are kept as a hash, by which a rewritten file is noticed.
const CHECKED_BYTES: u64 = 256;
/// After this many lines in a row that are not understood, the format has changed.
const MOST_UNKNOWN_LINES: u32 = 100;

pub(crate) struct Tail {
    path: PathBuf,
    format: FileFormat,
    source: Source,
    /// What the file already holds from before this was done by an earlier process.
    not_before: Option<Timestamp>,
    may_read_deep: bool,
    /// `None` until the file has been read.
    progress: Option<Progress>,
}

struct Progress {
    /// Where the next line begins, or how far a line that is too long has been passed over.
    offset: u64,
    is_in_line: bool,
    check: u64,
    version: Version,
    reader: LineReader,
    transcript: Transcript,
    last_time: Option<Timestamp>,
    has_turn_boundary: bool,
    has_known_line: bool,
    unknown_lines: u32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
struct Version {
    length: u64,
    modified_at: Timestamp,
}

impl Version {
    fn of(metadata: &Metadata) -> Self {
        Self { length: metadata.len(), modified_at: modified_at(metadata) }
    }
}

pub(crate) fn modified_at(metadata: &Metadata) -> Timestamp {
    metadata.modified().ok().and_then(|time| time.try_into().ok()).unwrap_or_default()
}

/// `None` until the first line is whole.
pub(crate) fn read_header(path: &Path, format: FileFormat) -> Option<Header> {
    let mut line = Vec::new();
    BufReader::new(open_transcript(path).ok()?.take(LONGEST_LINE)).read_until(b'\n', &mut line).ok()?;
    line.ends_with(b"\n").then(|| Header::read(format, &String::from_utf8_lossy(&line)))
}

impl Tail {
    pub fn new(path: PathBuf, format: FileFormat, source: Source, not_before: Option<Timestamp>) -> Self {
        Self { path, format, source, not_before, may_read_deep: false, progress: None }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Nothing if the file is missing, or of a format that we do not know.
    pub fn transcript(&self) -> Transcript {
        let progress = self.progress.as_ref().filter(|_| !self.has_unknown_format());
        progress.map(|progress| progress.transcript.clone()).unwrap_or_default()
    }

    pub fn has_unknown_format(&self) -> bool {
        self.progress.as_ref().is_some_and(|progress| {
            progress.unknown_lines >= if progress.has_known_line { MOST_UNKNOWN_LINES } else { 1 }
        })
    }

    /// Makes the next read go far back, if the turn's start has not been found nearer the end.
    pub fn allow_deep_read(&mut self) {
        if !self.may_read_deep && self.progress.as_ref().is_some_and(|progress| !progress.has_turn_boundary) {
            self.progress = None;
        }
        self.may_read_deep = true;
    }

    pub fn read(&mut self, rules: &[ShellRule]) {
        match self.try_read(rules) {
            Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::InvalidInput) => {
                // All that a file holds when it appears is new.
                (self.progress, self.not_before) = (None, None);
            }
            // Any other fault may pass, and says nothing against what was read.
            _ => {}
        }
    }

    fn try_read(&mut self, rules: &[ShellRule]) -> io::Result<()> {
        let file = &mut open_transcript(&self.path)?;
        let version = Version::of(&file.metadata()?);
        if let Some(progress) = &mut self.progress {
            if progress.version == version {
                return Ok(());
            }
            let is_appended = (progress.offset..=progress.offset + DEPTHS[2]).contains(&version.length)
                && check_before(file, progress.offset)? == progress.check;
            if is_appended {
                return progress.read_to(version, file, self.source, None, rules);
            }
        }
        for &depth in &DEPTHS[..if self.may_read_deep { 3 } else { 2 }] {
            let mut progress = Progress::new(self.format, version.length.saturating_sub(depth), version);
            progress.read_to(version, file, self.source, self.not_before, rules)?;
            progress.has_turn_boundary |= depth >= version.length;
            if self.progress.insert(progress).has_turn_boundary {
                break;
            }
        }
        Ok(())
    }
}

impl Progress {
    fn new(format: FileFormat, offset: u64, version: Version) -> Self {
        Self {
            // From one byte earlier, so that a line which begins just here is not taken for the rest of another.
            offset: offset.saturating_sub(1),
            is_in_line: offset > 0,
            check: 0,
            version,
            reader: LineReader::new(format),
            transcript: Transcript::default(),
            last_time: None,
            has_turn_boundary: false,
            has_known_line: false,
            unknown_lines: 0,
        }
    }

    /// A last line that is not yet whole is left for the next time.
    fn read_to(
        &mut self,
        version: Version,
        file: &mut File,
        source: Source,
        not_before: Option<Timestamp>,
        rules: &[ShellRule],
    ) -> io::Result<()> {
        file.seek(SeekFrom::Start(self.offset))?;
        let mut input = BufReader::with_capacity(32 << 10, (&*file).take(version.length - self.offset));
        let mut line = Vec::new();
        loop {
            line.clear();
            let length = input.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut line)? as u64;
            let is_whole = line.ends_with(b"\n");
            if !is_whole && length < LONGEST_LINE {
                break;
            }
            self.offset += length;
            if is_whole && !self.is_in_line && !line.trim_ascii().is_empty() {
                self.take_line(&String::from_utf8_lossy(&line), version.modified_at, source, not_before, rules);
            }
            self.is_in_line = !is_whole;
        }
        self.check = check_before(file, self.offset)?;
        self.version = version;
        Ok(())
    }

    fn take_line(
        &mut self,
        text: &str,
        modified_at: Timestamp,
        source: Source,
        not_before: Option<Timestamp>,
        rules: &[ShellRule],
    ) {
        let Some(line) = self.reader.read(text, rules) else {
            self.unknown_lines = self.unknown_lines.saturating_add(1);
            return;
        };
        (self.has_known_line, self.unknown_lines) = (true, 0);
        self.last_time = line.at.or(self.last_time);
        let at = self.last_time.unwrap_or(modified_at);
        let is_history = Some(at) < not_before;
        self.has_turn_boundary |= is_history || line.records.iter().any(is_turn_boundary);
        for record in line.records.iter().filter(|_| !is_history) {
            self.transcript.add(source, record, at);
        }
    }
}

fn is_turn_boundary(record: &Record) -> bool {
    use EventKind::{Interrupted, Prompt, TurnEnded, TurnFailed};
    matches!(record, Record::Event { subagent: None, kind: Prompt | TurnEnded | TurnFailed | Interrupted, .. })
}

fn check_before(file: &mut File, offset: u64) -> io::Result<u64> {
    use std::hash::{DefaultHasher, Hasher};

    let bytes = read_part(file, offset.saturating_sub(CHECKED_BYTES), offset.min(CHECKED_BYTES))?;
    let mut hasher = DefaultHasher::new();
    hasher.write(&bytes);
    Ok(hasher.finish())
}

#[cfg(test)]
mod tests;
