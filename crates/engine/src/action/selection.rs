//! Which sessions an action is meant for.

use codogotchi_core::session::SessionKey;
use serde::{Deserialize, Serialize};

use super::ActionError;
use crate::sessions::{SessionStatus, Sessions};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Selection {
    All,
    /// An id or its start, or a project's name, with `@HOST` for one link's.
    Named(String),
    /// One that was clicked. If it has ended since, that is no error.
    Key(SessionKey),
}

impl Selection {
    pub(super) fn of<'a>(&self, sessions: &'a Sessions) -> Result<Vec<&'a SessionStatus>, ActionError> {
        match self {
            Self::All => Ok(sessions.iter().collect()),
            Self::Key(key) => Ok(sessions.iter().filter(|session| session.key == *key).collect()),
            Self::Named(name) => named(sessions, name),
        }
    }
}

fn named<'a>(sessions: &'a Sessions, name: &str) -> Result<Vec<&'a SessionStatus>, ActionError> {
    let matching = |test: fn(&SessionStatus, &str) -> bool| {
        let without_host = |session: &SessionStatus| name.strip_suffix(session.host()?)?.strip_suffix('@');
        sessions.iter().filter(|session| test(session, without_host(session).unwrap_or(name))).collect::<Vec<_>>()
    };
    let mut found = matching(|session, name| session.key.id() == name);
    if found.is_empty() && !name.is_empty() {
        found = matching(|session, name| session.key.id().starts_with(name) || session.project() == Some(name));
    }
    if found.is_empty() { Err(ActionError::NoSuchSession(name.to_owned())) } else { Ok(found) }
}
