//! Finds, raises and watches windows on sway, through the socket that `sway-ipc(7)` describes.
//!
//! The `swayipc` crate would refuse the whole tree for one title that is not UTF-8, and puts no limit on a message.

use std::env;
use std::io::{Read, Write};
use std::os::unix::net::UnixStream;

use codogotchi_core::overview::Reached;
use serde_json::Value;

use super::find_window::Window;
use super::{Desktop, Subscription, WindowFocus, linux};
use crate::clues::TerminalClues;
use crate::programs::{Programs, TIMEOUT};

const MAGIC: &[u8; 6] = b"i3-ipc";
const RUN_COMMAND: u32 = 0;
const SUBSCRIBE: u32 = 2;
const GET_TREE: u32 = 4;

pub struct Sway(UnixStream);

impl Sway {
    pub fn connect() -> Option<Self> {
        let socket = UnixStream::connect(env::var_os("SWAYSOCK")?).ok()?;
        socket.set_read_timeout(Some(TIMEOUT)).ok()?;
        Some(Self(socket))
    }

    fn ask(&self, kind: u32, text: &str) -> Option<Value> {
        let length = u32::try_from(text.len()).ok()?;
        let message = [&MAGIC[..], &length.to_ne_bytes(), &kind.to_ne_bytes(), text.as_bytes()].concat();
        (&self.0).write_all(&message).ok()?;
        self.receive()
    }

    fn receive(&self) -> Option<Value> {
        let mut header = [0; MAGIC.len() + 8];
        (&self.0).read_exact(&mut header).ok()?;
        let length = u32::from_ne_bytes(*header.strip_prefix(MAGIC)?.first_chunk()?);
        if length > linux::LONGEST_MESSAGE {
            return None;
        }
        let mut text = vec![0; length as usize];
        (&self.0).read_exact(&mut text).ok()?;
        // A window's title need not be UTF-8.
        serde_json::from_str(&String::from_utf8_lossy(&text)).ok()
    }

    fn windows(&self) -> Vec<Window> {
        let mut windows = Vec::new();
        if let Some(tree) = self.ask(GET_TREE, "") {
            collect_windows(&tree, &mut windows);
        }
        windows
    }
}

fn collect_windows(node: &Value, windows: &mut Vec<Window>) {
    let number = |key: &str| u32::try_from(node[key].as_u64()?).ok();
    if let (Some(id), pid @ Some(_)) = (node["id"].as_u64(), number("pid")) {
        let title = node["name"].as_str().unwrap_or_default().to_owned();
        windows.push(Window { id, pid, x11_id: number("window"), title, has_focus: node["focused"] == true });
    }
    for key in ["nodes", "floating_nodes"] {
        for child in node[key].as_array().into_iter().flatten() {
            collect_windows(child, windows);
        }
    }
}

impl Desktop for Sway {
    fn raise(&self, clues: &TerminalClues, _: &dyn Programs) -> Option<Reached> {
        linux::raise(&self.windows(), clues, |window| {
            let answer = self.ask(RUN_COMMAND, &format!("[con_id={}] focus", window.id));
            answer.is_some_and(|answer| answer[0]["success"] == true)
        })
    }

    fn window_focus(&self, clues: &TerminalClues, _: &dyn Programs) -> WindowFocus {
        linux::window_focus(&self.windows(), clues)
    }

    fn subscribe(&self, on_focus_change: Box<dyn Fn() + Send>) -> Option<Subscription> {
        let events = Self::connect()?;
        events.ask(SUBSCRIBE, r#"["window"]"#).filter(|answer| answer["success"] == true)?;
        events.0.set_read_timeout(None).ok()?;
        linux::listen_on("focus-events", events.0.try_clone().ok()?, move || {
            while let Some(event) = events.receive() {
                if event["change"] == "focus" {
                    on_focus_change();
                }
            }
        })
    }
}
