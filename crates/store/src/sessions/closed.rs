//! The sessions that have just closed, so that a late event does not bring one back.

use std::path::PathBuf;

use codogotchi_core::session::stable_hash;
use codogotchi_files::Durability;
use codogotchi_files::json::Object;
use jiff::{SignedDuration, Timestamp};

use super::SessionKey;
use crate::home::Home;
use crate::{document, lock};

const KEPT_FOR: SignedDuration = SignedDuration::from_mins(10);
const MOST_KEPT: usize = 64;

/// Nothing is lost if this fails but the guard against a late event, so it reports no error.
pub fn note_closed(home: &Home, key: &SessionKey, now: Timestamp) {
    // A folder that the user removed stays removed.
    if !home.path().is_dir() {
        return;
    }
    let _lock = lock::acquire(home, "closed", &path(home));
    let mut closed = read(home);
    closed.shift_remove(&name(key));
    closed.insert(name(key), document::stamp(now));
    let surplus = closed.len().saturating_sub(MOST_KEPT);
    let _ = document::write_as(&path(home), closed.into_iter().skip(surplus).collect(), Durability::Fleeting);
}

/// When the session last closed, if that was in the last few minutes. It may have been resumed since.
pub fn closed_at(home: &Home, key: &SessionKey, now: Timestamp) -> Option<Timestamp> {
    document::time(&read(home), &name(key)).ok()?.filter(|&at| now.duration_since(at).abs() < KEPT_FOR)
}

fn read(home: &Home) -> Object {
    document::read(&path(home), Ok).ok().flatten().unwrap_or_default()
}

fn name(key: &SessionKey) -> String {
    format!("{:016x}", stable_hash(&format!("{}:{}", key.origin(), key.id())))
}

fn path(home: &Home) -> PathBuf {
    lock::path(home, "closed.json")
}
