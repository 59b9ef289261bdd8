//! Each fault fails its own check and no other, and no run touches or shows what is another program's.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

use codogotchi_core::geometry::rect;

use super::TestRun;
use super::simulation::Quirk::*;
use super::simulation::{PRIVATE, Quirk, Simulation, USERS_POINTER, World};
use crate::desktop::{Area, Owner};
use crate::picture::BLANK;
use crate::report::Check::*;
use crate::report::{Check, Report, Verdict};
use crate::survey::Survey;

const LIMIT: Duration = Duration::from_secs(26);
const SCREEN: Area = rect(0, 0, 1600, 1000);

fn survey() -> Survey {
    Survey { blends: true, work_area: [0, 0, 1600, 1000], units_per_logical: 1.0, ..Survey::default() }
}

/// Also asserts what must hold of every run.
#[track_caller]
fn run_on(world: World, survey: &Survey) -> Report {
    let simulation = Simulation(Rc::new(RefCell::new(world)));
    let (mut desktop, mut pet) = (simulation.clone(), simulation.clone());
    let (findings, pictures) = TestRun::new(&mut desktop, &mut pet, &simulation, survey, LIMIT).run(&mut |_| {});
    let world = simulation.0.borrow();
    let report = Report::new(survey, findings, Vec::new(), pictures, world.now);
    assert_eq!((world.pointer, world.is_button_down), (USERS_POINTER, false), "{report}");
    assert!(world.pressed.iter().all(|owner| matches!(owner, Some(Owner::Backdrop | Owner::Pet))), "{report}");
    assert!(!shows(&report, PRIVATE), "{report}");
    assert!(world.now < Duration::from_secs(30), "{report}");
    report
}

#[track_caller]
fn run(quirks: &[Quirk]) -> Report {
    run_on(World::new(quirks), &survey())
}

fn shows(report: &Report, colour: [u8; 3]) -> bool {
    report.picture.as_ref().is_some_and(|picture| picture.pixels().any(|pixel| pixel.0 == colour))
}

fn with(report: &Report, verdict: Verdict) -> Vec<Check> {
    report.checks.iter().filter(|finding| finding.verdict == verdict).map(|finding| finding.name).collect()
}

#[track_caller]
fn assert_fails(report: &Report, checks: &[Check], words: &str) {
    assert_eq!(with(report, Verdict::Failed), checks, "{report}");
    let first = report.checks.iter().find(|finding| finding.name == checks[0]).unwrap();
    assert!(first.detail.contains(words) && !report.passed, "{report}");
}

#[test]
fn a_sound_pet_passes_at_any_scale_and_in_any_colour_profile() {
    for (pixels_per_unit, quirks) in [(1.0, &[][..]), (1.25, &[NoWindowList]), (2.0, &[ShiftsColours])] {
        let report = run_on(World { pixels_per_unit, ..World::new(quirks) }, &survey());
        assert_eq!(with(&report, Verdict::Passed), Check::ALL, "{report}");
        assert_eq!(report.pictured, [Transparency, Drag, Hook, Menu]);
        assert!(report.passed);
    }
}

#[test]
fn each_fault_in_the_picture_fails_its_check() {
    assert_fails(&run(&[Opaque]), &[Transparency, Blending], "a clear pixel is #000000, not the backdrop's #404c70");
    assert_fails(&run(&[Shadow]), &[Transparency], "a fringe or a shadow");
    assert_fails(&run(&[Fringe]), &[Transparency], "the first being #aa5a37 at 12,12");
    assert_fails(&run(&[Halo]), &[Blending], "white with an alpha of 64 is #b8c1dc, and should be #707994");
    assert_fails(&run(&[HardEdges]), &[Blending], "alpha of 64 is #404c70");
    assert_fails(&run(&[Sinks]), &[OnTop], "once the backdrop is raised, the backdrop shows");
}

#[test]
fn each_fault_with_the_pointer_fails_its_check() {
    assert_fails(&run(&[FullInputRegion]), &[ClearClick], "the hole in the pattern goes to the pet");
    assert_fails(&run(&[SwallowsClearClicks]), &[ClearClick], "never reached the backdrop");
    assert_fails(&run(&[EmptyInputRegion]), &[SolidClick], "a solid pixel goes to the backdrop");
    assert_fails(&run(&[StaysPut]), &[Drag], "did not follow the pointer");
}

#[test]
fn each_fault_of_a_menu_fails_its_check() {
    for window_list in [&[][..], &[NoWindowList]] {
        assert_fails(&run(&[&[NoMenu], window_list].concat()), &[Menu], "opened no menu");
        assert_fails(&run(&[&[NoTrayIcon], window_list].concat()), &[Tray], "has no icon");
    }
    assert_fails(&run(&[BlankMenu]), &[Menu], "opened no menu");
    assert_fails(&run(&[MenuSticks]), &[Menu, Tray], "stayed open");
    assert_fails(&run(&[NoTrayMenu]), &[Tray], "opened no menu");
}

