//! The application with a set clock, and no display or graphics driver.

mod costs;
pub mod fakes;
mod harness;
mod many_pets;
mod overlay;
mod presence;
mod requests;
mod tallies;

use codogotchi_core::activity::Activity;
use codogotchi_core::geometry::{point2, rect, vec2};
use codogotchi_core::session::SessionKey;
use codogotchi_core::situation::Mood;
use codogotchi_engine::{Action, ActionError, Outcome, Selection};
use codogotchi_platform::PointerAction::{Moved, Pressed, Scrolled};
use codogotchi_platform::{Application, Button, Input, Next};
use codogotchi_store::Request;
use codogotchi_store::config::Key;
use codogotchi_system::{SystemEvent, TrayBadge};

use self::harness::Harness;
use super::Options;
use crate::pet::PetId;
use crate::pet::SurfaceRole::{Menu, Notice, Overlay, Pet};

#[test]
fn nothing_is_drawn_before_the_engine_has_looked() {
    let mut harness = Harness::launch(Options::default());
    harness.finish_loading();
    assert!(harness.step() == Next::Wait && harness.surface(Pet).is_none() && harness.record().reports.is_empty());
    harness.update(&[]);
    assert_eq!(harness.surface(Pet).unwrap().frames_drawn, 1);
    assert_eq!(harness.record().reports.len(), 1);
}

#[test]
fn a_frame_is_drawn_only_when_the_picture_changes() {
    let mut harness = Harness::running();
    harness.emit("a", Activity::Testing);
    harness.pass(1000);
    let drawn = |harness: &Harness| harness.surface(Pet).unwrap().frames_drawn;
    let before = drawn(&harness);
    harness.update(&[]);
    harness.step();
    assert_eq!(drawn(&harness), before);
    harness.app.input(Input::Exposed(PetId::FIRST.surface_id(Pet)));
    harness.step();
    assert_eq!(drawn(&harness), before + 1);
    // Frames last 187.5 ms.
    harness.pass(1500);
    assert!((2..=9).contains(&(drawn(&harness) - before)), "{}", drawn(&harness) - before);
}

#[test]
fn a_covered_hidden_or_sleeping_pet_sets_no_timer() {
    let mut harness = Harness::running();
    assert!(harness.sleep().is_some());
    for covered in [true, false] {
        harness.app.input(Input::Covered(PetId::FIRST.surface_id(Pet), covered));
        assert_eq!(harness.sleep().is_none(), covered);
    }
    harness.update(&[Request::Hide]);
    harness.pass(30_000);
    assert!(harness.surface(Pet).is_none() && harness.sleep().is_none());

    harness.update(&[Request::Show]);
    harness.pass(16 * 60_000);
    assert!(harness.surface(Pet).is_some() && harness.sleep().is_none());
    assert_eq!(harness.record().reports.last().unwrap().mood, Mood::Asleep);
    assert_eq!(harness.update(&[Request::Stop]), Next::Exit);
}

#[test]
fn a_release_that_never_comes_ends_the_drag() {
    let mut harness = Harness::running();
    harness.record().is_button_down = true;
    harness.pointer(Pet, point2(1070, 1080), Pressed(Button::Primary));
    harness.pass(1000);
    harness.record().is_button_down = false;
    harness.pass(250);
    assert!(harness.app.pets.all()[0].creature.body.hand().is_some(), "the release may be on its way");
    harness.pass(250);
    assert_eq!(harness.app.pets.all()[0].creature.body.hand(), None);
}

#[test]
fn a_still_pointer_is_waited_for_and_a_moving_one_is_looked_up() {
    let mut harness = Harness::running();
    harness.pass(5000);
    assert_eq!(harness.record().pointer_awaited, 1);
    harness.record().pointer = point2(5.0, 5.0);
    harness.app.input(Input::PointerMovedElsewhere);
    harness.pass(240);
    assert_eq!(harness.record().pointer_awaited, 1);
    harness.pass(20);
    assert_eq!(harness.record().pointer_awaited, 2);
}

#[test]
fn a_click_on_the_bubble_asks_to_jump_and_says_for_a_while_if_that_failed() {
    let mut harness = Harness::running();
    assert!(harness.surface(Overlay).is_none());
    harness.emit("a", Activity::WaitingForInput);
    let overlay = harness.frame(Overlay);
    harness.click(Overlay, point2(overlay.center().x, overlay.min_y() + 25), Button::Primary);
    assert_eq!(harness.actions(), [Action::Jump(Selection::Key(SessionKey::new("manual", "a")))]);

    harness.reply(Ok(Outcome::TerminalNotRaised("It runs in tmux".into())));
    harness.pass(7900);
    assert!(harness.frame(Overlay).height() > overlay.height());
    harness.pass(200);
    assert_eq!(harness.frame(Overlay), overlay);
}

