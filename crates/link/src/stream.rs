//! The format of what the far side sends: lines of JSON, in one direction only. Nothing here does any input or output.

use std::collections::BTreeSet;
use std::mem;
use std::time::Duration;

use codogotchi_core::remote::{NamesBySession, RemoteGate, RemoteNames, RemoteSession};
use codogotchi_files::plain_text;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::extras::Extra;

pub const VERSION: u64 = 1;
pub const MOST_SESSIONS: usize = 256;
pub const LONGEST_LINE: usize = 1 << 20;
/// Of what a login prints before the greeting.
const LONGEST_BANNER: usize = 64 << 10;
const LONGEST_NAME: usize = 200;
const LONGEST_FOLDER: usize = 512;
/// Of each of a session's names, so that the largest state still fits in a line.
const LONGEST_LABEL: usize = 120;
const SLOWEST_HEARTBEAT: u64 = 60;

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum StreamError {
    #[error("the command prints something other than a link's stream")]
    NoGreeting,
    #[error("the far side speaks version {0} of the stream, not {VERSION}; install the same codogotchi on both sides")]
    Version(u64),
    #[error("the far side sent a line of more than 1 MiB")]
    LongLine,
    #[error("the far side sent more than {MOST_SESSIONS} sessions")]
    ManySessions,
    #[error("the far side sent a line that cannot be read: {0}")]
    Malformed(String),
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Message {
    State(State),
    /// A heartbeat, or a message that a later release has added.
    #[serde(other)]
    Beat,
}

/// All that the far side shows. It replaces the last.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct State {
    /// The far side's clock, by which the other times are to be read.
    pub now: Timestamp,
    pub sessions: Vec<RemoteSession>,
    pub gate: Option<RemoteGate>,
}

#[derive(Deserialize)]
struct Greeting {
    codogotchi_link: u64,
    #[serde(default)]
    heartbeat: u64,
}

/// It begins with a line break, since a banner may end without one.
pub fn greeting(heartbeat: Duration) -> String {
    format!("\n{}\n", json!({ "codogotchi_link": VERSION, "heartbeat": heartbeat.as_secs() }))
}

impl Message {
    pub fn line(&self) -> String {
        self.line_with_names(&NamesBySession::new())
    }

    /// Each session's names go beside its other keys.
    pub fn line_with_names(&self, names: &NamesBySession) -> String {
        let mut message = json!(self);
        let sessions = if let Self::State(state) = self { &state.sessions[..] } else { &[] };
        for (index, session) in sessions.iter().enumerate() {
            let names = names.get(&session.agent_and_id()).cloned().map(bounded_names);
            if let (Value::Object(keys), Value::Object(names)) = (&mut message["sessions"][index], json!(names)) {
                keys.extend(names);
            }
        }
        format!("{message}\n")
    }
}

impl State {
    /// Keeps the first sessions, each once, with all text short and plain.
    pub fn bounded(mut self) -> Self {
        let mut known = BTreeSet::new();
        self.sessions.truncate(MOST_SESSIONS);
        self.sessions.retain_mut(|session| {
            (session.agent, session.id) = bounded_agent_and_id(&session.agent, &session.id);
            // A folder's end is its project's name.
            session.project_folder = session.project_folder.as_deref().map(plain_text).map(|folder| {
                folder[folder.ceil_char_boundary(folder.len().saturating_sub(LONGEST_FOLDER))..].to_owned()
            });
            !session.id.is_empty() && known.insert(session.agent_and_id())
        });
        if let Some(gate) = &mut self.gate {
            gate.ticket = gate.ticket.as_deref().map(short_plain_text);
        }
        self
    }
}

/// As the stream spells them.
pub(crate) fn bounded_agent_and_id(agent: &str, id: &str) -> (String, String) {
    // A colon ends an agent's name where a session is spelled as one word.
    (short_plain_text(agent).replace(':', "_"), short_plain_text(id))
}

fn bounded_names(mut names: RemoteNames) -> RemoteNames {
    let RemoteNames { name, repository, branch, worktree, tmux_window, started: _, tool } = &mut names;
    for text in [name, repository, branch, worktree, tmux_window, tool] {
        *text = text.as_deref().map(|text| plain_text_within(text, LONGEST_LABEL)).filter(|text| !text.is_empty());
    }
    names
}

