//! sway, through the socket that `sway-ipc(7)` describes.

use std::env;
use std::io::{Read, Write};
use std::os::unix::net::UnixStream;

use serde_json::Value;

use super::pick::{Window, pick};
use super::{Desktop, Sight, Subscription, linux};
use crate::PATIENCE;
use crate::place::Place;
use crate::tools::Tools;

const MAGIC: &[u8; 6] = b"i3-ipc";
const RUN_COMMAND: u32 = 0;
const SUBSCRIBE: u32 = 2;
const GET_TREE: u32 = 4;
const LONGEST_MESSAGE: u32 = 16 << 20;

pub struct Sway(UnixStream);

impl Sway {
    pub fn connect() -> Option<Self> {
        let socket = UnixStream::connect(env::var_os("SWAYSOCK")?).ok()?;
        socket.set_read_timeout(Some(PATIENCE)).ok()?;
        Some(Self(socket))
    }

    fn ask(&self, kind: u32, text: &str) -> Option<Value> {
        let length = u32::try_from(text.len()).ok()?;
        (&self.0)
            .write_all(&[&MAGIC[..], &length.to_ne_bytes(), &kind.to_ne_bytes(), text.as_bytes()].concat())
            .ok()?;
        self.receive()
    }

    fn receive(&self) -> Option<Value> {
        let mut header = [0; MAGIC.len() + 8];
        (&self.0).read_exact(&mut header).ok()?;
        let length = u32::from_ne_bytes(*header.strip_prefix(MAGIC)?.first_chunk()?);
        let mut text = vec![0; (length <= LONGEST_MESSAGE).then_some(length)? as usize];
        (&self.0).read_exact(&mut text).ok()?;
        // A window's title need not be UTF-8.
        serde_json::from_str(&String::from_utf8_lossy(&text)).ok()
    }

    fn windows(&self) -> Vec<Window> {
        let mut windows = Vec::new();
        self.ask(GET_TREE, "").inspect(|tree| gather(tree, &mut windows));
        windows
    }
}

fn gather(node: &Value, windows: &mut Vec<Window>) {
    let number = |key: &str| u32::try_from(node[key].as_u64()?).ok();
    if let (Some(id), pid @ Some(_)) = (node["id"].as_u64(), number("pid")) {
        let title = node["name"].as_str().unwrap_or_default().to_owned();
        windows.push(Window { id, pid, x11_id: number("window"), title, has_focus: node["focused"] == true });
    }
    let inner = ["nodes", "floating_nodes"].into_iter().filter_map(|key| node[key].as_array()).flatten();
    inner.for_each(|node| gather(node, windows));
}

impl Desktop for Sway {
    fn raise(&self, place: &Place, _: &dyn Tools) -> bool {
        let command = pick(&self.windows(), place).map(|window| format!("[con_id={}] focus", window.id));
        command.and_then(|command| self.ask(RUN_COMMAND, &command)).is_some_and(|answer| answer[0]["success"] == true)
    }

    fn sight(&self, place: &Place, _: &dyn Tools) -> Sight {
        linux::sight(&self.windows(), place)
    }

    fn subscribe(&self, ring: Box<dyn Fn() + Send>) -> Option<Subscription> {
        let events = Self::connect()?;
        events.ask(SUBSCRIBE, r#"["window"]"#).filter(|answer| answer["success"] == true)?;
        events.0.set_read_timeout(None).ok()?;
        linux::listen_on(events.0.try_clone().ok()?, move || {
            while let Some(event) = events.receive() {
                if event["change"] == "focus" {
                    ring();
                }
            }
        })
    }
}
