//! Tests of loading sheets into atlases.

use codogotchi_core::gate::SoaOrder;
use codogotchi_core::rows::{AvailableRows, Row, Tier};
use codogotchi_pets::{Alpha, Atlas, Fault, Pet};
use image::{Rgba, RgbaImage};
use serde_json::json;

use crate::fixtures::*;

pub fn open(folder: &Folder) -> Pet {
    Pet::open(&folder.path()).unwrap()
}

pub fn load(folder: &Folder) -> Atlas {
    open(folder).load_base(Alpha::Straight).unwrap()
}

/// The row and column that a sprite came from. It must be that cell, pixel for pixel.
pub fn source_cell(atlas: &Atlas, sprite: usize) -> (u32, u32) {
    let image = cell_image(atlas, sprite);
    let Rgba([red, green, ..]) = *image.get_pixel(image.width() / 2, image.height() / 2);
    let (row, column) = (u32::from(red) / 20, u32::from(green) / 30);
    assert!(image == cell(image.dimensions(), row, column), "the pixels of ({row}, {column}) changed");
    (row, column)
}

pub fn cells(atlas: &Atlas, row: Row) -> Vec<(u32, u32)> {
    atlas.clips[&row].frames().iter().map(|frame| source_cell(atlas, frame.sprite)).collect()
}

pub fn times(atlas: &Atlas, row: Row) -> Vec<u128> {
    atlas.clips[&row].frames().iter().map(|frame| frame.duration.as_millis()).collect()
}

pub fn whole_row(row: u32, count: u32) -> Vec<(u32, u32)> {
    (0..count).map(|column| (row, column)).collect()
}

#[test]
fn codex_sheets_load_at_any_scale_whatever_the_version_key_says() {
    // 99 pixels divide into 9 rows and into 11.
    for (size, counts, version) in [(STANDARD, V2, 1), (SMALL, V1, 2), ((91, 99), V1, 2), ((91, 99), V2, 1)] {
        let folder = Folder::new(json!({"spriteVersionNumber": version}));
        folder.save(BASE, &sheet(size, counts));
        let atlas = load(&folder);
        assert_eq!(atlas.cell.to_tuple(), size);
        for (row, &count) in (0..).zip(V1) {
            assert_eq!(cells(&atlas, Tier::Codex.row(row)), whole_row(row.into(), count));
        }
        assert_eq!(times(&atlas, Tier::Codex.row(0)), [280, 110, 110, 140, 140, 320]);
        assert_eq!(times(&atlas, Tier::Codex.row(3)), [140, 140, 140, 280]);
        let looks = atlas.looks.map(|looks| looks.map(|sprite| source_cell(&atlas, sprite)).to_vec());
        assert_eq!(looks, (counts == V2).then(|| [whole_row(9, 8), whole_row(10, 8)].concat()));
        assert_eq!(atlas.neutral.map(|sprite| source_cell(&atlas, sprite)), (counts == V2).then_some((0, 6)));
        assert!(atlas.pages.iter().all(|page| page.size.width.max(page.size.height) <= 2048));
    }
}

#[test]
fn a_seventh_idle_cell_is_neutral_only_without_an_eighth() {
    for (filled, played) in [(7, 6), (8, 8), (3, 3)] {
        let atlas = load(&Folder::with_sheet(&sheet(SMALL, &[filled, 8, 8, 4, 5, 8, 6, 6, 6])));
        assert_eq!(cells(&atlas, Tier::Codex.row(0)), whole_row(0, played));
        assert_eq!(atlas.neutral.is_some(), filled == 7);
    }
}

#[test]
fn blank_cells_are_skipped_and_a_blank_row_is_missing() {
    let mut image = sheet(SMALL, &[6, 8, 8, 4, 0, 8, 6, 6, 6]);
    for (column, colour) in [(0, [9, 9, 9, 0]), (1, [9, 9, 9, 8]), (4, [255, 0, 255, 255])] {
        put(&mut image, &RgbaImage::from_pixel(SMALL.0, SMALL.1, Rgba(colour)), 3, column);
    }
    let atlas = load(&Folder::with_sheet(&image));
    assert_eq!(cells(&atlas, Tier::Codex.row(3)), [(3, 2), (3, 3)]);
    assert_eq!(times(&atlas, Tier::Codex.row(3)), [140, 280]);
    assert!(!atlas.clips.contains_key(&Tier::Codex.row(4)));
}

#[test]
fn cells_are_trimmed_premultiplied_masked_and_stored_once() {
    let mut image = sheet(SMALL, &[0; 9]);
    for (column, x) in [(0, 3), (1, 3), (2, 9)] {
        let mut cell = RgbaImage::from_pixel(SMALL.0, SMALL.1, Rgba([column as u8, 255, 0, 0]));
        cell.put_pixel(x, 5, Rgba([200, 100, 50, 128]));
        cell.put_pixel(x + 2, 5, Rgba([255, 255, 255, 8]));
        put(&mut image, &cell, 0, column);
    }
    let atlas = open(&Folder::with_sheet(&image)).load_base(Alpha::Premultiplied).unwrap();
    assert_eq!(atlas.pages.len(), 1);
    assert_eq!(atlas.pages[0].rgba, [100, 50, 25, 128, 0, 0, 0, 0, 8, 8, 8, 8]);
    let sprites: Vec<_> = atlas.clips[&Tier::Codex.row(0)].frames().iter().map(|frame| frame.sprite).collect();
    assert_eq!(sprites, [0, 0, 1]);
    assert_eq!([atlas.sprites[0].offset.to_tuple(), atlas.sprites[1].offset.to_tuple()], [(3, 5), (9, 5)]);
    assert_eq!([0, 1, 2].map(|x| atlas.sprites[1].mask.get(x, 0)), [true, false, false]);
}

