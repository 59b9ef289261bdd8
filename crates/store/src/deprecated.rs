//! Old paths of what has been moved or renamed.

use std::path::Path;

use codogotchi_core::activity::Activity;
use codogotchi_core::event::Event;
use codogotchi_process::ProcessId;
use jiff::Timestamp;

use crate::{Home, StoreError};

// `recorder` depends on this crate, so this crate cannot depend on it. Compiling its source here keeps the old paths
// working with no second copy of the logic.
#[expect(dead_code, unused_imports, reason = "only what was released here is used")]
#[path = "../../recorder/src/lib.rs"]
mod recorder;

#[deprecated = "use `codogotchi_recorder::CommandSession`"]
pub type CommandSession = recorder::CommandSession;

#[deprecated = "use `codogotchi_recorder::record`"]
pub fn record(home: &Home, event: &Event, process: Option<ProcessId>, now: Timestamp) -> Result<(), StoreError> {
    recorder::record(home, event, process, now)
}

#[deprecated = "use `codogotchi_recorder::emit`"]
pub fn emit(home: &Home, id: &str, activity: Activity, now: Timestamp) -> Result<(), StoreError> {
    recorder::emit(home, id, activity, now)
}

#[deprecated = "use `codogotchi_recorder::close`"]
pub fn close(home: &Home, id: &str, now: Timestamp) -> Result<(), StoreError> {
    recorder::close(home, id, now)
}

#[deprecated = "use `codogotchi_recorder::prune_file`"]
pub fn prune_file(home: &Home, path: &Path, now: Timestamp) {
    recorder::prune_file(home, path, now);
}

#[deprecated = "use `codogotchi_recorder::health::pause`"]
pub fn pause(home: &Home, now: Timestamp, until: Option<Timestamp>) -> Result<(), StoreError> {
    recorder::health::pause(home, now, until)
}

#[deprecated = "use `codogotchi_recorder::health::resume`"]
pub fn resume(home: &Home, now: Timestamp) -> Result<(), StoreError> {
    recorder::health::resume(home, now)
}
