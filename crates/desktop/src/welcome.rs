//! Remembers that the pet has introduced itself.

use std::sync::mpsc::{self, Sender};
use std::thread::{self, JoinHandle};

use codogotchi_store::Home;
use serde_json::{Value, json};

const FILE: &str = "welcome.json";

pub fn is_welcome_used(home: &Home) -> bool {
    home.load::<Value>(FILE).is_some()
}

pub fn use_up_welcome(home: &Home) {
    if let Err(error) = home.save(FILE, &json!({"shown": true})) {
        log::warn!("{error}");
    }
}

/// A thread that uses the welcome up when it is told that it has reached the screen. It ends with the sender too.
pub(crate) fn use_up_once_shown(home: Home) -> Option<(Sender<()>, JoinHandle<()>)> {
    let (sender, shown) = mpsc::channel();
    let wait = move || {
        if shown.recv().is_ok() {
            use_up_welcome(&home);
        }
    };
    Some((sender, thread::Builder::new().name("welcome".into()).spawn(wait).ok()?))
}
