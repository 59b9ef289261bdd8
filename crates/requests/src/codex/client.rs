//! One connection to the daemon: JSON-RPC over a WebSocket on its Unix socket.

use std::collections::BTreeMap;
use std::io::{self, ErrorKind};
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Sender};
use std::time::Duration;

use codogotchi_agents::reply_to;
use codogotchi_core::agent::AnswerRoute;
use codogotchi_core::request::RequestId;
use codogotchi_core::session::SessionKey;
use codogotchi_request_socket::{CallHint, Submission};
use jiff::Timestamp;
use serde_json::{Value, json};
use tungstenite::protocol::WebSocketConfig;
use tungstenite::{Message, WebSocket};

use super::messages::answerable;
use crate::Requests;
use crate::table::Reply;

const TIMEOUT: Duration = Duration::from_secs(5);
/// How long an answer may lie before it is sent.
const LOOK_FOR_ANSWER_EVERY: Duration = Duration::from_millis(100);
const LONGEST_MESSAGE: usize = 16 << 20;

/// None quotes what the daemon sent.
#[derive(Debug, thiserror::Error)]
pub enum DaemonError {
    #[error("cannot speak to Codex's daemon: {0}")]
    Io(#[from] io::Error),
    #[error("Codex's daemon does not speak as expected")]
    Protocol,
    #[error("Codex's daemon refused {0}")]
    Refused(&'static str),
}

impl From<tungstenite::Error> for DaemonError {
    fn from(error: tungstenite::Error) -> Self {
        if let tungstenite::Error::Io(error) = error { Self::Io(error) } else { Self::Protocol }
    }
}

const INITIALIZE: &str = "initialize";
const LIST: &str = "thread/loaded/list";
const RESUME: &str = "thread/resume";

/// Dropping it takes its requests off the screen, and leaves the daemon. That cancels none of them.
struct Connection<'a> {
    socket: WebSocket<UnixStream>,
    session: &'a SessionKey,
    requests: &'a Requests,
    /// By the daemon's id, as JSON.
    offered: BTreeMap<String, RequestId>,
    replies: Sender<Value>,
}

impl Drop for Connection<'_> {
    fn drop(&mut self) {
        self.requests.change(|table| self.offered.values().for_each(|&id| table.remove(id)));
    }
}

/// Returns at once if the session runs without a daemon.
pub fn run(path: &Path, session: &SessionKey, requests: &Requests, is_stopped: &AtomicBool) -> Result<(), DaemonError> {
    let stream = match UnixStream::connect(path) {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::ConnectionRefused) => return Ok(()),
        stream => stream?,
    };
    stream.set_read_timeout(Some(TIMEOUT))?;
    stream.set_write_timeout(Some(TIMEOUT))?;
    let config = WebSocketConfig::default().max_message_size(Some(LONGEST_MESSAGE));
    let (socket, _) = tungstenite::client::client_with_config("ws://localhost/", stream, Some(config))
        .map_err(|_| DaemonError::Protocol)?;
    socket.get_ref().set_read_timeout(Some(LOOK_FOR_ANSWER_EVERY))?;
    let (replies, to_send) = mpsc::channel();
    let mut connection = Connection { socket, session, requests, offered: BTreeMap::new(), replies };
    // Without `experimentalApi`, the daemon leaves the further permissions that a command wants out of its request.
    let client = json!({"name": "codogotchi", "version": env!("CARGO_PKG_VERSION")});
    connection.call(INITIALIZE, json!({"clientInfo": client, "capabilities": {"experimentalApi": true}}))?;
    loop {
        let must_stop = is_stopped.load(Ordering::Relaxed);
        to_send.try_iter().try_for_each(|reply| connection.send(&reply))?;
        if must_stop || !connection.receive()? {
            return Ok(());
        }
    }
}

impl Connection<'_> {
    /// Each method is called once, so its name serves as the call's id.
    fn call(&mut self, method: &str, params: Value) -> Result<(), DaemonError> {
        self.send(&json!({"id": method, "method": method, "params": params}))
    }

    fn send(&mut self, message: &Value) -> Result<(), DaemonError> {
        Ok(self.socket.send(Message::text(message.to_string()))?)
    }

    /// Returns whether to go on.
    fn receive(&mut self) -> Result<bool, DaemonError> {
        let message: Value = match self.socket.read() {
            Ok(Message::Text(text)) => serde_json::from_str(&text).unwrap_or_default(),
            Ok(Message::Close(_)) => return Ok(false),
            Ok(_) => return Ok(true),
            Err(tungstenite::Error::Io(error))
                if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut | ErrorKind::Interrupted) =>
            {
                return Ok(true);
            }
            Err(error) => return Err(error.into()),
        };
        if message.get("method").is_some() {
            self.take_from_daemon(&message);
            return Ok(true);
        }
        match [INITIALIZE, LIST, RESUME].into_iter().find(|&method| message["id"] == method) {
            Some(method) if message.get("error").is_some() => return Err(DaemonError::Refused(method)),
            Some(INITIALIZE) => {
                self.send(&json!({"method": "initialized"}))?;
                self.call(LIST, json!({}))?;
            }
            Some(LIST) => {
                // Resuming any other would load a second copy of a session that runs elsewhere.
                let mut loaded = message["result"]["data"].as_array().into_iter().flatten();
                if !loaded.any(|thread| thread == self.session.id()) {
                    return Ok(false);
                }
                self.call(RESUME, json!({"threadId": self.session.id(), "excludeTurns": true}))?;
            }
            _ => {}
        }
        Ok(true)
    }

    fn take_from_daemon(&mut self, message: &Value) {
        if message["method"] == "serverRequest/resolved" {
            if let Some(id) = self.offered.remove(&message["params"]["requestId"].to_string()) {
                self.requests.change(|table| table.remove(id));
            }
            return;
        }
        let Some(id) = message.get("id").filter(|id| !self.offered.contains_key(&id.to_string())) else { return };
        let Some((text, input)) = answerable(message, self.session.id()) else { return };
        let (replies, asked, its_id) = (self.replies.clone(), text.clone(), id.clone());
        let reply: Reply = Box::new(move |answer| {
            if let Some(result) = answer.and_then(|it| reply_to(AnswerRoute::CodexDaemon, &asked, &input, &it)) {
                let _ = replies.send(json!({"id": its_id, "result": result}));
            }
        });
        let call = CallHint { id: None, fingerprint: None, asked_at: Timestamp::now() };
        let submission = Submission::new(self.session.clone(), call, text);
        let added = self.requests.change(|table| table.add(submission, Some(reply)));
        self.offered.extend(added.map(|added| (id.to_string(), added)));
    }
}

#[cfg(test)]
mod tests;
