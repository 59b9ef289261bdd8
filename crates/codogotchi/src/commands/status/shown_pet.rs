//! The pet that the window shows or would show, and which rows it has.

use std::path::PathBuf;

use codogotchi_core::gate::SoaOrder;
use codogotchi_core::rows::{AvailableRows, Row, Tier};
use codogotchi_engine::EngineState;
use codogotchi_pets::{Alpha, LazyRows, Library, Pet, PetError};
use codogotchi_store::Home;

pub struct ShownPet {
    selector: Option<String>,
    pub id: String,
    rows: LazyRows,
    soa_order: SoaOrder,
}

impl ShownPet {
    pub fn open(home: &Home, state: &EngineState) -> Self {
        let selector = selector(state);
        let mut usable = None;
        if let Some(selector) = selector {
            match Library::new(home.pets()).open(selector).and_then(with_rows) {
                Ok(found) => usable = Some(found),
                Err(error) => log::warn!("{error}; the bundled pet stands in"),
            }
        }
        let (pet, rows) = usable.unwrap_or_else(|| (Pet::bundled(), Pet::bundled().available_rows()));
        let soa_order = pet.soa_order_in(&state.config.soa_order);
        Self { selector: selector.map(str::to_owned), id: pet.id().to_owned(), rows, soa_order }
    }

    /// Of the pet asked for, even if it does not load, since it may be mended.
    pub fn paths_to_watch(home: &Home, state: &EngineState) -> Vec<PathBuf> {
        selector(state).map(|selector| Library::new(home.pets()).paths_to_watch(selector)).unwrap_or_default()
    }

    pub fn is_still_chosen(&self, state: &EngineState) -> bool {
        self.selector.as_deref() == selector(state)
    }

    /// Decoding a sheet when it is first needed would hold up that change.
    pub fn decode_every_sheet(&self) {
        for tier in Tier::ALL {
            self.has(tier.row(0));
        }
    }
}

impl AvailableRows for ShownPet {
    fn has(&self, row: Row) -> bool {
        self.rows.has(row)
    }

    fn soa_order(&self) -> SoaOrder {
        self.soa_order
    }
}

/// The running window's pet, or else the one that a window would start with.
fn selector(state: &EngineState) -> Option<&str> {
    let reported = state.window.as_ref().and_then(|window| window.report.as_ref());
    reported.map(|report| report.pet.as_str()).or(state.config.pet.as_deref())
}

fn with_rows(pet: Pet) -> Result<(Pet, LazyRows), PetError> {
    let rows = pet.available_rows();
    if !rows.loads() {
        // Only decoding says why.
        pet.load_base(Alpha::Straight)?;
    }
    Ok((pet, rows))
}
