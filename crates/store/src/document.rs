//! Reading and rewriting the JSON files of the home folder, which other programs and people write too.

use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use codogotchi_files::json::{JsonError, Object, parse_object};
use codogotchi_files::{Cause, Durability, FileError, plain_text, read_settled, write_atomic};
use jiff::Timestamp;
use jiff::tz::TimeZone;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::home::Home;
use crate::reading::{self, ToMend};
use crate::set_aside;

pub(crate) const SIZE_LIMIT: u64 = 1 << 20;
/// How long a program that saves a file in place may take over it. It is less than a lock's holder may stall.
pub(crate) const SAVE_TAKES: Duration = Duration::from_millis(200);

#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    #[error("{0}; it is ignored until it is mended or removed")]
    Unreadable(FileError),
    #[error("{}: {}; it is ignored until it is mended or removed", plain_text(&path.to_string_lossy()), plain_text(fault))]
    Invalid { path: PathBuf, fault: String },
    #[error("{0}; check that the folder is writable and that the disk has room")]
    Unwritable(FileError),
}

impl StoreError {
    pub(crate) fn unwritable(path: &Path, cause: impl Into<Cause>) -> Self {
        Self::Unwritable(FileError::new(path, cause))
    }
}

/// What is wrong with a file's contents.
pub(crate) type Fault = String;

/// `None` if there is no such file.
pub(crate) fn bytes(path: &Path, limit: u64) -> Result<Option<Vec<u8>>, StoreError> {
    unless_missing(read_settled(path, limit, Duration::ZERO, |_| true))
}

/// As [`bytes`], but it waits a moment for a save that is under way.
pub(crate) fn settled_bytes(path: &Path, limit: u64) -> Result<Option<Vec<u8>>, StoreError> {
    unless_missing(read_settled(path, limit, SAVE_TAKES, |bytes| parse_object(bytes).is_ok()))
}

fn unless_missing(read: Result<Vec<u8>, FileError>) -> Result<Option<Vec<u8>>, StoreError> {
    match read {
        Err(error) if error.is_not_found() => Ok(None),
        read => read.map(Some).map_err(StoreError::Unreadable),
    }
}

/// `None` if there is no such file.
pub(crate) fn read<T>(path: &Path, parse: impl FnOnce(Object) -> Result<T, Fault>) -> Result<Option<T>, StoreError> {
    let Some(bytes) = bytes(path, SIZE_LIMIT)? else { return Ok(None) };
    let object = parse_object(&bytes).map_err(|error| StoreError::Unreadable(FileError::new(path, error)))?;
    parse(object).map(Some).map_err(|fault| StoreError::Invalid { path: path.to_owned(), fault })
}

/// Reads a file that is about to be replaced. If what it holds is wrong, it is first moved to `NAME.unreadable-N`.
///
/// One that the system fails to read may be sound, so that is an error.
pub(crate) fn read_to_replace<T>(
    path: &Path,
    parse: impl FnOnce(Object) -> Result<T, Fault>,
) -> Result<Option<T>, StoreError> {
    match read(path, parse) {
        Err(StoreError::Unreadable(FileError { cause: Cause::Json(JsonError::Empty), .. })) => Ok(None),
        Err(StoreError::Unreadable(error)) if error.may_pass() => Err(StoreError::Unreadable(error)),
        Err(_) => set_aside::move_away(path).map(|()| None),
        read => read,
    }
}

pub(crate) fn write(path: &Path, object: Object) -> Result<(), StoreError> {
    write_as(path, object, Durability::Fast)
}

pub(crate) fn write_as(path: &Path, object: Object, durability: Durability) -> Result<(), StoreError> {
    let text = format!("{}\n", Value::Object(object));
    write_atomic(path, text.as_bytes(), durability).map_err(StoreError::Unwritable)
}

pub(crate) fn remove(path: &Path) -> Result<(), StoreError> {
    match codogotchi_files::remove_file(path) {
        Err(error) if error.kind() != std::io::ErrorKind::NotFound => Err(StoreError::unwritable(path, error)),
        _ => Ok(()),
    }
}

