//! What names a session, and the file names that follow from it.

use std::fmt::Write;
use std::path::PathBuf;

use codogotchi_core::session::Source;

use crate::home::{Home, SESSIONS};

/// The macOS app's word for a session that no agent reports.
pub(super) const MANUAL: &str = "manual";
pub(super) const EXEC: &str = "exec";
pub(super) const DEFAULT_ID: &str = "default";

const LONGEST_ID: usize = 200;
const LONGEST_FILE_STEM: usize = 120;
/// Sessions share this many lock files, which therefore never need removing.
const LOCKS: u64 = 16;

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SessionKey {
    origin: String,
    id: String,
    host: Option<String>,
}

impl SessionKey {
    pub fn new(origin: &str, id: &str) -> Self {
        let id = if id.is_empty() { DEFAULT_ID } else { id };
        Self { origin: shorten(origin, LONGEST_ID), id: bounded_id(id), host: None }
    }

    /// The same session on the far side of a link.
    pub fn on(self, host: &str) -> Self {
        Self { host: Some(host.to_owned()), ..self }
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
        self.origin.parse().map_or(if self.origin == EXEC { Source::Command } else { Source::Script }, Source::Agent)
    }

    /// Legal on every OS, and distinct even where case is not. With no dot it cannot pass for another kind of file.
    pub(super) fn path(&self, home: &Home) -> PathBuf {
        let stem = shorten(&format!("{}@{}", escape(&self.origin), escape(&self.id)), LONGEST_FILE_STEM);
        home.join(SESSIONS).join(stem + ".json")
    }

    /// Where the macOS app's hook reports the same session.
    pub(super) fn twin_path(&self, home: &Home) -> Option<PathBuf> {
        let name = format!("{}:{}.json", self.origin, self.id);
        (cfg!(unix) && !name.contains('/')).then(|| home.join(SESSIONS).join(name))
    }

    pub(super) fn lock_name(&self) -> String {
        format!("session-{}", hash(&self.id) % LOCKS)
    }
}

pub(super) fn bounded_id(id: &str) -> String {
    shorten(id, LONGEST_ID)
}

fn escape(text: &str) -> String {
    text.bytes().fold(String::new(), |mut escaped, byte| {
        match byte {
            b'a'..=b'z' | b'0'..=b'9' | b'-' | b'_' => escaped.push(byte.into()),
            _ => _ = write!(escaped, "%{byte:02x}"),
        }
        escaped
    })
}

/// At most `limit` bytes, and still distinct.
fn shorten(text: &str, limit: usize) -> String {
    if text.len() <= limit {
        return text.to_owned();
    }
    format!("{}~{:016x}", &text[..text.floor_char_boundary(limit - 17)], hash(text))
}

/// FNV-1a, because names on disk must not change with the standard library's hasher.
fn hash(text: &str) -> u64 {
    text.bytes().fold(0xcbf2_9ce4_8422_2325, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3))
}
