//! Finds, raises and watches windows on Hyprland, through the sockets that `hyprctl` uses.

use std::env;
use std::io::{BufRead, BufReader, Read, Write};
use std::os::unix::net::UnixStream;
use std::path::PathBuf;

use codogotchi_core::overview::Reached;
use serde_json::Value;

use super::find_window::Window;
use super::{Desktop, Subscription, WindowFocus, linux};
use crate::clues::TerminalClues;
use crate::programs::{Programs, TIMEOUT};

const REQUESTS: &str = ".socket.sock";
const EVENTS: &str = ".socket2.sock";

/// The folder of its sockets.
pub struct Hyprland(PathBuf);

impl Hyprland {
    pub fn connect() -> Option<Self> {
        let instance = env::var_os("HYPRLAND_INSTANCE_SIGNATURE")?;
        let hyprland = Self(PathBuf::from(env::var_os("XDG_RUNTIME_DIR")?).join("hypr").join(instance));
        // The variable outlives it in a tmux server.
        hyprland.ask("j/activewindow").map(|_| hyprland)
    }

    /// Each request has a connection of its own, and Hyprland stands still until that has been used.
    fn ask(&self, request: &str) -> Option<String> {
        let mut socket = UnixStream::connect(self.0.join(REQUESTS)).ok()?;
        socket.write_all(request.as_bytes()).and_then(|()| socket.set_read_timeout(Some(TIMEOUT))).ok()?;
        let mut answer = Vec::new();
        socket.take(linux::LONGEST_MESSAGE.into()).read_to_end(&mut answer).ok()?;
        // A window's title need not be UTF-8.
        Some(String::from_utf8_lossy(&answer).into_owned())
    }

    fn ask_for_json(&self, request: &str) -> Value {
        self.ask(request).and_then(|answer| serde_json::from_str(&answer).ok()).unwrap_or_default()
    }

    fn windows(&self) -> Vec<Window> {
        let (clients, active) = (self.ask_for_json("j/clients"), self.ask_for_json("j/activewindow"));
        let window = |client: &Value| {
            Some(Window {
                id: u64::from_str_radix(client["address"].as_str()?.strip_prefix("0x")?, 16).ok()?,
                pid: client["pid"].as_u64().and_then(|pid| pid.try_into().ok()),
                x11_id: None,
                title: client["title"].as_str().unwrap_or_default().to_owned(),
                has_focus: client["address"] == active["address"],
            })
        };
        let clients = clients.as_array().into_iter().flatten();
        clients.filter(|client| client["mapped"] != false).filter_map(window).collect()
    }

    /// With settings in Lua, which came with 0.55, it takes only the second form.
    fn focus(&self, id: u64) -> bool {
        let forms =
            [format!("focuswindow address:{id:#x}"), format!("hl.dsp.focus({{ window = \"address:{id:#x}\" }})")];
        forms.iter().any(|form| self.ask(&format!("dispatch {form}")).is_some_and(|answer| answer.trim() == "ok"))
    }
}

impl Desktop for Hyprland {
    fn raise(&self, clues: &TerminalClues, _: &dyn Programs) -> Option<Reached> {
        linux::raise(&self.windows(), clues, |window| self.focus(window.id))
    }

    fn window_focus(&self, clues: &TerminalClues, _: &dyn Programs) -> WindowFocus {
        linux::window_focus(&self.windows(), clues)
    }

    fn subscribe(&self, on_focus_change: Box<dyn Fn() + Send>) -> Option<Subscription> {
        let events = UnixStream::connect(self.0.join(EVENTS)).ok()?;
        linux::listen_on("focus-events", events.try_clone().ok()?, move || {
            let mut active = Vec::new();
            for event in BufReader::new(events).split(b'\n').map_while(Result::ok) {
                // It is repeated whenever the active window's title changes.
                if event.starts_with(b"activewindowv2>>") && event != active {
                    active = event;
                    on_focus_change();
                }
            }
        })
    }
}