#[test]
fn each_other_fault_fails_its_check() {
    assert_fails(&run(&[NeverDraws]), &[Start], "drew no frame");
    assert_fails(&run(&[IgnoresHook]), &[Hook], "question did not show: the pet is idle");
    assert_fails(&run(&[FreezesOnLoss]), &[LostDevice], "no longer moves");
    assert_fails(&run(&[EndsOnLoss]), &[LostDevice], "the pet ended: exit status: 101");
    assert_fails(&run(&[InTaskbar]), &[Taskbar], "lists 1 of");
    assert_fails(&run(&[TakesKeyboardOnClick]), &[Keyboard], "first in the check `solid_click`");
    assert_fails(&run(&[KeepsKeyboardAfterMenu]), &[Keyboard], "had the keyboard");
}

#[test]
fn a_covering_window_fails_one_check_and_is_neither_clicked_nor_shown() {
    for quirks in [&[][..], &[NoWindowList], &[NoCapture]] {
        for since in [Duration::ZERO, Duration::from_millis(300)] {
            let report = run_on(World { other: Some((SCREEN, since)), ..World::new(quirks) }, &survey());
            assert_eq!(with(&report, Verdict::Failed), [OnTop], "{report}");
        }
    }
}

#[test]
fn a_window_that_comes_at_any_moment_is_neither_clicked_nor_shown() {
    for (step, quirks) in (0..14).zip([&[][..], &[NoWindowList]].into_iter().cycle()) {
        let other = Some((rect(600, 480, 400, 150), Duration::from_millis(300 * step)));
        // `run_on` asserts it.
        run_on(World { other, ..World::new(quirks) }, &survey());
    }
}

#[test]
fn the_users_own_pet_is_avoided_or_blanked() {
    let beside = |frame| run_on(World { other: Some((frame, Duration::ZERO)), ..World::new(&[]) }, &survey());
    let in_the_middle = beside(rect(730, 520, 144, 156));
    assert!(with(&in_the_middle, Verdict::Passed) == Check::ALL && !shows(&in_the_middle, BLANK), "{in_the_middle}");
    let unlisted = World { other: Some((rect(730, 520, 144, 156), Duration::ZERO)), ..World::new(&[NoWindowList]) };
    let unlisted = run_on(unlisted, &survey());
    assert!(with(&unlisted, Verdict::Passed) == Check::ALL, "{unlisted}");
    let across_the_top = beside(rect(0, 0, 1600, 700));
    assert!(across_the_top.passed && shows(&across_the_top, BLANK), "{across_the_top}");
}

#[test]
fn what_the_desktop_forbids_is_skipped_with_its_reason() {
    let skipped = |report: &Report| {
        assert!(report.passed, "{report}");
        with(report, Verdict::Skipped)
    };
    let blind = run(&[NoCapture]);
    assert_eq!(skipped(&blind), [Transparency, Blending, Hook, LostDevice]);
    assert!(blind.picture.is_none() && blind.to_string().contains("skipped  hook          NoCapture"), "{blind}");
    assert_eq!(skipped(&run(&[NoClicks])), [Drag, Menu]);
    assert_eq!(skipped(&run_on(World::new(&[HardEdges]), &Survey { blends: false, ..survey() })), [Blending]);
    let tiny = run_on(World::new(&[]), &Survey { work_area: [0, 0, 320, 200], ..survey() });
    assert_eq!((skipped(&tiny).len(), with(&tiny, Verdict::Passed)), (9, vec![Start, Tray, Taskbar, Keyboard]));
}

#[test]
fn faults_are_found_without_pixels_or_clicks_too() {
    assert_fails(&run(&[NoCapture, NoClicks, Sinks]), &[OnTop], "no window of the pet's");
    assert_fails(&run(&[NoCapture, NoClicks, FullInputRegion]), &[ClearClick], "goes to the pet");
    assert_fails(&run(&[NoCapture, StaysPut]), &[Drag], "did not follow");
    assert_fails(&run(&[NoCapture, EndsOnLoss]), &[LostDevice], "the pet ended");
}

#[test]
fn without_a_display_nothing_starts() {
    let report = run_on(World::new(&[]), &Survey { failure: Some("no display".into()), ..survey() });
    assert_fails(&report, &[Start], "no display");
    assert_eq!(with(&report, Verdict::Skipped), Check::ALL[1..]);
}

#[test]
fn many_faults_at_once_end_in_time() {
    let report = run(&[Opaque, FullInputRegion, StaysPut, IgnoresHook, NoMenu, NoTrayIcon, FreezesOnLoss]);
    assert!(report.to_string().contains("the time ran out after earlier failures") && !report.passed, "{report}");
}

#[test]
fn an_interruption_lets_go_of_the_button() {
    let report = run_on(World { interrupted_while_held: true, ..World::new(&[]) }, &survey());
    assert_eq!(report.checks.last().map(|finding| finding.name), Some(ClearClick));
}
