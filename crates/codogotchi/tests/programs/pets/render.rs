//! `render`, compared with the sheets pixel for pixel.

use std::fs;

use codogotchi_core::rows::Row;
use codogotchi_core::rows::Tier::{Basic, Codex, Enhanced, Soa};
use codogotchi_testkit::{Sandbox, probe, sandbox};
use image::{Rgba, RgbaImage};

fn render(sandbox: &Sandbox, state: &str, at: &str) -> RgbaImage {
    sandbox.ok(&["render", "--pet", "./probe", "--state", state, "--at", at, "-o", "out.png"]);
    image::open(sandbox.home().join("out.png")).unwrap().into_rgba8()
}

/// The cell without the colour that is hidden under its clear pixels.
fn cell(row: Row, column: u8) -> RgbaImage {
    let mut cell = probe::cell(row, column);
    cell.pixels_mut().filter(|pixel| pixel[3] == 0).for_each(|pixel| *pixel = Rgba([0; 4]));
    cell
}

#[test]
#[ignore = "needs a graphics driver: cargo xtask test"]
fn a_frame_is_the_sheets_cell() {
    let sandbox = sandbox!();
    probe::write(sandbox.home().join("probe"), probe::EVERY_TIER);
    let cases = [
        ("idle", "0", Codex.row(0), 0),
        ("idle", "1490", Codex.row(0), 2),
        ("drag-left", "0", Codex.row(2), 0),
        ("testing", "1313", Basic.row(5), 7),
        ("idle-frustrated", "188", Enhanced.row(1), 1),
        ("review_clean", "187", Soa.row(9), 0),
    ];
    for (state, at, row, column) in cases {
        assert!(render(&sandbox, state, at) == cell(row, column), "{state} at {at}");
    }
}

#[test]
#[ignore = "needs a graphics driver: cargo xtask test"]
fn a_broken_basic_sheet_takes_enhanced_with_it_but_not_soa() {
    let sandbox = sandbox!();
    let folder = probe::write(sandbox.home().join("probe"), probe::EVERY_TIER);
    fs::write(folder.join(probe::sheet_name(Basic)), "torn").unwrap();
    assert!(render(&sandbox, "editing", "0") == cell(Codex.row(7), 0));
    assert!(render(&sandbox, "advance", "0") == cell(Soa.row(7), 0));

    let ghost = render(&sandbox, "ghost", "0");
    assert_eq!((ghost[probe::BODY][3], ghost[probe::HOLE][3]), (153, 0));
    let warned = sandbox.run(&["render", "--pet", "./probe", "--state", "idle", "-o", "out.png"]).stderr;
    assert!(warned.contains(probe::sheet_name(Basic)), "{warned}");
}

#[test]
fn an_unknown_state_or_pet_is_named() {
    let sandbox = sandbox!();
    let outcome = sandbox.run(&["render", "--state", "dancing", "-o", "out.png"]);
    assert_eq!(outcome.code, Some(2));
    assert!(outcome.stderr.contains("dancing") && outcome.stderr.contains("waiting_for_input"), "{}", outcome.stderr);

    let outcome = sandbox.run(&["render", "--pet", "nobody", "--state", "idle", "-o", "out.png"]);
    assert_eq!(outcome.code, Some(1));
    assert!(outcome.stderr.contains("nobody") && !sandbox.home().join("out.png").exists(), "{}", outcome.stderr);
}
