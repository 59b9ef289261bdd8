//! The level in `rpg-state.json`, under the macOS app's keys, and `tokens.json`, the count that it comes from.

use codogotchi_core::level::{Level, TokenCount};
use codogotchi_files::json::Object;
use jiff::Timestamp;

use crate::document::{SIZE_LIMIT, StoreError};
use crate::health::{self, APP_TOKEN_COUNT};
use crate::home::{HEALTH, Home, TOKENS};
use crate::{lock, reading};

/// `None` if the file cannot be read now, which whoever reads health reports.
pub fn read(home: &Home) -> Option<Level> {
    match reading::read(&home.join(HEALTH), SIZE_LIMIT, |object, _| parse(object)).ok()? {
        Some(reading) => (!reading.is_damaged).then_some(reading.contents),
        None => Some(health::from_old_state(home).ok()?.map(|old| parse(&old)).unwrap_or_default()),
    }
}

fn parse(object: &Object) -> Level {
    let number = |key| health::count(object, key).ok().flatten();
    Level::nearest(number("level").unwrap_or(1.0), number("level_fraction").unwrap_or(0.0))
}

/// When the macOS app's hook last counted tokens. Those up to then are in the stored level already.
pub fn counted_by_macos_app_at(home: &Home) -> Option<Timestamp> {
    home.join(APP_TOKEN_COUNT).symlink_metadata().ok()?.modified().ok()?.try_into().ok()
}

/// Lets `count` read on and return the tokens that it found, and raises the level by those. A level never falls.
///
/// It does nothing while another process counts.
pub fn add_tokens(home: &Home, count: impl FnOnce(&mut TokenCount) -> u64) -> Result<(), StoreError> {
    let Some(_lock) = lock::try_acquire(home, "tokens") else { return Ok(()) };
    let mut counted: TokenCount = home.load(TOKENS).unwrap_or_default();
    let found = count(&mut counted);
    // The level may be the macOS app's, or older than our count.
    let stored = read(home).unwrap_or_default();
    counted.tokens = counted.tokens.max(stored.tokens()).saturating_add(found);
    // Counting takes a while, and a folder that the user removed meanwhile stays removed.
    if !home.path().is_dir() {
        return Ok(());
    }
    home.save(TOKENS, &counted)?;
    if found == 0 {
        return Ok(());
    }
    let level = Level::of_tokens(counted.tokens);
    health::edit_file(home, |object| {
        let has_risen = level > parse(object);
        object.insert("level".into(), level.number.into());
        object.insert("level_fraction".into(), level.fraction.into());
        has_risen
    })
}
