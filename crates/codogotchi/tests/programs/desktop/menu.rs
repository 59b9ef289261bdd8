//! The right-click menu on X11, by real clicks.

use std::fs;

use codogotchi_testkit::{Key, wait_for, wait_until};

use super::{launch_at, prepared_desk};
use crate::support::desk_with_pet::DeskWithPet;
use crate::support::menu::*;

const BACK_FROM_SIZES: MenuRow = MenuRow { index: 0, of: 9 };
const HALF_SIZE: MenuRow = MenuRow { index: 1, of: 9 };
const FOR_AN_HOUR: MenuRow = MenuRow { index: 3, of: 5 };
const CLAUDE_CODE: MenuRow = MenuRow { index: 1, of: 2 };

/// Waits for a notice left of the pet, with a rim of such a colour, and clicks it away.
#[track_caller]
fn dismiss_notice(desk: &DeskWithPet, is_rim: fn([u8; 3]) -> bool) {
    let find_notice = || {
        let screen = desk.screenshot();
        let rim = (0..500).find(|&x| (250..258).all(|y| is_rim(screen[(x, y)].0)))?;
        Some((rim as i32 + 10, 254))
    };
    let spot = wait_for("a notice", find_notice);
    // It also goes by itself, so it may never come to take a click.
    wait_until("the notice to take clicks", || desk.pet_window_at(spot).is_some() || find_notice().is_none());
    desk.click(spot);
    wait_until("the notice to go", || find_notice().is_none());
}

fn is_green([red, green, blue]: [u8; 3]) -> bool {
    green > 170 && red < 150 && blue < 170
}

fn is_red([red, green, blue]: [u8; 3]) -> bool {
    red > 200 && green < 150 && blue < 150
}

#[test]
#[ignore = "needs Xvfb: cargo xtask test"]
fn the_menu_changes_the_pet_and_never_takes_the_keyboard() {
    let mut desk = launch_at(prepared_desk(), (500, 150));
    desk.open_menu();
    desk.wait_for_menu_page(QUIT.of);
    desk.assert_backdrop_has_focus();
    desk.click_in_menu((20, 20));
    wait_until("a click elsewhere to close it", || {
        // Otherwise it would close by itself, for being left alone.
        desk.move_pointer((21, 20));
        desk.move_pointer((20, 20));
        desk.menu_window().is_none()
    });
    desk.click((30, 30));
    assert_eq!(desk.backdrop_clicks(), [(30, 30)]);

    desk.open_menu_and_choose(&[SIZE, BACK_FROM_SIZES, PRESENTING]);
    desk.wait_for_setting("presenting", true);
    desk.open_menu_and_choose(&[PETS_FOLDER]);
    wait_until("the file manager", || desk.home().join("opened").exists());
    desk.open_menu_and_choose(&[AT_LOGIN]);
    wait_until("a login entry", || desk.ok(&["autostart"]).starts_with("The pet starts"));

    desk.open_menu_and_choose(&[HIDE]);
    desk.wait_for_no_pet();
    dismiss_notice(&desk, is_green);
    desk.ok(&["show"]);
    desk.wait_for_pet_at((500, 150));

    desk.open_menu_and_choose(&[RESET_POSITION]);
    wait_until("the pet to go home", || desk.wait_for_pet().origin.0 > 700);
    desk.open_menu_and_choose(&[SIZE, HALF_SIZE]);
    desk.wait_for_setting("scale", 0.5);
    desk.scale = 0.5;
    wait_until("a smaller pet", || desk.wait_for_pet().origin.1 > 500);
    desk.assert_backdrop_has_focus();
    let threads = desk.pet.threads();
    assert!(!threads.iter().any(|it| it.name == "bus" || it.name == "async-io"), "there is no bus to serve");

    desk.open_menu();
    desk.choose(&[QUIT]);
    assert!(desk.pet.wait_for_exit().success());
}

