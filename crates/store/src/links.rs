//! `links.json`, the saved links, and `links/`, where whoever runs a link mirrors what its far side says.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::PathBuf;

use codogotchi_core::remote::{NamesBySession, RemoteGate, RemoteNames, RemoteSession};
use codogotchi_files::json::Object;
use codogotchi_files::{Durability, remove_leftovers_of, write_atomic};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::document::{self, Fault, SIZE_LIMIT, StoreError};
use crate::home::{Home, LINKS, MIRRORS};
use crate::lock;
use crate::reading::{self, Reading};
use crate::sessions::SessionKey;

pub const NAME_RULE: &str = "up to 40 small letters, digits, `-`, `_` and `.`, beginning with a letter or a digit";
/// It keeps a name such as `aux` legal on Windows.
pub(crate) const MIRROR_PREFIX: &str = "from-";

/// For each link's name, the command that reaches its far side.
pub type Saved = BTreeMap<String, Vec<String>>;

/// A link as its runner last saw it, by this machine's clock.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mirror {
    pub connection: Connection,
    pub sessions: Vec<Mirrored>,
    pub gate: Option<RemoteGate>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "state", rename_all = "snake_case")]
pub enum Connection {
    Connecting,
    /// Each sign of life moves `until`, so neither a frozen runner nor a suspend leaves stale work on show.
    Up {
        until: Timestamp,
    },
    Lost {
        since: Timestamp,
        reason: String,
    },
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mirrored {
    pub session: RemoteSession,
    /// By the far side's clock. While these stay, so do the session's times, and with them its acknowledgement.
    pub far_alert: Option<Timestamp>,
    pub far_updated_at: Timestamp,
}

pub fn is_name(name: &str) -> bool {
    let is_plain = |byte: u8| byte.is_ascii_lowercase() || byte.is_ascii_digit();
    name.len() <= 40
        && name.bytes().next().is_some_and(is_plain)
        && name.bytes().all(|byte| is_plain(byte) || b"-_.".contains(&byte))
}

/// A link that is wrong is left out.
pub fn saved(home: &Home) -> Result<Option<Saved>, StoreError> {
    Ok(read_saved(home)?.map(|reading| reading.contents))
}

/// As [`saved`], with what was passed over.
pub fn read_saved(home: &Home) -> Result<Option<Reading<Saved>>, StoreError> {
    reading::read(&home.join(LINKS), SIZE_LIMIT, parse)
}

/// Whether the file has an entry of this name, even a wrong one.
pub fn has_entry(home: &Home, name: &str) -> Result<bool, StoreError> {
    Ok(document::read(&home.join(LINKS), |object| Ok(object.contains_key(name)))?.unwrap_or(false))
}

fn parse(object: &Object, faults: &mut Vec<Fault>) -> Saved {
    let link = |(name, link): (&String, &Value)| {
        if !is_name(name) {
            return Err(format!("{name:.60} is no name for a link: use {NAME_RULE}"));
        }
        let command = Vec::<String>::deserialize(&link["command"]).ok().filter(|words| !words.is_empty());
        let wanted = || format!(r#"{name} must be like {{"command": ["ssh", "HOST"]}}"#);
        Ok((name.clone(), command.ok_or_else(wanted)?))
    };
    object.iter().filter_map(|entry| link(entry).map_err(|fault| faults.push(fault)).ok()).collect()
}

/// Saves a link's command, or with `None` removes the link. A file that cannot be read is left alone.
pub fn set(home: &Home, name: &str, command: Option<&[String]>) -> Result<(), StoreError> {
    let path = home.join(LINKS);
    let _lock = lock::acquire(home, "links", &path);
    let mut object = document::read(&path, Ok)?.unwrap_or_default();
    match (command, object.get_mut(name)) {
        (Some(command), Some(link @ Value::Object(_))) => link["command"] = json!(command),
        (Some(command), _) => _ = object.insert(name.to_owned(), json!({ "command": command })),
        (None, _) => _ = object.shift_remove(name),
    }
    let text = format!("{:#}\n", Value::Object(object));
    write_atomic(&path, text.as_bytes(), Durability::Synced).map_err(StoreError::Unwritable)?;
    if command.is_none() && is_name(name) { remove_mirror(home, name) } else { Ok(()) }
}

/// Only we write a mirror, and its runner soon writes it again, so what cannot be read of it is left out in silence.
pub fn mirror(home: &Home, name: &str) -> Option<Mirror> {
    Some(mirror_with_names(home, name)?.0)
}

pub fn mirror_with_names(home: &Home, name: &str) -> Option<(Mirror, NamesBySession)> {
    let file = Value::Object(document::read(&mirror_path(home, name), Ok).ok()??);
    let (mut sessions, mut names) = (Vec::new(), NamesBySession::new());
    for entry in file["sessions"].as_array().into_iter().flatten() {
        let Ok(mirrored) = Mirrored::deserialize(entry) else { continue };
        names.extend(RemoteNames::deserialize(&entry["names"]).map(|found| (mirrored.session.agent_and_id(), found)));
        sessions.push(mirrored);
    }
    let connection = Connection::deserialize(&file["connection"]).unwrap_or(Connection::Connecting);
    Some((Mirror { connection, sessions, gate: RemoteGate::deserialize(&file["gate"]).ok() }, names))
}

/// The sessions that each saved link last had, whether or not it runs now.
pub(crate) fn mirrored_sessions(home: &Home) -> Vec<SessionKey> {
    let mut keys = Vec::new();
    for name in saved(home).ok().flatten().unwrap_or_default().keys() {
        let sessions = mirror(home, name).into_iter().flat_map(|mirror| mirror.sessions);
        keys.extend(sessions.map(|Mirrored { session, .. }| SessionKey::new(&session.agent, &session.id).on(name)));
    }
    keys
}

pub fn write_mirror(home: &Home, name: &str, mirror: &Mirror) -> Result<(), StoreError> {
    write_mirror_with_names(home, name, mirror, &NamesBySession::new())
}

pub fn write_mirror_with_names(
    home: &Home,
    name: &str,
    mirror: &Mirror,
    names: &NamesBySession,
) -> Result<(), StoreError> {
    let mut file = json!(mirror);
    for (index, mirrored) in mirror.sessions.iter().enumerate() {
        if let Some(names) = names.get(&mirrored.session.agent_and_id()) {
            file["sessions"][index]["names"] = json!(names);
        }
    }
    let text = format!("{file}\n");
    write_atomic(&mirror_path(home, name), text.as_bytes(), Durability::Fast).map_err(StoreError::Unwritable)
}

pub fn remove_mirror(home: &Home, name: &str) -> Result<(), StoreError> {
    crate::link_extras::remove(home, name)?;
    document::remove(&mirror_path(home, name))
}

/// Sleeps until no other process runs this link. The right to run it lasts until the result is dropped.
pub fn wait_for_turn(home: &Home, name: &str) -> Result<File, StoreError> {
    remove_leftovers_of(&mirror_path(home, name));
    let path = lock_path(home, name);
    lock::open(&path).and_then(|file| file.lock().map(|()| file)).map_err(|error| StoreError::unwritable(&path, error))
}

pub fn is_running(home: &Home, name: &str) -> bool {
    lock::is_held(&lock_path(home, name))
}

fn mirror_path(home: &Home, name: &str) -> PathBuf {
    home.join(MIRRORS).join(format!("{MIRROR_PREFIX}{name}.json"))
}

fn lock_path(home: &Home, name: &str) -> PathBuf {
    lock::path(home, &format!("link-{name}.lock"))
}
