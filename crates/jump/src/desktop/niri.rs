//! Finds, raises and watches windows on niri, through its socket: one line of JSON for a request, and one for its reply.
//!
//! The `niri-ipc` crate follows one version of niri, and is under the GPL.

use std::env;
use std::io::{BufRead, BufReader, Read, Write};
use std::os::unix::net::UnixStream;
use std::path::PathBuf;

use codogotchi_core::overview::Reached;
use serde_json::{Value, json};

use super::find_window::Window;
use super::{Desktop, Subscription, WindowFocus, linux};
use crate::clues::TerminalClues;
use crate::programs::{Programs, TIMEOUT};

/// The path of its socket.
pub struct Niri(PathBuf);

impl Niri {
    pub fn connect() -> Option<Self> {
        let niri = Self(env::var_os("NIRI_SOCKET")?.into());
        // The variable outlives it in a tmux server.
        niri.ask(&json!("Version")).map(|_| niri)
    }

    /// What the reply holds if it is no error, and the connection. Older versions take one request on each.
    fn ask(&self, request: &Value) -> Option<(Value, BufReader<UnixStream>)> {
        let mut socket = UnixStream::connect(&self.0).ok()?;
        socket.set_read_timeout(Some(TIMEOUT)).ok()?;
        socket.write_all(format!("{request}\n").as_bytes()).ok()?;
        let mut connection = BufReader::new(socket);
        Some((receive(&mut connection)?.get_mut("Ok")?.take(), connection))
    }

    fn windows(&self) -> Vec<Window> {
        let Some((reply, _)) = self.ask(&json!("Windows")) else { return Vec::new() };
        let window = |window: &Value| {
            Some(Window {
                id: window["id"].as_u64()?,
                pid: window["pid"].as_u64().and_then(|pid| pid.try_into().ok()),
                x11_id: None,
                title: window["title"].as_str().unwrap_or_default().to_owned(),
                has_focus: window["is_focused"] == true,
            })
        };
        reply["Windows"].as_array().into_iter().flatten().filter_map(window).collect()
    }
}

fn receive(connection: &mut BufReader<UnixStream>) -> Option<Value> {
    let mut line = String::new();
    connection.take(linux::LONGEST_MESSAGE.into()).read_line(&mut line).ok()?;
    serde_json::from_str(&line).ok()
}

impl Desktop for Niri {
    fn raise(&self, clues: &TerminalClues, _: &dyn Programs) -> Option<Reached> {
        let focus = |window: &Window| self.ask(&json!({"Action": {"FocusWindow": {"id": window.id}}})).is_some();
        linux::raise(&self.windows(), clues, focus)
    }

    fn window_focus(&self, clues: &TerminalClues, _: &dyn Programs) -> WindowFocus {
        linux::window_focus(&self.windows(), clues)
    }

    fn subscribe(&self, on_focus_change: Box<dyn Fn() + Send>) -> Option<Subscription> {
        let (_, mut events) = self.ask(&json!("EventStream"))?;
        events.get_ref().set_read_timeout(None).ok()?;
        linux::listen_on("focus-events", events.get_ref().try_clone().ok()?, move || {
            while let Some(event) = receive(&mut events) {
                if event.get("WindowFocusChanged").is_some() {
                    on_focus_change();
                }
            }
        })
    }
}