#[test]
#[ignore = "needs Xvfb: cargo xtask test"]
fn one_click_turns_sounds_on_and_two_keep_them_quiet_for_an_hour() {
    let desk = launch_at(prepared_desk(), (500, 150));
    desk.open_menu_and_choose(&[ALERTS, FOR_AN_HOUR]);
    wait_until("an end to be set", || desk.status()["do_not_disturb"].is_string());
    desk.open_menu_and_choose(&[PLAY_SOUNDS]);
    wait_until("sounds to be on", || desk.ok(&["config", "get", "sound.enabled"]) == "true\n");
}

#[test]
#[ignore = "needs Xvfb: cargo xtask test"]
fn esc_closes_the_menu_and_is_then_the_apps_again() {
    let desk = launch_at(prepared_desk(), (500, 150));
    desk.listen_for_keys();
    for _ in 0..2 {
        desk.open_menu();
        desk.wait_for_menu_page(QUIT.of);
        assert_eq!(desk.wait_for_pet().origin, (500, 150), "the menu leaves the pet in view");
        desk.tap_key(Key::Escape);
        wait_until("the menu to close", || {
            // Otherwise it would close by itself, for being left alone.
            desk.move_pointer((21, 20));
            desk.move_pointer((20, 20));
            desk.menu_window().is_none()
        });
        assert!(!desk.backdrop_got_key(Key::Escape));
        wait_until("the key to be given back", || {
            desk.tap_key(Key::Escape);
            desk.backdrop_got_key(Key::Escape)
        });
        desk.tap_key(Key::NumLock);
    }
    desk.assert_backdrop_has_focus();
}

#[test]
#[ignore = "needs Xvfb: cargo xtask test"]
fn an_agent_is_connected_and_disconnected_and_a_failure_is_told() {
    let desk = prepared_desk();
    let original = "{\n    \"model\": \"opus\"\n}\n";
    let settings = desk.write(".claude/settings.json", original);
    let desk = launch_at(desk, (500, 150));

    desk.open_menu_and_choose(&[AGENTS, CLAUDE_CODE]);
    dismiss_notice(&desk, is_green);
    assert!(fs::read_to_string(&settings).unwrap().contains("codogotchi-hook"));
    desk.open_menu_and_choose(&[AGENTS, CLAUDE_CODE]);
    dismiss_notice(&desk, is_green);
    assert_eq!(fs::read_to_string(&settings).unwrap(), original);

    desk.write(".claude/settings.json", "{broken");
    desk.open_menu_and_choose(&[AGENTS, CLAUDE_CODE]);
    dismiss_notice(&desk, is_red);
    assert_eq!(fs::read_to_string(&settings).unwrap(), "{broken");
}

#[test]
#[ignore = "needs Xvfb: cargo xtask test"]
fn the_last_of_400_pets_is_three_clicks_away_with_or_without_a_compositor() {
    let mut desk = prepared_desk();
    desk.stop_compositor();
    let pets = desk.data().join("pets");
    for number in 0..398 {
        desk.write(pets.join(format!("zed-{number:03}/pet.json")), format!(r#"{{"displayName": "Zed {number:03}"}}"#));
        fs::hard_link(pets.join("probe/spritesheet.webp"), pets.join(format!("zed-{number:03}/spritesheet.webp")))
            .unwrap();
    }
    let desk = launch_at(desk, (830, 430));
    desk.open_menu();
    desk.choose(&[PET]);
    // This page and the next look alike, so only the title tells that it has turned.
    let last = MenuRow { index: 20, of: 21 };
    let groups = desk.wait_for_menu_page(last.of);
    let title = || Some(image::imageops::crop_imm(&desk.picture_of(desk.menu_window()?)?, 0, 0, 140, 30).to_image());
    let before = title();
    desk.click_in_menu(groups[last.index]);
    wait_until("the last group", || title() != before);
    desk.choose(&[last]);
    desk.wait_for_setting("pet", "zed-397");
}
