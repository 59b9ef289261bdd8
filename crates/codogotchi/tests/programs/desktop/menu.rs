//! The right-click menu, by real clicks. Rows are found by their text on the screen.

use std::fs;

use codogotchi_core::geometry::{Desktop, Rect, rect};
use codogotchi_core::rows::Tier;
use codogotchi_testkit::sway::{LEFT_BUTTON, RIGHT_BUTTON, Sway};
use codogotchi_testkit::{BACKDROP, probe, sandbox, wait_for};
use x11rb::protocol::xproto::{ConnectionExt, MapState};

use super::scene::{Scene, desk, pet_on};

/// A row's place, and the number of rows on its page.
type Spot = (usize, usize);

const PET: Spot = (0, 11);
const SIZE: Spot = (1, 11);
const AGENTS: Spot = (3, 11);
const PRESENTING: Spot = (4, 11);
const AT_LOGIN: Spot = (6, 11);
const HIDE: Spot = (7, 11);
const RESET_POSITION: Spot = (8, 11);
const PETS_FOLDER: Spot = (9, 11);
const QUIT: Spot = (10, 11);

impl Scene {
    fn right_click(&self, scale: f64) {
        let (x, y) = pet_on(self, scale).origin;
        let scaled = |length: u32| (f64::from(length) * scale) as i32;
        self.click((x + scaled(probe::BODY.0), y + scaled(probe::BODY.1)), 3);
    }

    fn click(&self, spot: (i32, i32), button: u8) {
        self.move_pointer(spot);
        self.press(button);
        self.release(button);
    }

    /// The one window of a program that the window manager leaves alone.
    fn menu(&self) -> Option<Rect<i32, Desktop>> {
        let is_menu = |&window: &u32| {
            let attributes = self.x11.get_window_attributes(window).unwrap().reply();
            attributes.is_ok_and(|it| it.override_redirect && it.map_state == MapState::VIEWABLE)
                && !self.property(window, "_NET_WM_PID").is_empty()
        };
        let window = self.x11.query_tree(self.root).unwrap().reply().unwrap().children.into_iter().find(is_menu)?;
        let frame = self.x11.get_geometry(window).unwrap().reply().ok()?;
        Some(rect(frame.x.into(), frame.y.into(), frame.width.into(), frame.height.into()))
    }

    /// The top of each line of text in the menu.
    fn rows(&self) -> Option<Vec<(i32, i32)>> {
        let (frame, screen) = (self.menu()?, self.screenshot());
        assert!(rect(0, 0, screen.width(), screen.height()).to_i32().contains_rect(&frame), "{frame:?}");
        let is_inked = |y: i32| (35..100).any(|x| screen[((frame.min_x() + x) as u32, y as u32)][2] > 180);
        let tops = (frame.min_y() + 6..frame.max_y()).filter(|&y| is_inked(y) && !(y - 5..y).any(is_inked));
        Some(tops.map(|y| (frame.center().x, y + 4)).collect())
    }

    #[track_caller]
    fn choose(&self, spots: &[Spot]) {
        for &(row, count) in spots {
            let rows = wait_for(&format!("a page of {count} rows"), || self.rows().filter(|rows| rows.len() == count));
            self.click(rows[row], 1);
            wait_for("the page to go", || (self.rows().as_ref() != Some(&rows)).then_some(()));
        }
    }

    #[track_caller]
    fn pick(&self, spots: &[Spot]) {
        self.right_click(1.0);
        self.choose(spots);
        wait_for("the menu to close", || self.menu().is_none().then_some(()));
    }

    /// Waits for a notice left of the pet, with a rim of such a colour, and clicks it away.
    #[track_caller]
    fn dismiss_notice(&self, is_rim: fn([u8; 3]) -> bool) {
        let rim = || {
            let screen = self.screenshot();
            (0..500).find(|&x| (250..258).all(|y| is_rim(screen[(x, y)].0)))
        };
        self.click((wait_for("a notice", rim) as i32 + 10, 254), 1);
        wait_for("the notice to go", || rim().is_none().then_some(()));
    }
}

fn is_green([red, green, blue]: [u8; 3]) -> bool {
    green > 170 && red < 150 && blue < 170
}

fn is_red([red, green, blue]: [u8; 3]) -> bool {
    red > 200 && green < 150 && blue < 150
}