/// The names in a state's line. A session whose names cannot be read goes without them.
fn names_in(line: &[u8]) -> NamesBySession {
    let state: Value = serde_json::from_slice(line).unwrap_or_default();
    let names = |session: &Value| {
        let key = bounded_agent_and_id(session["agent"].as_str()?, session["id"].as_str()?);
        Some((key, bounded_names(RemoteNames::deserialize(session).ok()?)))
    };
    state["sessions"].as_array().into_iter().flatten().filter_map(names).collect()
}

fn short_plain_text(text: &str) -> String {
    plain_text_within(text, LONGEST_NAME)
}

fn plain_text_within(text: &str, bytes: usize) -> String {
    let mut text = plain_text(text);
    text.truncate(text.floor_char_boundary(bytes));
    text
}

/// Takes a stream in pieces of any size, and holds at most one line of it. After an error the stream is over.
#[derive(Debug, Default)]
pub struct Decoder {
    line: Vec<u8>,
    banner_length: usize,
    heartbeat: Option<Duration>,
    names: NamesBySession,
    extras: Vec<Extra>,
}

impl Decoder {
    /// How often the far side has promised to speak. `None` until its greeting.
    pub const fn heartbeat(&self) -> Option<Duration> {
        self.heartbeat
    }

    /// Those of the newest state's sessions.
    pub const fn names(&self) -> &NamesBySession {
        &self.names
    }

    /// Those that have come since the last call. [`Self::feed`] gives a heartbeat for each.
    pub(crate) fn take_extras(&mut self) -> Vec<Extra> {
        mem::take(&mut self.extras)
    }

    /// The messages that these bytes complete.
    pub fn feed(&mut self, bytes: &[u8]) -> Result<Vec<Message>, StreamError> {
        let mut messages = Vec::new();
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            let length = self.line.len() + piece.len();
            if self.heartbeat.is_none() && self.banner_length + length > LONGEST_BANNER {
                return Err(StreamError::NoGreeting);
            }
            if length > LONGEST_LINE {
                return Err(StreamError::LongLine);
            }
            self.line.extend_from_slice(piece);
            if piece.ends_with(b"\n") {
                let line = mem::take(&mut self.line);
                messages.extend(self.read(&line)?);
            }
        }
        Ok(messages)
    }

    fn read(&mut self, line: &[u8]) -> Result<Option<Message>, StreamError> {
        if self.heartbeat.is_none() {
            // serde would take the array `[1]` for a greeting too.
            let greeting = if line.starts_with(b"{") { serde_json::from_slice::<Greeting>(line).ok() } else { None };
            match greeting {
                Some(Greeting { codogotchi_link: VERSION, heartbeat }) => {
                    self.heartbeat = Some(Duration::from_secs(heartbeat.clamp(1, SLOWEST_HEARTBEAT)));
                }
                Some(other) => return Err(StreamError::Version(other.codogotchi_link)),
                None => self.banner_length += line.len(),
            }
            return Ok(None);
        }
        match serde_json::from_slice(line) {
            Ok(Message::State(state)) if state.sessions.len() > MOST_SESSIONS => Err(StreamError::ManySessions),
            Ok(Message::State(state)) => {
                self.names = names_in(line);
                Ok(Some(Message::State(state.bounded())))
            }
            Ok(Message::Beat) => {
                self.extras.extend(Extra::read(line));
                Ok(Some(Message::Beat))
            }
            Err(error) => Err(StreamError::Malformed(short_plain_text(&error.to_string()))),
        }
    }
}

#[cfg(test)]
pub(crate) mod tests {
    use codogotchi_core::remote::lost_view;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    pub fn state(now: Timestamp, ids: impl IntoIterator<Item = String>) -> State {
        let session = |id: String| RemoteSession::new(&id, &id, Some(&id), &lost_view(now));
        State { now, sessions: ids.into_iter().map(session).collect(), gate: None }
    }

    fn after_greeting(text: &str) -> Result<Vec<Message>, StreamError> {
        Decoder::default().feed((greeting(Duration::from_secs(5)) + text).as_bytes())
    }

    #[test]
    fn a_banner_carriage_returns_and_later_additions_are_passed_over() {
        let text = "Welcome!\n[1]\n{}\nno end".to_owned()
            + &greeting(Duration::from_secs(9999))
            + "{\"type\": \"run\", \"command\": \"id\"}\r\n";
        let mut decoder = Decoder::default();
        assert_eq!(decoder.feed(text.as_bytes()), Ok(vec![Message::Beat]));
        assert_eq!(decoder.heartbeat(), Some(Duration::from_secs(SLOWEST_HEARTBEAT)));
    }

