//! Marks, bubbles and the card, read back from the screen.

use codogotchi_core::rows::Tier::Codex;
use codogotchi_overlay::{Label, Panel};
use codogotchi_testkit::{BACKDROP, Desk, probe, sandbox, wait_for};
use image::RgbImage;
use serde_json::json;

use super::scene::{START, Scene, in_seconds};

const AMBER: [u8; 3] = [0xFF, 0xC5, 0x3D];

fn is_ink(pixel: &[u8]) -> bool {
    pixel[..3].iter().all(|&channel| channel > 215)
}

/// Where this text stands on the screen as a title, found by setting it in the same type.
fn find_title(desk: &Desk, text: &str) -> Option<(i32, i32)> {
    let picture = Panel::Label(Label { title: text.into(), detail: None }).draw(&mut None, 1.0).unwrap().picture;
    let pixels = (0..)
        .zip(picture.rgba.chunks(4))
        .map(|(index, pixel)| (index % picture.size.width, index / picture.size.width, pixel));
    let sure = |&(.., pixel): &(u32, u32, &[u8])| pixel[3] > 240 && !(70..=230).contains(&pixel[1]);
    let mut pattern: Vec<_> =
        pixels.filter(|&(x, ..)| (11..picture.size.width - 11).contains(&x)).filter(sure).collect();
    pattern.retain(|&(_, y, _)| (5..19).contains(&y));
    pattern.sort_by_key(|&(.., pixel)| !is_ink(pixel));
    assert!(is_ink(pattern[15].2), "{text} has too little ink to be found by");
    let screen = desk.screenshot();
    let mut corners =
        (0..screen.height() - 24).flat_map(|y| (0..screen.width() - picture.size.width).map(move |x| (x, y)));
    let found = corners.find(|&(left, top)| {
        pattern.iter().all(|&(x, y, pixel)| is_ink(&screen[(left + x, top + y)].0) == is_ink(pixel))
    });
    found.map(|(x, y)| (x as i32 + 20, y as i32 + 12))
}

#[track_caller]
fn names(desk: &Desk, text: &str) -> (i32, i32) {
    wait_for(text, || find_title(desk, text))
}

#[track_caller]
fn stops_naming(desk: &Desk, text: &str) {
    wait_for(&format!("{text} to go"), || find_title(desk, text).is_none().then_some(()));
}

/// The left, top, right and bottom of all that is drawn outside a cell.
fn extent(screen: &RgbImage, (left, top): (i32, i32)) -> Option<[i32; 4]> {
    let drawn = screen.enumerate_pixels().filter(|(_, y, pixel)| pixel.0 != BACKDROP && *y < screen.height() - 2);
    let points = drawn.map(|(x, y, _)| (x as i32, y as i32));
    let outside = points.filter(|(x, y)| !(left..left + 192).contains(x) || !(top..top + 208).contains(y));
    outside
        .map(|(x, y)| [x, y, x, y])
        .reduce(|all, [x, y, ..]| [all[0].min(x), all[1].min(y), all[2].max(x), all[3].max(y)])
}

fn event(desk: &Desk, project: &str, event: &str) {
    let payload = json!({"session_id": project, "cwd": format!("/work/{project}"), "hook_event_name": event, "tool_name": "Bash"});
    desk.hook(&["--agent", "claude_code"], payload.to_string());
}

fn crowd(desk: &Desk, count: usize) {
    for number in 0..count {
        let session = json!({"activity_state": "thinking", "updated_at": in_seconds(0)});
        desk.write(format!(".codogotchi/state.d/codex:{number}.json"), session.to_string());
    }
}

#[test]
#[ignore = "needs Xvfb and a graphics driver: cargo xtask test"]
fn of_twelve_sessions_the_one_that_waits_is_named_across_a_restart_unless_presenting() {
    let mut scene = Scene::new(&[Codex]);
    assert_eq!(extent(&scene.screenshot(), START), None, "with nothing going on there is only the pet");
    event(&scene, "Hëlium-lab", "PermissionRequest");
    crowd(&scene, 11);
    names(&scene, "Hëlium-lab");
    assert_eq!((find_title(&scene, "Helium-lob"), scene.shows(Codex.row(6)).origin), (None, START));

    scene.ok(&["stop"]);
    stops_naming(&scene, "Hëlium-lab");
    scene.pet = scene.launch(&["--pet", "./probe"]);
    names(&scene, "Hëlium-lab");
    scene.ok(&["config", "set", "presenting", "true"]);
    names(&scene, "Claude Code");
    assert_eq!((find_title(&scene, "Hëlium-lab"), scene.focus()), (None, scene.backdrop));
}

