//! `link show`: at a jump, the far side selects a session's pane and says in which login that is shown.
//!
//! It is a call of its own beside the stream. A far side of release 0.1.0, or a key that may only serve, gives no answer.

use std::time::Instant;

use codogotchi_core::session::{SessionKey, stable_hash};
use codogotchi_process::ProgramCall;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::far_call::FarCall;
use crate::stream::bounded_agent_and_id;

/// The far side's answer. It only ever chooses among this machine's terminals that are connected to it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "codogotchi_shown", rename_all = "snake_case")]
pub enum Shown {
    /// In a login over ssh.
    InLogin {
        /// How long ago the login began.
        age_ms: u64,
        /// The near end of its connection.
        client_port: Option<u16>,
        /// Its pane, if it has one, has been selected.
        is_in_front: bool,
    },
    /// In a terminal that is no login over ssh.
    Elsewhere,
    /// In a pane that no terminal shows.
    Detached { tmux_pane: Option<String> },
    /// Nothing is known of the session, or of its terminal.
    Unknown,
}

impl Shown {
    /// It begins with a line break, since a banner may end without one.
    pub fn line(&self) -> String {
        format!("\n{}", json!(self))
    }

    /// Whatever else a login prints is passed over.
    pub fn read(output: &str) -> Self {
        output.lines().rev().find_map(|line| serde_json::from_str(line).ok()).unwrap_or(Self::Unknown)
    }
}

/// Stands for a session in the far side's command line, which a shell reads and so must not hold its id.
pub fn session_code(key: &SessionKey) -> String {
    let (agent, id) = bounded_agent_and_id(key.origin(), key.id());
    format!("{:016x}", stable_hash(&format!("{agent}:{id}")))
}

/// `link` is the saved command.
pub fn ask_to_show(link: &[String], key: &SessionKey, deadline: Instant) -> Shown {
    let call = FarCall::new(link, &format!("link show {}", session_code(key)));
    let call = ProgramCall { command: call.command(), input: call.script.map(|script| script + "\n") };
    Shown::read(&call.output_before(deadline).unwrap_or_default())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_answer_is_found_after_a_banner_and_a_stream_is_none() {
        let shown = Shown::InLogin { age_ms: 5, client_port: Some(40000), is_in_front: true };
        assert_eq!(Shown::read(&format!("Welcome{}\r\nlogout\n", shown.line())), shown);
        assert_eq!(Shown::read("{\"codogotchi_link\":1}\n{\"type\":\"beat\"}\n"), Shown::Unknown);
    }

    #[test]
    fn no_text_of_an_id_reaches_the_far_shell() {
        let key = SessionKey::new("codex", "$(id); 'x'");
        assert!(session_code(&key).bytes().all(|byte| byte.is_ascii_hexdigit()));
        assert_eq!(session_code(&key), session_code(&key.clone().on("server")));
    }
}
