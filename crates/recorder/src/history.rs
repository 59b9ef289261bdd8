//! Writes to the journal what an event, or the removal of a session's file, amounts to.

use codogotchi_core::history::{JournalLine, Stage, Step};
use codogotchi_core::session::{Liveness, is_background};
use codogotchi_store::sessions::SessionFile;
use codogotchi_store::{Config, Home, StoreError, journal};
use jiff::Timestamp;

/// With no steps, as for most events, it touches no file.
pub(super) fn write(home: &Home, file: &SessionFile, steps: &[(Stage, Timestamp)]) -> Result<(), StoreError> {
    if steps.is_empty() {
        return Ok(());
    }
    let (config, folder) = (Config::load(home).0, file.project_folder.as_deref());
    if !config.history || is_background(&file.key, folder, &config.background_rules) {
        return Ok(());
    }
    let line = |&(stage, at): &(Stage, Timestamp)| JournalLine::Step(Step::new(&file.key, folder, stage, at));
    journal::append(home, &steps.iter().map(line).collect::<Vec<_>>())
}

/// For a session that is over although it never closed. When it went is not known, so its last event gives the time.
pub(super) fn write_removal(home: &Home, file: &SessionFile) {
    let standing = file.session.standing();
    if file.is_ours && standing.closed_at.is_none() {
        let has_died = file.process.as_ref().is_some_and(|process| process.liveness() == Liveness::Gone);
        let stage = standing.stage_once_gone(file.key.source(), has_died);
        // The file is gone either way, and the event that led here is another session's.
        let _ = write(home, file, &Vec::from_iter(stage.map(|stage| (stage, standing.updated_at))));
    }
}
