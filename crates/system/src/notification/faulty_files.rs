//! Sends one notification for each of the user's files that has something wrong. Nobody watches the window's log.

use std::collections::BTreeSet;
use std::thread;

use codogotchi_engine::{Engine, EngineState, Listener};
use codogotchi_store::watcher::Change;
use jiff::Timestamp;

#[derive(Default)]
pub struct FaultyFileNotifier {
    /// Once in a run: a file that is being edited breaks again and again.
    announced: BTreeSet<Change>,
}

impl Listener for FaultyFileNotifier {
    fn engine_updated(&mut self, engine: &Engine, _: &EngineState, _: Timestamp) -> Option<Timestamp> {
        for file in engine.faulty_files() {
            let name = match file {
                Change::Config => "config.json",
                Change::Health => "rpg-state.json",
                Change::Links => "links.json",
                _ => continue,
            };
            if self.announced.insert(file.clone()) {
                let send = move || {
                    let summary = format!("Codogotchi cannot read all of {name}");
                    // It names no path, since the user may be presenting.
                    let body = "What could be read still applies. The doctor command says what is wrong.";
                    super::notify(&summary, body).unwrap_or_else(|error| log::debug!("{error}"));
                };
                let _ = thread::Builder::new().name("notification".into()).spawn(send);
            }
        }
        None
    }
}