#[test]
fn tiers_load_with_their_own_rows_and_time() {
    let folder = Folder::with_sheet(&sheet(SMALL, V1));
    folder.save(BASIC, &sheet(SMALL, &[8; 9]));
    folder.save(&ENHANCED.replace("webp", "png"), &sheet((48, 52), &[5; 8]));
    folder.save(SOA, &sheet(SMALL, &[7; 10]));
    let pet = open(&folder);
    let expected = [(Tier::Basic, 9, 8), (Tier::Enhanced, 8, 5), (Tier::Soa, 10, 7)];
    assert_eq!(pet.optional_sheets().len(), 3);
    for (sheet, (tier, rows, count)) in pet.optional_sheets().iter().zip(expected) {
        let atlas = pet.load_optional(sheet, Alpha::Straight).unwrap();
        assert_eq!((sheet.tiers(), atlas.clips.len()), (&[tier][..], usize::from(rows)));
        (0..rows).for_each(|row| assert_eq!(cells(&atlas, tier.row(row)), whole_row(row.into(), count)));
        assert_eq!(atlas.clips[&tier.row(0)].frames()[0].duration.as_micros(), 187_500);
    }
    assert_eq!(pet.warnings(), []);
}

#[test]
fn a_broken_or_orphaned_sheet_costs_that_sheet_alone() {
    let folder = Folder::with_sheet(&sheet(SMALL, V1));
    folder.save(ENHANCED, &sheet(SMALL, &[8; 8]));
    folder.save(SOA, &sheet(SMALL, &[8; 10]));
    let has = || {
        [Tier::Codex, Tier::Basic, Tier::Enhanced, Tier::Soa]
            .map(|tier| open(&folder).available_rows().has(tier.row(0)))
    };
    assert_eq!(has(), [true, false, false, true]);
    assert_eq!(open(&folder).warnings()[0].fault, Fault::Orphan);
    folder.write(BASIC, "broken");
    assert_eq!(has(), [true, false, false, true]);
    folder.save(BASIC, &sheet(SMALL, &[8; 9]));
    assert_eq!(has(), [true; 4]);
    // Twelve rows divide by eight too.
    folder.save(ENHANCED, &sheet(SMALL, &[8; 12]));
    assert_eq!(has(), [true, true, false, true]);
}

#[test]
fn the_old_lite_sheet_serves_only_without_basic() {
    let folder = Folder::with_sheet(&sheet(SMALL, V1));
    folder.save("codogotchi-lite-spritesheet.webp", &sheet(SMALL, &[8; 11]));
    let pet = open(&folder);
    assert_eq!(pet.warnings()[0].fault, Fault::Deprecated);
    let atlas = pet.load_optional(&pet.optional_sheets()[0], Alpha::Straight).unwrap();
    let name = |row: &Row| row.tier.row_names()[usize::from(row.index)];
    let mut rows: Vec<_> = atlas.clips.keys().map(|row| (cells(&atlas, *row)[0].0, name(row))).collect();
    rows.sort();
    let names = "idle-impatient idle-frustrated standby thinking reading implementing testing cramming errored waiting_for_input";
    assert_eq!(rows, (1..).zip(names.split(' ')).collect::<Vec<_>>());

    folder.save(BASIC, &sheet(SMALL, &[8; 9]));
    assert_eq!(pet.optional_sheets().iter().map(|sheet| sheet.tiers()).collect::<Vec<_>>(), [[Tier::Basic]]);
    assert_eq!(pet.warnings(), []);
}

#[test]
fn the_manifest_selects_the_soa_order() {
    assert_eq!(open(&Folder::new(json!({"codogotchi": {"soaOrder": "app"}}))).soa_order(), SoaOrder::App);
    let pet = open(&Folder::new(json!({"codogotchi": {"soaOrder": "mine"}})));
    assert_eq!((pet.soa_order(), pet.warnings()[0].fault), (SoaOrder::Published, Fault::Value));
}

#[test]
fn a_rows_still_is_the_frame_least_like_the_idle_pose() {
    let mut sheet = sheet(SMALL, V1);
    for (column, like) in [(0, (0, 0)), (1, (0, 1)), (2, (8, 5)), (3, (0, 0))] {
        put(&mut sheet, &cell(SMALL, like.0, like.1), 3, column);
    }
    let sprite_layers = open(&Folder::with_sheet(&sheet)).load_layers().unwrap().0;
    assert_eq!(
        [0, 3].map(|row| source_cell(sprite_layers.base(), sprite_layers.still(Tier::Codex.row(row)).unwrap())),
        [(0, 0), (8, 5)]
    );
}
