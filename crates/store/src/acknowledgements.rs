//! Which alerts the user has seen. They are kept apart from the sessions, whose files may be another program's.

use std::collections::BTreeMap;

use codogotchi_files::json::Object;
use jiff::Timestamp;

use crate::document::{self, StoreError};
use crate::home::{ACKNOWLEDGEMENTS, Home};
use crate::lock;
use crate::sessions::SessionKey;

const MOST_KEPT: usize = 1024;

/// For each session, the alert that was last acknowledged.
pub type Acknowledgements = BTreeMap<SessionKey, Timestamp>;

pub fn read(home: &Home) -> Result<Option<Acknowledgements>, StoreError> {
    document::read(&home.join(ACKNOWLEDGEMENTS), |object: Object| {
        let entry = |name: &String| {
            let (origin, id) = name.split_once(':')?;
            Some((SessionKey::new(origin, id), document::time(&object, name).ok()??))
        };
        Ok(object.keys().filter_map(entry).collect())
    })
}

pub fn add(home: &Home, alerts: &Acknowledgements) -> Result<(), StoreError> {
    let path = home.join(ACKNOWLEDGEMENTS);
    let _turn = lock::take_turn(home, "acknowledgements", &path);
    let mut object = document::read_to_replace(&path, Ok)?.unwrap_or_default();
    for (key, alert) in alerts {
        let name = format!("{}:{}", key.origin(), key.id());
        object.shift_remove(&name);
        object.insert(name, alert.to_string().into());
    }
    let surplus = object.len().saturating_sub(MOST_KEPT.max(alerts.len()));
    document::write(&path, object.into_iter().skip(surplus).collect())
}