#[test]
fn the_wheel_resizes_only_under_a_resting_pointer_and_saves_once_it_stops() {
    let mut harness = Harness::running();
    let middle = harness.frame(Pet).center();
    harness.pointer(Pet, middle, Moved);
    harness.pointer(Pet, middle, Scrolled(1.0));
    assert_eq!(harness.frame(Pet).width(), 144);
    for width in [154, 163] {
        harness.pass(500);
        harness.pointer(Pet, middle, Scrolled(1.0));
        assert!(harness.frame(Pet).width() == width && harness.actions().is_empty());
    }
    harness.pass(600);
    assert_eq!(harness.actions(), [Action::Set(Key::Scale, 0.85.into())]);

    harness.pointer(Pet, middle, Scrolled(1.0));
    harness.set(Key::Scale, 0.85);
    assert_eq!(harness.frame(Pet).width(), 173, "a save that comes back late undoes no notch");
}

#[test]
fn the_wheel_keeps_the_same_part_of_the_pet_under_the_pointer() {
    let mut harness = Harness::running();
    let pointer = harness.frame(Pet).origin + vec2(36, 39);
    harness.pointer(Pet, pointer, Moved);
    harness.pass(500);
    for (notches, width) in [(-2_i32, 125), (-20, 48), (15, 192)] {
        for _ in 0..notches.abs() {
            harness.pointer(Pet, pointer, Scrolled(notches.signum().into()));
        }
        let frame = harness.frame(Pet);
        let drift = (frame.origin + frame.size.to_vector() / 4 - pointer).abs();
        assert!(frame.width() == width && drift.x.max(drift.y) <= width / 30, "{frame:?}");
    }
    assert!(!harness.record().saved_places.is_empty());
}

#[test]
fn the_welcome_goes_with_the_first_session() {
    let mut harness = Harness::running_with(Options { welcome: Some("hooks install".into()), ..Options::default() });
    assert!(harness.surface(Overlay).is_some());
    harness.emit("a", Activity::Idle);
    assert!(harness.surface(Overlay).is_none());
}

#[test]
fn a_lost_device_is_replaced_and_every_surface_comes_back_in_its_place() {
    let mut harness = Harness::running();
    harness.emit("a", Activity::Errored);
    let (frames, uploads) = ([Pet, Overlay].map(|role| harness.frame(role)), harness.record().uploads);
    harness.update(&[Request::LoseDevice]);
    harness.pass(1000);
    harness.finish_loading();
    assert_eq!(harness.record().devices_opened, 2);
    assert_eq!([Pet, Overlay].map(|role| harness.frame(role)), frames);
    for role in [Pet, Overlay] {
        let quads = harness.surface(role).unwrap().scene.quads;
        assert!(!quads.is_empty() && quads.iter().all(|quad| quad.image.0 > uploads), "{role:?} draws old images");
    }
}

#[test]
fn an_overlay_that_fails_on_the_first_frame_is_tried_again() {
    let mut harness = Harness::launch(Options::default());
    harness.record().refused_surface = Some(PetId::FIRST.surface_id(Overlay));
    harness.finish_loading();
    harness.emit("a", Activity::Errored);
    harness.pass(100);
    harness.finish_loading();
    assert!(harness.record().devices_opened == 2 && harness.surface(Overlay).is_some());
}

#[test]
fn a_full_screen_app_hides_the_pet_unless_a_session_is_blocked_or_has_failed() {
    let mut harness = Harness::running();
    harness.record().full_screen_app = Some(rect(0, 0, 3000, 2000));
    harness.app.input(Input::DesktopChanged);
    harness.step();
    assert!(harness.surface(Pet).is_some());
    harness.set(Key::HideOverFullScreen, true);
    assert!(harness.surface(Pet).is_none());
    let shown_before_and_after_acknowledging = [
        (Activity::Standby, [false, false]),
        (Activity::Errored, [true, false]),
        (Activity::WaitingForInput, [true, true]),
    ];
    for (activity, expected) in shown_before_and_after_acknowledging {
        harness.pass(1000);
        harness.emit("a", activity);
        let before = harness.surface(Pet).is_some();
        harness.acknowledge_all();
        assert_eq!([before, harness.surface(Pet).is_some()], expected, "{activity}");
    }
}

