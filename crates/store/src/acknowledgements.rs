//! Which alerts the user has seen, and which sessions they have dismissed.
//!
//! These are kept apart from the sessions, whose files may be another program's or on another machine.

use std::collections::BTreeMap;

use codogotchi_files::json::Object;
use jiff::Timestamp;

use crate::document::{self, StoreError};
use crate::home::{ACKNOWLEDGEMENTS, DISMISSALS, Home};
use crate::lock;
use crate::sessions::SessionKey;

const MOST_KEPT: usize = 1024;

/// For each session, the alert that was last acknowledged.
pub type Acknowledgements = BTreeMap<SessionKey, Timestamp>;

pub fn read(home: &Home) -> Result<Option<Acknowledgements>, StoreError> {
    read_from(home, ACKNOWLEDGEMENTS)
}

pub fn add(home: &Home, alerts: &Acknowledgements) -> Result<(), StoreError> {
    add_to(home, ACKNOWLEDGEMENTS, alerts)
}

/// For each session, the moment of the state in which it was dismissed.
pub fn read_dismissals(home: &Home) -> Result<Option<Acknowledgements>, StoreError> {
    read_from(home, DISMISSALS)
}

pub fn add_dismissals(home: &Home, dismissals: &Acknowledgements) -> Result<(), StoreError> {
    add_to(home, DISMISSALS, dismissals)
}

/// `ORIGIN:ID`, or `@HOST:ORIGIN:ID` for a session of another machine.
fn key_text(key: &SessionKey) -> String {
    format!("{}{}:{}", key.host().map(|host| format!("@{host}:")).unwrap_or_default(), key.origin(), key.id())
}

fn parse_key(name: &str) -> Option<SessionKey> {
    let local = |name: &str| name.split_once(':').map(|(origin, id)| SessionKey::new(origin, id));
    match name.strip_prefix('@').and_then(|name| name.split_once(':')) {
        Some((host, rest)) => Some(local(rest)?.on(host)),
        None => local(name),
    }
}

fn read_from(home: &Home, file_name: &str) -> Result<Option<Acknowledgements>, StoreError> {
    document::read(&home.join(file_name), |object: Object| {
        let entry = |name: &String| Some((parse_key(name)?, document::time(&object, name).ok()??));
        Ok(object.keys().filter_map(entry).collect())
    })
}

fn add_to(home: &Home, file_name: &str, alerts: &Acknowledgements) -> Result<(), StoreError> {
    let path = home.join(file_name);
    let _lock = lock::acquire(home, "acknowledgements", &path);
    let mut object = document::read_to_replace(&path, Ok)?.unwrap_or_default();
    for (key, alert) in alerts {
        let name = key_text(key);
        object.shift_remove(&name);
        object.insert(name, alert.to_string().into());
    }
    let surplus = object.len().saturating_sub(MOST_KEPT.max(alerts.len()));
    document::write(&path, object.into_iter().skip(surplus).collect())
}
