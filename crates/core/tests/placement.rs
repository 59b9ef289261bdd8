//! Tests of dragging, and of the pet's place among monitors.

use codogotchi_core::geometry::{Desktop, Logical, Rect, Size, point2, rect, size2, vec2};
use codogotchi_core::gesture::Grip;
use codogotchi_core::placement::{Monitor, Monitors, Places};
use codogotchi_core::rows::Hand;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const PET: Size<f64, Logical> = size2(192.0, 208.0);

/// With a task bar of 40 along the bottom.
fn monitor(bounds: Rect<i32, Desktop>, scale: f64) -> Monitor {
    let work_area = Rect::new(bounds.origin, bounds.size - size2(0, 40));
    Monitor { bounds, work_area, units_per_logical: scale, pixels_per_unit: 1.0 }
}

fn laptop() -> Monitors {
    Monitors::new(vec![monitor(rect(0, 0, 1920, 1080), 1.0)]).unwrap()
}

fn docked() -> Monitors {
    Monitors::new(vec![monitor(rect(0, 0, 1920, 1080), 1.0), monitor(rect(-2560, -200, 2560, 1440), 1.5)]).unwrap()
}

fn grip() -> Grip {
    Grip::new(point2(150.0, 150.0), rect(100, 100, 192, 208), 1.0)
}

#[test]
fn a_trembling_press_is_a_click_and_a_drag_stays_a_drag() {
    let mut grip = grip();
    grip.move_to(point2(152.0, 147.0));
    assert_eq!((grip.is_drag(), grip.hand()), (false, Hand::Holding));
    grip.move_to(point2(150.0, 190.0));
    grip.move_to(point2(150.0, 150.0));
    assert_eq!((grip.is_drag(), grip.hand()), (true, Hand::Holding));
}

#[test]
fn the_run_turns_only_on_a_real_reversal() {
    let mut grip = grip();
    let hands = [160.0, 200.0, 196.0, 199.0, 195.0, 193.0, 197.0, 100.0, 107.0].map(|x| {
        grip.move_to(point2(x, 150.0));
        grip.hand() == Hand::DraggingRight
    });
    assert_eq!(hands, [true, true, true, true, true, false, false, false, true]);
}

#[test]
fn the_same_spot_stays_under_the_pointer_at_another_size() {
    let mut grip = grip();
    grip.move_to(point2(-500.0, 400.0));
    assert_eq!(grip.cell(size2(192, 208)), rect(-550, 350, 192, 208));
    assert_eq!(grip.cell(size2(288, 312)), rect(-575, 325, 288, 312));
}

#[test]
fn a_first_launch_sits_at_the_bottom_right_of_the_work_area() {
    assert_eq!(Places::default().recall(&docked(), PET).cell, rect(1704, 808, 192, 208));
}

#[test]
fn each_arrangement_remembers_its_own_place() {
    let mut places = Places::default();
    places.remember(&docked(), docked().at(point2(-1000, 50), PET));
    assert_eq!(places.recall(&laptop(), PET), laptop().home(PET));
    places.remember(&laptop(), laptop().at(point2(30, 40), PET));

    let places: Places = serde_json::from_value(serde_json::to_value(places).unwrap()).unwrap();
    assert_eq!(places.recall(&docked(), PET).cell, rect(-1000, 50, 288, 312));
    assert_eq!(places.recall(&laptop(), PET).cell, rect(30, 40, 192, 208));
}

#[test]
fn a_pet_may_peek_over_an_edge_but_not_get_lost() {
    assert_eq!(laptop().at(point2(1800, 900), PET).cell.origin, point2(1800, 900));
    assert_eq!(laptop().at(point2(2181, 100), PET).cell.origin, point2(1728, 100));
}

#[test]
fn growing_keeps_the_feet_in_place_and_the_pet_in_view() {
    assert_eq!(laptop().at(point2(500, 500), PET).resized(PET * 2.0).cell, rect(404, 292, 384, 416));
    assert_eq!(laptop().at(point2(0, 0), PET).resized(PET * 2.0).cell, rect(0, 0, 384, 416));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(2), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_position_ends_on_a_monitor_with_its_label_outside_the_cell(
        x in prop_oneof![-4000..4000, any::<i32>()], y in prop_oneof![-2000..2000, any::<i32>()], scale in 0.25..3.0,
    ) {
        let place = docked().at(point2(x, y), PET * scale);
        prop_assert!(docked().all().iter().any(|monitor| monitor.bounds.contains(place.cell.center())));
        prop_assert!(!place.stack(&[size2(300, 24)])[0].intersects(&place.cell));
    }

    #[test]
    fn a_drag_is_exact_at_fractional_scales(
        scale in prop::sample::select(&[1.0, 1.25, 1.5, 1.75][..]),
        moves in prop::collection::vec((-900..900, -900..900), 1..50),
    ) {
        let cell = Rect::new(point2(301, 207), monitor(rect(0, 0, 3000, 2000), scale).units(PET));
        let pressed = cell.origin + vec2(77, 131);
        let mut grip = Grip::new(pressed.to_f64(), cell, scale);
        for (x, y) in moves {
            grip.move_to((pressed + vec2(x, y)).to_f64());
            prop_assert_eq!(grip.cell(cell.size), cell.translate(vec2(x, y)));
        }
    }
}