    #[test]
    fn each_limit_ends_the_stream() {
        assert_eq!(Decoder::default().feed(b"{\"codogotchi_link\": 2}\n"), Err(StreamError::Version(2)));
        assert_eq!(Decoder::default().feed(&b"y\n".repeat(LONGEST_BANNER)), Err(StreamError::NoGreeting));
        assert_eq!(after_greeting(&" ".repeat(LONGEST_LINE + 1)), Err(StreamError::LongLine));
        let many = state(Timestamp::UNIX_EPOCH, (0..=MOST_SESSIONS).map(|id| id.to_string()));
        assert_eq!(after_greeting(&Message::State(many).line()), Err(StreamError::ManySessions));
        let deep = format!("{{\"type\": \"beat\", \"a\": {}\n", "[".repeat(100_000));
        assert!(matches!(after_greeting(&deep), Err(StreamError::Malformed(_))));
    }

    #[test]
    fn the_largest_state_fits_in_a_line() {
        let ids = (0..1000).map(|id| format!("{id}{}", "\"".repeat(5000)));
        let state = state(Timestamp::MAX, ids).bounded();
        let [name, repository, branch, worktree, tmux_window, tool] = [(); 6].map(|()| Some("\"".repeat(5000)));
        let long = RemoteNames { name, repository, branch, worktree, tmux_window, started: Some(u64::MAX), tool };
        let names = state.sessions.iter().map(|session| (session.agent_and_id(), long.clone())).collect();
        let largest = Message::State(state);
        assert_eq!(after_greeting(&largest.line_with_names(&names)), Ok(vec![largest]));
    }

    #[test]
    fn names_arrive_plain_and_a_reader_that_knows_none_reads_the_same_state() {
        let state = state(Timestamp::UNIX_EPOCH, ["s".to_owned()]);
        let (key, message) = (state.sessions[0].agent_and_id(), Message::State(state));
        let branch = |branch: &str| RemoteNames { branch: Some(branch.into()), ..RemoteNames::default() };
        let line = message.line_with_names(&[(key.clone(), branch("fix"))].into());
        assert_eq!(serde_json::from_str::<Message>(&line).unwrap(), message);

        let mut decoder = Decoder::default();
        decoder.feed(greeting(Duration::from_secs(5)).as_bytes()).unwrap();
        for (line, expected) in [
            (line.replace("fix", "a\\nb"), Some(branch("a b"))),
            (line.replace("\"fix\"", "7"), None),
            (message.line(), Some(RemoteNames::default())),
        ] {
            assert_eq!(decoder.feed(line.as_bytes()), Ok(vec![message.clone()]));
            assert_eq!(decoder.names().get(&key), expected.as_ref());
        }
    }

    #[test]
    fn the_manual_shows_a_valid_stream() {
        let manual = include_str!("../../../docs/remote.md");
        let sample = manual.split("```jsonl").nth(1).unwrap().split("```").next().unwrap();
        let messages = Decoder::default().feed(sample.as_bytes()).unwrap();
        assert!(matches!(&messages[..], [Message::State(state), Message::Beat] if state.sessions.len() == 1));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(8), failure_persistence: None, ..ProptestConfig::with_cases(64) })]

        #[test]
        fn any_text_in_any_pieces_arrives_short_and_plain(
            ids in prop::collection::vec(prop::collection::vec(any::<char>(), 0..300), 0..4),
            piece in 1..200_usize,
        ) {
            let sent = state(Timestamp::UNIX_EPOCH, ids.into_iter().map(String::from_iter));
            let stream = greeting(Duration::from_secs(1)) + &Message::State(sent.clone()).line();
            let mut decoder = Decoder::default();
            let messages: Vec<_> = stream.as_bytes().chunks(piece).flat_map(|piece| decoder.feed(piece).unwrap()).collect();
            let bounded = sent.bounded();
            for session in &bounded.sessions {
                prop_assert!(session.id.len() <= LONGEST_NAME && !session.id.contains(char::is_control));
            }
            prop_assert_eq!(messages, [Message::State(bounded)]);
        }
    }
}
