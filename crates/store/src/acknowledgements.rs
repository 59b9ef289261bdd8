//! Which alerts the user has seen, and which sessions they have dismissed.
//!
//! These are kept apart from the sessions, whose files may be another program's or on another machine.

use std::collections::{BTreeMap, BTreeSet};

use codogotchi_files::json::Object;
use jiff::Timestamp;

use crate::document::{self, Fault, StoreError};
use crate::home::{ACKNOWLEDGEMENTS, DISMISSALS, Home};
use crate::reading::{self, Reading, ToMend};
use crate::sessions::{self, SessionFile, SessionKey};
use crate::{links, lock};

/// Beyond this many entries, those of sessions that are gone are looked for.
const TIDY_ABOVE: usize = 1024;
/// The newest of those stay, since a session may only be out of sight for now.
const GONE_KEPT: usize = 512;
/// The file grows with the sessions that exist, and one that is too large would lose them all.
const SIZE_LIMIT: u64 = 64 << 20;

/// For each session, the alert that was last acknowledged.
pub type Acknowledgements = BTreeMap<SessionKey, Timestamp>;

/// Gives the sessions that exist although they have no file in the home folder. It is seldom asked.
pub type OtherSessions<'a> = &'a dyn Fn() -> Vec<SessionKey>;

pub fn read(home: &Home) -> Result<Option<Acknowledgements>, StoreError> {
    Ok(read_alerts(home)?.map(|reading| reading.contents))
}

/// As [`read`], with the entries that were passed over.
pub fn read_alerts(home: &Home) -> Result<Option<Reading<Acknowledgements>>, StoreError> {
    reading::read(&home.join(ACKNOWLEDGEMENTS), SIZE_LIMIT, parse)
}

pub fn add(home: &Home, alerts: &Acknowledgements) -> Result<(), StoreError> {
    add_among(home, alerts, &Vec::new)
}

/// As [`add`], for a caller that knows of more sessions.
pub fn add_among(home: &Home, alerts: &Acknowledgements, others: OtherSessions) -> Result<(), StoreError> {
    add_to(home, ACKNOWLEDGEMENTS, alerts, others)
}

/// For each session, the moment of the state in which it was dismissed.
pub fn read_dismissals(home: &Home) -> Result<Option<Acknowledgements>, StoreError> {
    Ok(read_dismissed(home)?.map(|reading| reading.contents))
}

/// As [`read_dismissals`], with the entries that were passed over.
pub fn read_dismissed(home: &Home) -> Result<Option<Reading<Acknowledgements>>, StoreError> {
    reading::read(&home.join(DISMISSALS), SIZE_LIMIT, parse)
}

pub fn add_dismissals(home: &Home, dismissals: &Acknowledgements) -> Result<(), StoreError> {
    add_dismissals_among(home, dismissals, &Vec::new)
}

/// As [`add_dismissals`], for a caller that knows of more sessions.
pub fn add_dismissals_among(
    home: &Home,
    dismissals: &Acknowledgements,
    others: OtherSessions,
) -> Result<(), StoreError> {
    add_to(home, DISMISSALS, dismissals, others)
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

/// A key that names no session is another program's.
fn parse(object: &Object, faults: &mut Vec<Fault>) -> Acknowledgements {
    let entry = |name: &String| {
        let key = parse_key(name)?;
        // Not the fault itself, which names the session and its host.
        let time = document::time(object, name).map_err(|_| faults.push("an entry has no valid time".to_owned()));
        Some((key, time.ok()??))
    };
    let entries = object.keys().filter_map(entry).collect();
    faults.dedup();
    entries
}

fn add_to(home: &Home, file_name: &str, alerts: &Acknowledgements, others: OtherSessions) -> Result<(), StoreError> {
    let path = home.join(file_name);
    // Before the lock, because it reads every session.
    let forgotten = match reading::read(&path, SIZE_LIMIT, |object, _| object.clone()) {
        Ok(Some(reading)) => long_gone(home, reading.contents, others),
        _ => Object::new(),
    };
    let _lock = lock::acquire(home, "acknowledgements", &path);
    let mut file = ToMend::read(&path, SIZE_LIMIT, |object, faults| drop(parse(object, faults)))?.unwrap_or_default();
    let added: Object = alerts.iter().map(|(key, alert)| (key_text(key), alert.to_string().into())).collect();
    let is_wrong = |name: &String| parse_key(name).is_some() && document::time(&file.object, name).is_err();
    let wrong: BTreeSet<_> = file.object.keys().filter(|name| is_wrong(name)).cloned().collect();
    file.object
        .retain(|name, time| !added.contains_key(name) && !wrong.contains(name) && forgotten.get(name) != Some(time));
    // At the end, which keeps the oldest first.
    file.object.extend(added);
    file.write(&path)
}

/// The entries that can be forgotten.
fn long_gone(home: &Home, mut entries: Object, others: OtherSessions) -> Object {
    if entries.len() < TIDY_ABOVE {
        return Object::new();
    }
    let in_files = sessions::files(home).into_iter().filter_map(|path| Some(SessionFile::read(&path).ok()??.key));
    let existing: BTreeSet<_> = in_files.chain(links::mirrored_sessions(home)).chain(others()).collect();
    entries.retain(|name, _| parse_key(name).is_some_and(|key| !existing.contains(&key)));
    let surplus = entries.len().saturating_sub(GONE_KEPT);
    entries.into_iter().take(surplus).collect()
}
