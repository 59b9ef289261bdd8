//! Says which rows a pet has, for callers that draw nothing.

use std::collections::BTreeSet;
use std::sync::OnceLock;

use codogotchi_core::gate::SoaOrder;
use codogotchi_core::rows::{AvailableRows, Row, Tier};

use crate::atlas::{Alpha, Atlas};
use crate::error::PetError;
use crate::pet::Pet;
use crate::sheets::{OptionalSheet, SheetKind};

/// `None` for a sheet that does not load.
type Rows = OnceLock<Option<BTreeSet<Row>>>;

/// Decodes a sheet only when asked about its tier, and once.
#[derive(Debug)]
pub struct LazyRows {
    pet: Pet,
    base: Rows,
    optional: Vec<(OptionalSheet, Rows)>,
}

impl LazyRows {
    pub(crate) fn new(pet: Pet) -> Self {
        let optional = pet.optional_sheets().into_iter().map(|sheet| (sheet, Rows::new())).collect();
        Self { pet, base: Rows::new(), optional }
    }

    /// Whether the base sheet loads. If not, the window would show the bundled pet instead.
    pub fn loads(&self) -> bool {
        self.rows(Tier::Codex).is_some()
    }

    fn rows(&self, tier: Tier) -> Option<&BTreeSet<Row>> {
        let rows_of = |atlas: Result<Atlas, PetError>| Some(atlas.ok()?.clips.into_keys().collect());
        if matches!(tier, Tier::Codex | Tier::PiSprite) {
            return self.base.get_or_init(|| rows_of(self.pet.load_base(Alpha::Straight))).as_ref();
        }
        let (sheet, rows) = self.optional.iter().find(|(sheet, _)| sheet.tiers().contains(&tier))?;
        if sheet.kind == SheetKind::Enhanced {
            self.rows(Tier::Basic)?;
        }
        rows.get_or_init(|| rows_of(self.pet.load_optional(sheet, Alpha::Straight))).as_ref()
    }
}

impl AvailableRows for LazyRows {
    fn has(&self, row: Row) -> bool {
        self.rows(row.tier).is_some_and(|rows| rows.contains(&row))
    }

    fn soa_order(&self) -> SoaOrder {
        self.pet.soa_order()
    }
}
