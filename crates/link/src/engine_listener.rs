//! Lets the engine's thread keep the saved links running.

use codogotchi_engine::{Engine, EngineState, Listener};
use jiff::Timestamp;

use crate::Runner;

impl Listener for Runner {
    fn engine_updated(&mut self, engine: &Engine, _: &EngineState, _: Timestamp) -> Option<Timestamp> {
        self.follow(engine.home(), engine.saved_links());
        None
    }
}
