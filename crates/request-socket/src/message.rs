//! What is sent, as one line of JSON each way.

use std::io::{BufRead, BufReader, Read, Write};

use codogotchi_core::request::{LONGEST_TEXT, RequestText};
use codogotchi_core::session::SessionKey;
use jiff::Timestamp;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::SocketError;

/// Room for the longest text with all of it escaped.
const LONGEST_LINE: u64 = 16 * LONGEST_TEXT as u64;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Submission {
    pub session: SessionKey,
    pub call: CallHint,
    pub text: RequestText,
    pub awaits_answer: bool,
    /// For an agent that queues its prompts, and says nothing when the terminal answers any but the last.
    pub place_in_queue: Option<(u64, u32)>,
}

impl Submission {
    /// One that is only to be shown.
    pub const fn new(session: SessionKey, call: CallHint, text: RequestText) -> Self {
        Self { session, call, text, awaits_answer: false, place_in_queue: None }
    }
}

/// By which a text is paired with one of its session's open requests.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct CallHint {
    pub id: Option<String>,
    pub fingerprint: Option<u64>,
    pub asked_at: Timestamp,
}

pub(crate) fn write(mut to: impl Write, message: &impl Serialize) -> Result<(), SocketError> {
    let mut line = serde_json::to_vec(message).map_err(|_| SocketError::BadMessage)?;
    line.push(b'\n');
    Ok(to.write_all(&line)?)
}

/// A line that was cut short counts for nothing.
pub(crate) fn read<T: DeserializeOwned>(from: impl Read) -> Result<T, SocketError> {
    let mut line = Vec::new();
    BufReader::new(from.take(LONGEST_LINE)).read_until(b'\n', &mut line)?;
    line.strip_suffix(b"\n").and_then(|line| serde_json::from_slice(line).ok()).ok_or(SocketError::BadMessage)
}

#[cfg(test)]
mod tests {
    use codogotchi_core::request::Answer;

    use super::*;

    #[test]
    fn only_a_whole_line_is_an_answer() {
        assert_eq!(read::<Option<Answer>>(&b"\"allow\"\n"[..]).unwrap(), Some(Answer::Allow));
        assert_eq!(read::<Option<Answer>>(&b"null\n"[..]).unwrap(), None);
        let endless = [b' '; 2 * LONGEST_LINE as usize];
        for broken in [&b""[..], b"\n", b"\"allow\"", b"\"all\n", b"true\n", &endless] {
            assert!(matches!(read::<Option<Answer>>(broken), Err(SocketError::BadMessage)));
        }
    }
}