#[test]
fn the_menu_opens_on_a_right_click_and_closes_when_it_is_left_alone() {
    let mut harness = Harness::running();
    for is_dismissed in [true, false] {
        harness.click(Pet, point2(1070, 1080), Button::Secondary);
        harness.step_until(|harness| harness.surface(Menu).is_some());
        assert_eq!(harness.frame(Menu).min_x(), harness.frame(Pet).max_x());
        if is_dismissed {
            harness.app.input(Input::PopupDismissed);
        }
        harness.pass(if is_dismissed { 0 } else { 30_000 });
        assert!(harness.surface(Menu).is_none() && harness.actions().is_empty());
    }
}

#[test]
fn a_choice_that_fails_is_shown_beside_the_pet_until_it_is_clicked() {
    let mut harness = Harness::running_with(Options { welcome: Some("hooks install".into()), ..Options::default() });
    harness.system_event(SystemEvent::Chosen(Action::OpenPetsFolder));
    assert_eq!(harness.actions(), [Action::OpenPetsFolder]);
    harness.reply(Err(ActionError::System("there is no file manager".into())));
    let notice = harness.frame(Notice);
    assert_eq!(notice.max_x(), harness.frame(Pet).min_x());
    harness.click(Notice, notice.center(), Button::Primary);
    assert!(harness.surface(Notice).is_none());
    assert!(harness.surface(Overlay).is_some(), "the welcome stays");
}

#[test]
fn choosing_the_saved_size_again_takes_over_from_the_command_line() {
    let mut harness = Harness::running_with(Options { scale: Some(2.0), ..Options::default() });
    assert_eq!(harness.frame(Pet).width(), 384);
    harness.system_event(SystemEvent::Chosen(Action::Set(Key::Scale, 0.75.into())));
    assert_eq!(harness.frame(Pet).width(), 144);
}

#[test]
fn the_tray_says_who_needs_you_and_drops_the_name_when_presenting() {
    let mut harness = Harness::running();
    harness.system_event(SystemEvent::TrayAvailable(true));
    harness.step_until(|harness| harness.record().tray.is_some());
    let tray = |harness: &Harness| harness.record().tray.clone().unwrap();
    assert!(!tray(&harness).needs_you);
    // A script's project is the folder that it runs in.
    harness.emit("a", Activity::Errored);
    assert!(tray(&harness).needs_you && tray(&harness).tooltip.starts_with("A script in "));
    harness.set(Key::Presenting, true);
    assert_eq!(tray(&harness).tooltip, "A script needs you: failed");
}

#[test]
fn the_trays_menu_lists_the_sessions_and_does_not_change_with_each_tool() {
    let mut harness = Harness::running();
    harness.system_event(SystemEvent::TrayAvailable(true));
    harness.step_until(|harness| harness.record().tray.is_some());
    harness.set(Key::Presenting, true);
    harness.emit("a", Activity::Testing);
    harness.emit("b", Activity::WaitingForInput);
    let items = harness.record().tray.clone().unwrap().items;
    let line = |label: &str, id| codogotchi_system::MenuItem::Entry {
        label: label.into(),
        tick: codogotchi_system::Tick::None,
        action: Some(Action::Jump(Selection::Key(SessionKey::new(SessionKey::MANUAL, id)))),
    };
    assert_eq!(items[..2], [line("Script [2] · needs you", "b"), line("Script [1] · working", "a")]);
    harness.emit("a", Activity::Editing);
    assert_eq!(harness.record().tray.clone().unwrap().items, items);
}

#[test]
fn the_tray_tells_blocked_from_finished_and_an_acknowledged_wait_keeps_its_place_and_a_mark() {
    let mut harness = Harness::running();
    harness.system_event(SystemEvent::TrayAvailable(true));
    harness.step_until(|harness| harness.record().tray.is_some());
    harness.set(Key::Presenting, true);
    for (session, activity, badge) in [
        ("a", Activity::Testing, TrayBadge::None),
        ("b", Activity::Standby, TrayBadge::Finished),
        ("c", Activity::Errored, TrayBadge::Failed),
        ("a", Activity::WaitingForInput, TrayBadge::Blocked),
    ] {
        harness.emit(session, activity);
        assert_eq!(harness.record().tray_badge, badge);
    }
    harness.acknowledge_all();
    assert_eq!(harness.record().tray_badge, TrayBadge::Blocked);
    assert_eq!(harness.record().tray.clone().unwrap().tooltip, "A script still needs you: waiting for input");
    assert_eq!(harness.frame(Overlay).size.to_tuple(), (28, 24), "one mark, and no bubble");
}