#[test]
#[ignore = "needs Xvfb"]
fn the_menu_changes_the_pet_and_never_takes_the_keyboard() {
    let mut scene = Scene::on(desk(), "500,150");
    scene.right_click(1.0);
    wait_for("the menu", || scene.rows().filter(|rows| rows.len() == 11));
    assert_eq!(scene.focus(), scene.backdrop);
    scene.click((20, 20), 1);
    wait_for("a click elsewhere to close it", || scene.menu().is_none().then_some(()));
    scene.click((30, 30), 1);
    assert_eq!(
        wait_for("the pointer to be free", || Some(scene.backdrop_clicks()).filter(|it| !it.is_empty())),
        [(30, 30)]
    );

    scene.pick(&[SIZE, (0, 9), PRESENTING]);
    scene.saves("presenting", true);
    scene.pick(&[PETS_FOLDER]);
    wait_for("the file manager", || scene.home().join("opened").exists().then_some(()));
    scene.pick(&[AT_LOGIN]);
    wait_for("a login entry", || scene.ok(&["autostart"]).starts_with("The pet starts").then_some(()));

    scene.pick(&[HIDE]);
    scene.is_empty();
    scene.dismiss_notice(is_green);
    scene.ok(&["show"]);
    wait_for("the pet to be back", || (pet_on(&scene, 1.0).origin == (500, 150)).then_some(()));

    scene.pick(&[RESET_POSITION]);
    wait_for("the pet to go home", || (pet_on(&scene, 1.0).origin.0 > 700).then_some(()));
    scene.pick(&[SIZE, (1, 9)]);
    scene.saves("scale", 0.5);
    wait_for("a smaller pet", || (pet_on(&scene, 0.5).origin.1 > 500).then_some(()));
    assert_eq!(scene.focus(), scene.backdrop);
    assert!(!scene.threads().iter().any(|name| name == "bus" || name == "async-io"), "there is no bus to serve");

    scene.right_click(0.5);
    scene.choose(&[QUIT]);
    scene.has_quit();
}

#[test]
#[ignore = "needs Xvfb"]
fn an_agent_is_connected_and_disconnected_and_a_failure_is_told() {
    let desk = desk();
    let original = "{\n    \"model\": \"opus\"\n}\n";
    let settings = desk.write(".claude/settings.json", original);
    let scene = Scene::on(desk, "500,150");

    scene.pick(&[AGENTS, (1, 2)]);
    scene.dismiss_notice(is_green);
    assert!(fs::read_to_string(&settings).unwrap().contains("codogotchi-hook"));
    scene.pick(&[AGENTS, (1, 2)]);
    scene.dismiss_notice(is_green);
    assert_eq!(fs::read_to_string(&settings).unwrap(), original);

    scene.write(".claude/settings.json", "{broken");
    scene.pick(&[AGENTS, (1, 2)]);
    scene.dismiss_notice(is_red);
    assert_eq!(fs::read_to_string(&settings).unwrap(), "{broken");
}

#[test]
#[ignore = "needs Xvfb"]
fn the_last_of_400_pets_is_three_clicks_away_with_or_without_a_compositor() {
    let mut desk = desk();
    desk.stop_compositor();
    let pets = desk.data().join("pets");
    for number in 0..398 {
        desk.write(pets.join(format!("zed-{number:03}/pet.json")), format!(r#"{{"displayName": "Zed {number:03}"}}"#));
        fs::hard_link(pets.join("probe/spritesheet.webp"), pets.join(format!("zed-{number:03}/spritesheet.webp")))
            .unwrap();
    }
    let scene = Scene::on(desk, "830,430");
    scene.right_click(1.0);
    scene.choose(&[PET]);
    // This page and the next look alike, so only the title tells that it has turned.
    let groups = wait_for("20 groups", || scene.rows().filter(|rows| rows.len() == 21));
    let title = || {
        image::imageops::crop_imm(&scene.screenshot(), groups[0].0 as u32 - 98, groups[0].1 as u32, 98, 4).to_image()
    };
    let before = title();
    scene.click(groups[20], 1);
    wait_for("the last group", || (title() != before).then_some(()));
    scene.move_pointer(groups[19]);
    scene.choose(&[(20, 21)]);
    scene.saves("pet", "zed-397");
}

#[test]
#[ignore = "needs sway"]
fn the_menu_turns_its_pages_on_wayland() {
    let sway = Sway::new(sandbox!(), &[1.0]);
    probe::write(sway.home().join("probe"), &[Tier::Codex]);
    let _pet = sway.launch(&["--pet", "./probe", "--scale", "1", "--position", "300,0"]);
    // Whether the menu reaches a height that every page here does, and one that only the first does.
    let covers = |expected: [bool; 2]| {
        let seen = || [300, 400].map(|y| sway.screenshot(0)[(690, y)].0 != BACKDROP);
        wait_for(&format!("the menu to cover {expected:?}"), || (seen() == expected).then_some(()));
    };
    let open = || {
        wait_for("the pet", || probe::find(&sway.screenshot(0), 1.0));
        wait_for("the pet to feel the pointer", || {
            sway.move_pointer((440, 110));
            (!sway.backdrop_has_pointer()).then_some(())
        });
        sway.click((440, 110), RIGHT_BUTTON);
        covers([true, true]);
    };

    open();
    sway.click((20, 20), LEFT_BUTTON);
    covers([false, false]);
    open();
    sway.click((560, 156), LEFT_BUTTON);
    covers([true, false]);
    sway.click((560, 165), LEFT_BUTTON);
    covers([false, false]);
    wait_for("the size to be saved", || (sway.ok(&["config", "get", "scale"]) == "0.5\n").then_some(()));
    assert_eq!(sway.backdrop_interruptions(), 0);
}
