//! Reads a JSON file of which a part may be wrong. That part is lost, and the rest applies.

use std::path::Path;

use codogotchi_files::json::{JsonError, Object, parse_object, salvage_object};
use codogotchi_files::{Cause, FileError};
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::document::{self, Fault, StoreError};
use crate::set_aside;

/// All that could be read of a file.
#[derive(Debug, Default)]
pub struct Reading<T> {
    pub contents: T,
    /// What was passed over.
    pub problems: Vec<StoreError>,
    /// It does not parse as a whole, as is also true of one that is being written.
    pub is_damaged: bool,
}

/// `None` if there is no such file. `parse` adds a fault for each value that it passes over.
pub(crate) fn read<T>(
    path: &Path,
    limit: u64,
    parse: impl FnOnce(&Object, &mut Vec<Fault>) -> T,
) -> Result<Option<Reading<T>>, StoreError> {
    let Some(bytes) = document::bytes(path, limit)? else { return Ok(None) };
    let (object, damage) = match parse_object(&bytes) {
        Ok(object) => (object, None),
        Err(error) => match salvage_object(&bytes) {
            whole_parts if whole_parts.is_empty() => return Err(StoreError::Unreadable(FileError::new(path, error))),
            whole_parts => (whole_parts, Some(format!("a part cannot be read ({error})"))),
        },
    };
    let is_damaged = damage.is_some();
    let mut faults = Vec::from_iter(damage);
    let contents = parse(&object, &mut faults);
    let problems = faults.into_iter().map(|fault| StoreError::Invalid { path: path.to_owned(), fault }).collect();
    Ok(Some(Reading { contents, problems, is_damaged }))
}

/// A file that is about to be written again.
#[derive(Default)]
pub(crate) struct ToMend {
    pub object: Object,
    /// Its bytes, if it had anything wrong.
    flawed: Option<Vec<u8>>,
}

impl ToMend {
    /// `None` if nothing of it is left: it is missing or empty, or was no file that we can read and is moved aside.
    pub fn read(
        path: &Path,
        limit: u64,
        find_faults: impl FnOnce(&Object, &mut Vec<Fault>),
    ) -> Result<Option<Self>, StoreError> {
        let bytes = match document::settled_bytes(path, limit) {
            Ok(Some(bytes)) => bytes,
            Err(StoreError::Unreadable(FileError { cause: Cause::NotAFile | Cause::TooLarge { .. }, .. })) => {
                return set_aside::move_away(path).map(|()| None);
            }
            other => return other.map(|_| None),
        };
        match parse_object(&bytes) {
            Ok(object) => {
                let mut faults = Vec::new();
                find_faults(&object, &mut faults);
                Ok(Some(Self { object, flawed: (!faults.is_empty()).then_some(bytes) }))
            }
            Err(JsonError::Empty) => Ok(None),
            Err(_) => Ok(Some(Self { object: salvage_object(&bytes), flawed: Some(bytes) })),
        }
    }

    pub fn new(object: Object) -> Self {
        Self { object, flawed: None }
    }

    /// Writes `object`, after a copy of the file if that had anything wrong.
    pub fn write(self, path: &Path) -> Result<(), StoreError> {
        if let Some(bytes) = &self.flawed {
            set_aside::keep_copy(path, bytes)?;
        }
        document::write(path, self.object)
    }
}

/// A struct from the members, and the items of lists, that fit it. Each of its fields needs a default for that.
pub(crate) fn fitting<T: DeserializeOwned>(object: &Object, faults: &mut Vec<Fault>) -> Option<T> {
    let whole_fault = match document::typed(object.clone()) {
        Ok(whole) => return Some(whole),
        Err(fault) => fault,
    };
    faults.push(format!("a part is wrong ({whole_fault:.200})"));
    let fits = |key: &str, value: Value| document::typed::<T>(Object::from_iter([(key.to_owned(), value)])).is_ok();
    let mut object = object.clone();
    object.retain(|key, value| {
        if let Value::Array(items) = value {
            items.retain(|item| fits(key, Value::Array(vec![item.clone()])));
        }
        fits(key, value.clone())
    });
    document::typed(object).ok()
}
