//! Which sessions get pets, and where those stand.

use std::collections::BTreeSet;

use codogotchi_core::creature::Body;
use codogotchi_core::geometry::{Desktop, Logical, Rect, Size, rect, size2};
use codogotchi_core::grouping::{Group, Limits, MOST_PETS, Member, PetsPer, Subject, groups, match_pets};
use codogotchi_core::line_up::{arrange, footprint, lifted, lifts, room};
use codogotchi_core::overview::SessionState::{self, Done, Resting, Waiting, Working};
use codogotchi_core::placement::{Monitor, Monitors, Places};
use codogotchi_core::session::SessionKey;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

/// Each session is its id, its project and its state.
fn grouped(per: PetsPer, sessions: &[(&str, &str, SessionState)], current: &[Group], limits: Limits) -> Vec<Group> {
    let keys: Vec<_> = sessions.iter().map(|(id, ..)| SessionKey::new("codex", id)).collect();
    let members: Vec<_> = keys
        .iter()
        .zip(sessions)
        .map(|(key, &(_, project, state))| Member { key, project: Some(project), state })
        .collect();
    groups(per, &members, &current.iter().map(|group| group.subject.clone()).collect::<Vec<_>>(), limits)
}

/// Such as `a b+c`, where `+` marks the shared pet.
fn summary(groups: &[Group]) -> String {
    let ids = |group: &Group| {
        let ids: Vec<_> = group.sessions.iter().map(SessionKey::id).collect();
        ids.join(if group.subject == Subject::Rest { "+" } else { "" })
    };
    groups.iter().map(ids).collect::<Vec<_>>().join(" ")
}

#[test]
fn past_the_cap_the_rest_share_a_pet_and_a_blocked_session_always_has_its_own() {
    let mut current = Vec::new();
    for (states, room, expected) in [
        ([Working, Working, Working, Working], 9, "a b c+d"),
        ([Working, Working, Working, Waiting], 9, "d a b+c"),
        ([Working, Working, Working, Done], 9, "a d b+c"),
        ([Resting, Working, Working, Working], 9, "d b a+c"),
        ([Waiting, Waiting, Waiting, Working], 9, "b a c d"),
        ([Waiting, Waiting, Waiting, Working], 2, "a b+c+d"),
    ] {
        let sessions: Vec<_> =
            ["a", "b", "c", "d"].into_iter().zip(states).map(|(id, state)| (id, id, state)).collect();
        current = grouped(PetsPer::Session, &sessions, &current, Limits { cap: 3, room });
        assert_eq!(summary(&current), expected, "{states:?}");
    }
}

#[test]
fn a_projects_pet_stays_when_its_name_is_found_late() {
    let limits = Limits { cap: 6, room: 6 };
    let before =
        grouped(PetsPer::Project, &[("a", "src", Working), ("b", "src", Working), ("c", "web", Working)], &[], limits);
    let after = grouped(
        PetsPer::Project,
        &[("a", "zoo", Working), ("b", "zoo", Working), ("d", "new", Working)],
        &before,
        limits,
    );
    assert_eq!((summary(&before), summary(&after)), ("ab c".into(), "d ab".into()));
    assert_eq!(match_pets(&before.iter().collect::<Vec<_>>(), &after), [Some(1), Some(0)]);
}

fn monitor(bounds: Rect<i32, Desktop>, scale: f64) -> Monitor {
    let work_area = Rect::new(bounds.origin, bounds.size - size2(0, 40));
    Monitor { bounds, work_area, units_per_logical: scale, pixels_per_unit: 1.0 }
}

#[test]
fn a_bubble_rises_over_a_neighbours_unless_there_is_no_room() {
    let monitors = Monitors::new(vec![monitor(rect(0, 0, 1000, 700), 1.0)]).unwrap();
    let place = monitors.home(size2(144.0, 156.0));
    let panels = place.stack(&[size2(100, 20), size2(24, 24), size2(248, 60)]);
    let neighbour = rect(600, panels[2].min_y(), 248, 60);
    assert_eq!(lifts(place, &panels, &[neighbour]), Some(vec![0, 0, 60]));
    assert!(!lifted(place, panels[2], 60).intersects(&neighbour));
    assert_eq!(lifts(place, &panels, &[rect(600, 10, 248, panels[2].max_y() - 10)]), None);
}