/// How long ago a file changed. Zero if that was in the future.
pub(crate) fn age(path: &Path, now: Timestamp) -> Option<Duration> {
    let modified = path.symlink_metadata().ok()?.modified().ok()?;
    Some(SystemTime::try_from(now).ok()?.duration_since(modified).unwrap_or_default())
}

pub(crate) fn typed<T: DeserializeOwned>(object: Object) -> Result<T, Fault> {
    serde_json::from_value(object.into()).map_err(|error| error.to_string())
}

pub(crate) fn text<'a>(object: &'a Object, key: &str) -> Option<&'a str> {
    object.get(key)?.as_str().map(str::trim).filter(|text| !text.is_empty())
}

/// A time with any offset, a local time, or Unix seconds or milliseconds. `None` if it is absent or null.
pub(crate) fn time(object: &Object, key: &str) -> Result<Option<Timestamp>, Fault> {
    let unix = |count: f64| {
        // As seconds this would be past the year 5000, and as milliseconds it is 1973.
        let milliseconds = if count.abs() < 1e11 { count * 1000.0 } else { count };
        Timestamp::from_millisecond(milliseconds as i64).ok()
    };
    let spelled = |text: &str| {
        // Windows PowerShell's `ConvertTo-Json` writes dates so.
        if let Some(count) = text.strip_prefix("/Date(").and_then(|rest| rest.strip_suffix(")/")) {
            return unix(count.parse().ok()?);
        }
        // Fewer digits than Unix seconds have had since 2001 are a date, such as 20270131.
        if let Some(count) = text.parse().ok().filter(|count: &f64| *count >= 1e9) {
            return unix(count);
        }
        if let Ok(moment) = jiff::fmt::rfc2822::DateTimeParser::new().parse_timestamp(text) {
            return Some(moment);
        }
        // .NET and Go put a space before the offset, and Go the zone's name after it.
        let text = match text.split(' ').collect::<Vec<_>>()[..] {
            [date, time, "UTC" | "GMT" | "Z"] => format!("{date}T{time}Z"),
            [date, time, offset, ..] if offset.starts_with(['+', '-']) => format!("{date}T{time}{offset}"),
            _ => text.replace(" +", "+").replace(" -", "-").replace(" UTC", "Z").replace(" Z", "Z"),
        };
        text.parse().ok().or_else(|| TimeZone::system().to_timestamp(text.parse().ok()?).ok())
    };
    let parsed = match object.get(key) {
        None | Some(Value::Null) => return Ok(None),
        Some(Value::String(text)) => spelled(text.trim()),
        Some(other) => other.as_f64().and_then(unix),
    };
    parsed.map(Some).ok_or_else(|| format!("{key} must be a time such as 2027-01-31T09:30:00Z"))
}

pub(crate) fn required<T>(key: &str, value: Option<T>) -> Result<T, Fault> {
    value.ok_or_else(|| format!("it has no {key}"))
}

/// To the millisecond, which is all that the macOS app can parse.
pub(crate) fn stamp(moment: Timestamp) -> Value {
    format!("{moment:.3}").into()
}

impl Home {
    /// One of the program's own files, such as `place.json`. What cannot be read of it is logged and left out.
    pub fn load<T: DeserializeOwned>(&self, file_name: &str) -> Option<T> {
        let read = reading::read(&self.join(file_name), SIZE_LIMIT, reading::fitting);
        let reading = read.inspect_err(|error| log::warn!("{error}")).ok()??;
        reading.problems.iter().for_each(|problem| log::warn!("{problem}"));
        reading.contents
    }

    /// Saves a struct as one of the program's own files, keeping the keys that it does not have.
    pub fn save(&self, file_name: &str, value: &impl Serialize) -> Result<(), StoreError> {
        let path = self.join(file_name);
        let Ok(Value::Object(members)) = serde_json::to_value(value) else {
            return Err(StoreError::unwritable(&path, JsonError::NotAnObject));
        };
        let mut file = ToMend::read(&path, SIZE_LIMIT, |_, _| {})?.unwrap_or_default();
        file.object.extend(members);
        file.write(&path)
    }
}
