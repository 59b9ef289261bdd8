//! The tables of the pet format.

use codogotchi_core::activity::Activity;
use codogotchi_core::gate::SoaOrder;
use codogotchi_core::rows::{self, AvailableRows, Row, Tier};
use codogotchi_core::situation::{Mood, Situation};
use codogotchi_pets::{SheetKind, limits};

use super::table::{code_list, table};

pub fn sheets() -> String {
    let row = |(name, kind): (&str, SheetKind)| {
        let rows = kind.tiers().iter().flat_map(|tier| tier.row_names()).copied();
        vec![name.to_owned(), format!("`{}`", kind.file_name()), code_list(rows)]
    };
    let sheets = [("Basic", SheetKind::Basic), ("Enhanced", SheetKind::Enhanced), ("SoA", SheetKind::Soa)];
    table(&["Tier", "File", "Rows from the top"], sheets.map(row))
}

/// A pet that has every row of one tier, and no other.
struct OnlyTier(Tier);

impl AvailableRows for OnlyTier {
    fn has(&self, row: Row) -> bool {
        row.tier == self.0
    }

    fn soa_order(&self) -> SoaOrder {
        SoaOrder::default()
    }
}

pub fn activity_rows() -> String {
    let cell = |activity, tier| {
        let row = rows::choose(&Situation { activity, ..Situation::default() }, Mood::Calm, None, &OnlyTier(tier)).row;
        if row.tier == tier { tier.row_names()[usize::from(row.index)].to_owned() } else { String::new() }
    };
    let row = |&activity: &Activity| {
        let cells = [Tier::Enhanced, Tier::Basic, Tier::Codex, Tier::PiSprite].map(|tier| cell(activity, tier));
        [format!("`{}`", activity.name())].into_iter().chain(cells).collect()
    };
    table(&["Activity", "Enhanced", "Basic", "Codex", "pi-sprite"], Activity::ALL.iter().map(row))
}

pub fn limits() -> String {
    let mib = |bytes: u64| format!("{} MiB", bytes >> 20);
    let millions = |count: u64| format!("{} million", count / 1_000_000);
    let rows = [
        ("A manifest", mib(limits::MANIFEST_BYTES)),
        ("Levels of JSON", codogotchi_files::json::MAX_DEPTH.to_string()),
        ("One image", mib(limits::FILE_BYTES)),
        ("A download, a zip packed or unpacked, a pet's files together", mib(limits::TOTAL_BYTES)),
        ("Entries of a zip or a folder", limits::ENTRIES.to_string()),
        ("Pixels of an image with all its frames, of all `sprites`, of all extra animations", millions(limits::PIXELS)),
        ("Pixels a side", limits::SIDE.to_string()),
        ("Cells of a sheet, frames of an animation", limits::FRAMES.to_string()),
        ("Extra animations, palettes, accessories, poses", limits::EXTRAS.to_string()),
        ("Characters of a name; the rest is cut", limits::NAME.to_string()),
        ("Characters of a description or a personality; the rest is cut", limits::TEXT.to_string()),
        ("A gallery's list", mib(limits::INDEX_BYTES)),
        ("A gallery's preview", format!("{}, {} pixels", mib(limits::PREVIEW_BYTES), millions(limits::PREVIEW_PIXELS))),
    ];
    table(&["What", "At most"], rows.map(|(what, most)| vec![what.to_owned(), most]))
}