#[derive(Debug, Clone)]
enum Change {
    Session(u8, SessionState),
    Close(u8),
    /// Each with its size and scale, side by side.
    Monitors(Vec<(i32, i32, f64)>),
    Scale(f64),
}

fn any_change() -> impl Strategy<Value = Change> {
    let any_monitor = (640..2600, 480..1500, select(vec![1.0, 1.25, 2.0]));
    prop_oneof![
        6 => (0..24_u8, select(vec![Waiting, Working, Done, Resting])).prop_map(|(id, state)| Change::Session(id, state)),
        2 => (0..24_u8).prop_map(Change::Close),
        1 => prop::collection::vec(any_monitor, 1..4).prop_map(Change::Monitors),
        1 => select(vec![0.25, 0.5, 0.75, 1.0]).prop_map(Change::Scale),
    ]
}

/// Some pets are narrower than the standard cell.
fn size_of(group: &Group, scale: f64) -> Size<f64, Logical> {
    let is_narrow = group.sessions.first().is_some_and(|key| key.id().ends_with('3'));
    size2(if is_narrow { 121.0 } else { 192.0 }, 208.0) * scale
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 150, rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..Default::default() })]

    #[test]
    fn pets_never_overlap_and_all_are_on_screen(changes in prop::collection::vec(any_change(), 1..60), cap in 2..=MOST_PETS) {
        let mut monitors = Monitors::new(vec![monitor(rect(0, 0, 1280, 720), 1.0)]).unwrap();
        let (mut scale, mut sessions) = (0.75, std::collections::BTreeMap::new());
        let mut pets: Vec<(Group, Body)> = Vec::new();
        for change in changes {
            match change {
                Change::Session(id, state) => _ = sessions.insert(id.to_string(), state),
                Change::Close(id) => _ = sessions.remove(&id.to_string()),
                Change::Scale(new) => scale = new,
                Change::Monitors(all) => {
                    let side_by_side = all.iter().scan(0, |x, &(width, height, scale)| {
                        *x += width;
                        Some(monitor(rect(*x - width, 0, width, height), scale))
                    });
                    monitors = Monitors::new(side_by_side.collect()).unwrap();
                }
            }
            let limits = Limits { cap, room: room(&monitors, size2(192.0, 208.0) * scale) };
            let listed: Vec<_> = sessions.iter().map(|(id, &state)| (id.as_str(), "shop", state)).collect();
            let current: Vec<_> = pets.iter().map(|(group, _)| group.clone()).collect();
            let wanted = grouped(PetsPer::Session, &listed, &current, limits);

            let shown: Vec<_> = wanted.iter().flat_map(|group| &group.sessions).collect();
            prop_assert!(shown.len() == sessions.len() && BTreeSet::from_iter(&shown).len() == sessions.len());
            let blocked = sessions.values().filter(|&&state| state == Waiting).count();
            prop_assert!(!wanted.is_empty() && wanted.len() <= cap.max(blocked + 1));
            let shares = |group: &Group| group.subject == Subject::Rest && group.sessions.iter().any(|key| sessions[key.id()] == Waiting);
            prop_assert!(!wanted.iter().any(shares) || blocked >= limits.room.min(MOST_PETS));

            let taken = match_pets(&current.iter().collect::<Vec<_>>(), &wanted);
            let body = |taken: Option<usize>| taken.map_or_else(|| Body::new(Places::default(), None), |index| pets[index].1.clone());
            pets = wanted.into_iter().zip(taken.into_iter().map(body)).collect();
            for (group, body) in &mut pets {
                body.resize(size_of(group, scale));
                body.set_monitors(Some(monitors.clone()));
            }
            let mut standings: Vec<_> = pets.iter().map(|(_, body)| body.standing().unwrap()).collect();
            arrange(&mut standings, &monitors);
            for (index, (standing, (_, body))) in standings.iter().zip(&mut pets).enumerate() {
                body.move_to(standing.place);
                let (cell, own) = (standing.place.cell, footprint(standing.place));
                prop_assert!(monitors.all().iter().any(|monitor| monitor.work_area.contains_rect(&cell)), "{standing:?}");
                prop_assert!(standings[..index].iter().all(|other| !footprint(other.place).intersects(&own)), "{standings:#?}");
            }
            let arranged = standings.clone();
            arrange(&mut standings, &monitors);
            prop_assert_eq!(standings, arranged);
        }
    }
}
