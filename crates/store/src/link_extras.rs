//! What is kept of a link beside its mirror: the far side's gauges, and how far its journal has been copied.
//!
//! Only we write these, so what cannot be read of them is left out in silence.

use std::path::PathBuf;

use codogotchi_core::history::JournalLine;
use codogotchi_core::usage::RemoteGauges;
use codogotchi_files::{Durability, write_atomic};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::json;

use crate::document::{self, StoreError};
use crate::home::{Home, MIRRORS};

/// How the names of these files begin.
pub(crate) const PREFIXES: [&str; 2] = [GAUGES, LAST_COPIED];
const GAUGES: &str = "gauges-";
const LAST_COPIED: &str = "copied-";

pub fn gauges(home: &Home, link: &str) -> RemoteGauges {
    read(home, GAUGES, link).unwrap_or_default()
}

pub fn write_gauges(home: &Home, link: &str, gauges: &RemoteGauges) -> Result<(), StoreError> {
    if *gauges == RemoteGauges::default() {
        document::remove(&path(home, GAUGES, link))
    } else {
        write(home, GAUGES, link, gauges)
    }
}

/// As the far side sent it.
pub fn last_copied_line(home: &Home, link: &str) -> Option<JournalLine> {
    read(home, LAST_COPIED, link)
}

pub fn write_last_copied_line(home: &Home, link: &str, line: &JournalLine) -> Result<(), StoreError> {
    write(home, LAST_COPIED, link, line)
}

pub(crate) fn remove(home: &Home, link: &str) -> Result<(), StoreError> {
    PREFIXES.iter().try_for_each(|prefix| document::remove(&path(home, prefix, link)))
}

fn read<T: DeserializeOwned>(home: &Home, prefix: &str, link: &str) -> Option<T> {
    document::read(&path(home, prefix, link), document::typed).ok()?
}

fn write(home: &Home, prefix: &str, link: &str, contents: &impl Serialize) -> Result<(), StoreError> {
    let text = format!("{}\n", json!(contents));
    write_atomic(&path(home, prefix, link), text.as_bytes(), Durability::Fast).map_err(StoreError::Unwritable)
}

fn path(home: &Home, prefix: &str, link: &str) -> PathBuf {
    home.join(MIRRORS).join(format!("{prefix}{link}.json"))
}
