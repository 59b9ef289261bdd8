//! What identifies a session: who reports it, its id there, and the machine that it runs on.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Source;

const LONGEST_ID: usize = 200;

/// Cheap to clone, since every list of sessions is ordered by it.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct SessionKey {
    origin: Arc<str>,
    id: Arc<str>,
    host: Option<Arc<str>>,
}

impl SessionKey {
    /// The origin of a script's session. It is the macOS app's word for a session that no agent reports.
    pub const MANUAL: &str = "manual";
    /// The origin of a command that `exec` runs.
    pub const EXEC: &str = "exec";
    pub const DEFAULT_ID: &str = "default";

    pub fn new(origin: &str, id: &str) -> Self {
        let id = if id.is_empty() { Self::DEFAULT_ID } else { id };
        Self { origin: bounded_id(origin).into(), id: bounded_id(id).into(), host: None }
    }

    /// The same session on the far side of a link.
    pub fn on(self, host: &str) -> Self {
        Self { host: Some(host.into()), ..self }
    }

    pub fn host(&self) -> Option<&str> {
        self.host.as_deref()
    }

    /// An agent's name, `manual` for `emit`, `exec`, or whatever another program wrote.
    pub fn origin(&self) -> &str {
        &self.origin
    }

    pub fn id(&self) -> &str {
        &self.id
    }

    pub fn source(&self) -> Source {
        match self.origin.parse() {
            Ok(agent) => Source::Agent(agent),
            Err(_) if self.origin() == Self::EXEC => Source::Command,
            Err(_) => Source::Script,
        }
    }
}

/// An id from outside, at a length that is fit to store.
pub fn bounded_id(id: &str) -> String {
    shorten_distinctly(id, LONGEST_ID)
}

/// At most `limit` bytes, and still distinct from other texts. A shortened text ends in 17 bytes of hash.
pub fn shorten_distinctly(text: &str, limit: usize) -> String {
    if text.len() <= limit {
        return text.to_owned();
    }
    format!("{}~{:016x}", &text[..text.floor_char_boundary(limit.saturating_sub(17))], stable_hash(text))
}

/// FNV-1a, because names on disk must not change with the standard library's hasher.
pub fn stable_hash(text: &str) -> u64 {
    text.bytes().fold(0xcbf2_9ce4_8422_2325, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3))
}
