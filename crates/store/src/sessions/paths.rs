//! The names of a session's file and lock.

use std::fmt::Write;
use std::path::PathBuf;

use codogotchi_core::session::{SessionKey, shorten_distinctly, stable_hash};

use crate::home::{Home, SESSIONS};

const LONGEST_FILE_STEM: usize = 120;
/// Sessions share this many lock files, which therefore never need removing.
const LOCKS: u64 = 16;

/// Legal on every OS, and distinct even where case is not. With no dot it cannot pass for another kind of file.
pub(super) fn path(home: &Home, key: &SessionKey) -> PathBuf {
    let stem = shorten_distinctly(&format!("{}@{}", escape(key.origin()), escape(key.id())), LONGEST_FILE_STEM);
    home.join(SESSIONS).join(stem + ".json")
}

/// Where the macOS app's hook reports the same session.
pub fn macos_app_path(home: &Home, key: &SessionKey) -> Option<PathBuf> {
    let name = format!("{}:{}.json", key.origin(), key.id());
    (cfg!(unix) && !name.contains('/')).then(|| home.join(SESSIONS).join(name))
}

pub(super) fn lock_name(key: &SessionKey) -> String {
    format!("session-{}", stable_hash(key.id()) % LOCKS)
}

fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for byte in text.bytes() {
        match byte {
            b'a'..=b'z' | b'0'..=b'9' | b'-' | b'_' => escaped.push(byte.into()),
            _ => _ = write!(escaped, "%{byte:02x}"),
        }
    }
    escaped
}
