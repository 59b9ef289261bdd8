//! `place.json`: where the pet was last put down, for each arrangement of monitors.

use codogotchi_core::placement::Places;

use crate::document::StoreError;
use crate::home::{Home, PLACES};

pub fn read(home: &Home) -> Places {
    home.load(PLACES).unwrap_or_default()
}

/// Keeps the places that only the file has, since reading it may have failed when the window started.
pub fn add(home: &Home, places: &Places) -> Result<(), StoreError> {
    home.save(PLACES, &places.clone().merged_with(read(home)))
}
