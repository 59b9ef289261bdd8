//! Tests of the source format, on small sources of the tests' own.

use std::fs;

use codogotchi_art::{ArtError, Sources};

const PALETTE: &str = "[plain]\nk 000000 kk\no ff8800 kk\nr ff0000 kk\n";
const PARTS: &str = "[dot] bare\no\n[ball]\no\n[dash] bare 0,0\nor\n";

fn load(palette: &str, parts: &str, poses: &str) -> Result<Sources, ArtError> {
    let folder = tempfile::tempdir().unwrap();
    let files =
        [("palette.txt", palette), ("font.txt", ""), ("rig.txt", ""), ("parts/a.txt", parts), ("poses/b.txt", poses)];
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    Sources::load(folder.path())
}

/// Each frame of the pose `p`, as `letter@x,y` for every painted pixel.
fn draw(poses: &str) -> Vec<String> {
    let frames = load(PALETTE, PARTS, poses).unwrap().animation("p").unwrap().frames;
    let pixel = |((x, y), letter): ((i32, i32), u8)| format!("{}@{x},{y}", letter as char);
    frames.iter().map(|frame| frame.picture.painted().map(pixel).collect::<Vec<_>>().join(" ")).collect()
}

#[test]
fn tracks_repeat_each_at_its_own_length() {
    assert_eq!(draw("[p] frames=4\na: dot*2 - 5,5 ~0,0 ~1,0 %o:r*3 %"), ["r@5,5", "r@6,5", "", "o@6,5"]);
}

#[test]
fn a_pose_keeps_what_it_does_not_replace() {
    assert_eq!(draw("[base]\na: 5,5\nb on a: dot 1,1\n[p] like=base\na: 7,7"), ["o@8,8"]);
}

#[test]
fn a_turn_carries_the_slots_that_hang_on_it() {
    assert_eq!(draw("[p]\na: 5,5 r90\nb on a: dash 2,0"), ["o@5,7 r@6,7"]);
    assert_eq!(draw("[p]\na: 5,5 r90\nb on a rigid: dash 2,0"), ["o@5,7 r@5,8"]);
}

#[test]
fn a_mirrored_slot_flips_its_part_and_its_place() {
    assert_eq!(draw("[p]\na: 5,5\nb on a mirrored: dash 2,0"), ["r@2,5 o@3,5"]);
}

#[test]
fn a_part_is_outlined_and_a_limb_is_dragged() {
    assert_eq!(draw("[p]\na: ball 5,5"), ["k@5,4 k@4,5 o@5,5 k@6,5 k@5,6"]);
    assert_eq!(draw("[p]\na: 1,1\nb from a: dot 3,1"), ["o@1,1 o@2,1 o@3,1"]);
}

#[test]
fn a_fault_is_reported_with_its_file_and_line() {
    let cases = [
        ("[plain]\nk black kk", "", "", "palette.txt:2: write a letter, its colour"),
        ("[plain]\nk 000000 kq", "", "", "palette.txt:1: give the outline 'q' a colour"),
        ("[plain]\nk 000000 kk\n[other]\nq 111111", "", "", "palette.txt:4: write a letter of the first palette"),
        (PALETTE, "oo", "", "a.txt:1: this line belongs to nothing"),
        (PALETTE, "[a]\noo\no", "", "a.txt:3: this row has 1 pixels; give it 2"),
        (PALETTE, "[a]\noé", "", "a.txt:2: 'é' is not in the palette"),
        (PALETTE, "[a]\no\n[a]\no", "", "a.txt:3: \"a\" is already defined"),
        (PALETTE, "[a] shiny\no", "", "a.txt:1: \"shiny\" is not an option"),
        (PALETTE, PARTS, "[p] like=later", "b.txt:1: cannot use \"like=later\""),
        (PALETTE, PARTS, "[p]\na: dott", "b.txt:2: \"dott\" is neither a part's name"),
        (PALETTE, PARTS, "[p]\na on b: dot", "b.txt:2: follow \"on\" with the name"),
        (PALETTE, PARTS, "[p]\na: dot %o:q", "b.txt:2: \"%o:q\" is neither"),
    ];
    for (palette, parts, poses, expected) in cases {
        let message = load(palette, parts, poses).err().unwrap().to_string();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn slots_that_hang_on_one_another_are_refused() {
    let sources = load(PALETTE, PARTS, "[p]\na: dot\nb on a: dot\na on b:").unwrap();
    assert!(matches!(sources.animation("p"), Err(ArtError::Circular { .. })));
}