#[test]
#[ignore = "needs Xvfb and a graphics driver: cargo xtask test"]
fn two_hundred_sessions_stay_tidy_and_on_screen_in_a_corner() {
    let desk = Desk::new(sandbox!());
    crowd(&desk, 199);
    event(&desk, "Hëlium-lab", "PermissionRequest");
    let folder = probe::write(desk.home().join("probe"), &[Codex]);
    let pet = desk.launch(&["--pet", "./probe", "--scale", "1", "--position", "0,0"]);
    let scene = Scene { pet, folder, scale: 1.0, desk };
    names(&scene, "Hëlium-lab");
    let [left, top, right, bottom] = extent(&scene.screenshot(), (0, 0)).unwrap();
    assert!(left > 0 && top >= 208 && right < 270 && bottom < 208 + 100, "{left} {top} {right} {bottom}");

    scene.move_pointer(scene.is_at((0, 0)).spot(probe::BODY));
    names(&scene, "Codex");
    let [left, top, right, bottom] = extent(&scene.screenshot(), (0, 0)).unwrap();
    assert!(left > 0 && top >= 208 && right < 320 && bottom < 636, "{left} {top} {right} {bottom}");
    scene.move_pointer(names(&scene, "Hëlium-lab"));
    scene.press(5);
    scene.release(5);
    stops_naming(&scene, "Hëlium-lab");
}

#[test]
#[ignore = "needs Xvfb and a graphics driver: cargo xtask test"]
fn a_finished_session_has_only_a_mark_and_can_be_dismissed_from_the_card() {
    let scene = Scene::new(&[Codex]);
    event(&scene, "Hëlium-lab", "UserPromptSubmit");
    event(&scene, "Hëlium-lab", "Stop");
    scene.shows(Codex.row(3));
    let [left, top, right, bottom] = wait_for("the mark", || extent(&scene.screenshot(), START));
    assert!(right - left < 30 && bottom - top < 30);

    scene.move_pointer(scene.is_at(START).spot(probe::BODY));
    let (_, y) = names(&scene, "Hëlium-lab");
    let [_, _, right, _] = extent(&scene.screenshot(), START).unwrap();
    wait_for("the session to be dismissed", || {
        scene.click((right - 17, y));
        (scene.status()["sessions"] == json!([])).then_some(())
    });
    scene.move_pointer((5, 5));
    wait_for("only the pet", || extent(&scene.screenshot(), START).is_none().then_some(()));
}

#[test]
#[ignore = "needs Xvfb and a graphics driver: cargo xtask test"]
fn a_click_beside_a_bubble_passes_and_one_on_it_says_where_a_lost_terminal_is() {
    let scene = Scene::new(&[Codex]);
    event(&scene, "Hëlium-lab", "PermissionRequest");
    let title = names(&scene, "Hëlium-lab");
    let beside_the_mark = (title.0, START.1 + 208 + 12);
    wait_for("a click to pass", || {
        scene.click(beside_the_mark);
        scene.backdrop_clicks().pop()
    });
    scene.click(title);
    wait_for("the alert to be acknowledged", || (scene.status()["sessions"][0]["needs_you"] == false).then_some(()));
    let has_amber = || scene.screenshot().pixels().any(|pixel| pixel.0 == AMBER);
    wait_for("a note in place of the bubble", || extent(&scene.screenshot(), START).filter(|_| !has_amber()));
    assert!(!scene.backdrop_clicks().contains(&title));
}

#[test]
#[ignore = "needs Xvfb and a graphics driver: cargo xtask test"]
fn hearts_show_briefly_after_a_change() {
    let scene = Scene::new(&[Codex]);
    scene.health(3, None);
    wait_for("the hearts", || scene.has_label().then_some(()));
    wait_for("the hearts to go", || (!scene.has_label()).then_some(()));
}

#[test]
#[ignore = "needs Xvfb and a graphics driver: cargo xtask test"]
fn only_the_very_first_launch_says_how_to_connect_an_agent() {
    const WELCOME: &str = "Hello! Connect";
    let desk = Desk::new(sandbox!());
    let _first = desk.launch(&[]);
    names(&desk, WELCOME);
    desk.ok(&["stop"]);
    stops_naming(&desk, WELCOME);

    let _second = desk.launch(&[]);
    event(&desk, "Hëlium-lab", "PermissionRequest");
    names(&desk, "Hëlium-lab");
    assert_eq!(find_title(&desk, WELCOME), None);
}
