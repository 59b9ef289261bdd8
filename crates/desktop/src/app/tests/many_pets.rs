//! A pet for each project or session.

use std::collections::BTreeSet;

use codogotchi_core::event::EventKind::{self, Closed, Prompt};
use codogotchi_core::event::Question;
use codogotchi_core::geometry::{Desktop, Point, point2, vec2};
use codogotchi_core::session::SessionKey;
use codogotchi_engine::{Action, Selection};
use codogotchi_overlay::Panel;
use codogotchi_platform::Button::Primary;
use codogotchi_platform::PointerAction::{Pressed, Released};
use codogotchi_store::Request;
use codogotchi_store::config::Key;
use serde_json::json;

use super::fakes::START;
use super::harness::Harness;
use crate::pet::PetInstance;
use crate::pet::SurfaceRole::Pet;

const ASKS: EventKind = EventKind::Asked(Question::Approval, None);

fn with_pets_per(per: &str, sessions: &[&str]) -> Harness {
    let mut harness = Harness::running();
    harness.set(Key::PetsPer, per);
    sessions.iter().for_each(|id| harness.work(id, Prompt));
    harness
}

/// Its name tag first.
fn labels(pet: &PetInstance) -> Vec<String> {
    let text = |(panel, _): (&Panel, _)| match panel {
        Panel::Label(label) => Some(format!("{}{}", label.title, label.detail.as_deref().unwrap_or_default())),
        _ => None,
    };
    pet.overlay().panels().filter_map(text).collect()
}

impl Harness {
    fn labels(&self) -> Vec<String> {
        self.app.pets.all().iter().map(|pet| labels(pet).join(", ")).collect()
    }

    fn named(&self, name: &str) -> &PetInstance {
        self.app.pets.all().iter().find(|pet| labels(pet).first().is_some_and(|tag| tag == name)).unwrap()
    }

    fn corner_of(&self, name: &str) -> Point<i32, Desktop> {
        self.surface_of(self.named(name).id, Pet).unwrap().frame.origin
    }

    fn drag_named(&mut self, name: &str, to: Point<i32, Desktop>) {
        self.drag(self.named(name).id, self.corner_of(name) + vec2(70, 80), to + vec2(70, 80));
    }

    fn images_in_use(&self) -> usize {
        let image = |pet: &PetInstance| self.surface_of(pet.id, Pet).unwrap().scene.quads[0].image.0;
        self.app.pets.all().iter().map(image).collect::<BTreeSet<_>>().len()
    }
}

#[test]
fn pets_enter_beside_each_other_in_other_colours_and_leave_nothing_behind() {
    let mut harness = with_pets_per("session", &["shop1", "shop2", "docs"]);
    assert_eq!(harness.labels(), ["shop [1]", "shop [2]", "docs"]);
    assert_eq!(["shop [1]", "shop [2]", "docs"].map(|name| harness.corner_of(name).x), [1000, 1150, 850]);
    assert_eq!((harness.images_in_use(), harness.app.sprites.count(), harness.record().devices_opened), (3, 3, 1));

    harness.set(Key::Presenting, true);
    assert!(harness.labels().iter().all(|label| label.starts_with("Codex [")), "{:?}", harness.labels());
    for id in ["shop1", "docs", "shop2"] {
        harness.work(id, Closed);
    }
    harness.acknowledge_all();
    let [pet] = harness.app.pets.all() else { panic!("{:?}", harness.labels()) };
    assert_eq!(harness.surface_of(pet.id, Pet).unwrap().frame.origin, point2(1000, 1000));
    assert_eq!(harness.app.sprites.count(), 1);
    assert!(harness.record().surfaces.values().filter(|surface| surface.is_attached).count() <= 2);
}

#[test]
fn a_click_goes_to_that_pets_session_and_bubbles_keep_clear_of_each_other() {
    let mut harness = with_pets_per("project", &["shop1", "shop2", "docs", "web"]);
    let (docs, at) = (harness.named("docs").id, harness.corner_of("docs") + vec2(70, 80));
    for action in [Pressed(Primary), Released(Primary)] {
        harness.pointer_on(docs, Pet, at, action);
    }
    assert_eq!(harness.actions(), [Action::Jump(Selection::Key(SessionKey::new("codex", "docs")))]);

    for id in ["web", "shop2", "docs"] {
        harness.work(id, ASKS);
    }
    let covered: Vec<_> = harness.app.pets.all().iter().flat_map(PetInstance::covered).collect();
    assert_eq!(covered.len(), 3 * 4, "a cell, a tag, marks and a bubble each");
    assert!((0..covered.len()).all(|one| covered[..one].iter().all(|other| !other.intersects(&covered[one]))));
}

#[test]
fn a_project_keeps_its_place_and_others_make_way_for_it() {
    let mut harness = with_pets_per("project", &["shop", "docs"]);
    harness.drag_named("docs", point2(400, 600));
    harness.work("docs", Closed);
    harness.work("web", Prompt);
    harness.drag_named("web", point2(420, 600));
    harness.work("docs2", Prompt);
    assert_eq!(
        ["shop", "docs", "web"].map(|name| harness.corner_of(name)),
        [(1000, 1000), (400, 600), (550, 600)].map(Point::from)
    );
    let saved = json!(harness.record().saved_places.last());
    assert_eq!(
        (&saved["places"], &saved["projects"][0]["x"], &saved["projects"][1]["project"]),
        (&json!([]), &json!(420), &json!("docs"))
    );

    harness.update(&[Request::ResetPosition]);
    assert_eq!(["shop", "web", "docs"].map(|name| harness.corner_of(name).x), [2832, 2682, 2532]);
}

#[test]
fn a_given_pet_is_loaded_once_and_a_broken_one_costs_no_pet() {
    let mut harness = with_pets_per("session", &[]);
    let folder = harness.home().pets().join("plain");
    std::fs::create_dir_all(&folder).unwrap();
    std::fs::write(folder.join("pet.json"), "{}").unwrap();
    std::fs::write(folder.join("spritesheet.webp"), include_bytes!("../../../../../assets/pet/spritesheet.webp"))
        .unwrap();
    harness.write(
        "config.json",
        json!({"pets_per": "session", "project_pets": {"docs": "gone"}, "agent_pets": {"codex": "plain"}}),
    );
    for id in ["shop1", "shop2", "docs"] {
        harness.work(id, Prompt);
    }
    let sprites = |name| harness.app.sprites.get(&harness.named(name).appearance).unwrap();
    assert_eq!(["shop [1]", "shop [2]", "docs"].map(|name| sprites(name).pet_id()), ["plain", "plain", "mikan"]);
    assert_eq!(sprites("shop [1]").identity, sprites("shop [2]").identity);
}

#[test]
fn a_gate_shows_on_the_pet_of_its_project_or_else_on_the_first() {
    let mut harness = with_pets_per("project", &["shop", "docs", "web"]);
    let gate = |name: &str| json!({"gate": name, "expires_at": START + jiff::SignedDuration::from_mins(5)});
    harness.write("gate.json", gate("open_pr"));
    assert_eq!(harness.labels(), ["shop, open pr", "docs", "web"]);
    let mut from_folder = gate("red_tdd");
    from_folder["cwd"] = "/work/web/src".into();
    harness.write("gate.json", from_folder);
    assert_eq!(harness.labels(), ["shop", "docs", "web, red tdd"]);
    // Windows allows no such name.
    if cfg!(unix) {
        harness.write("state.d/codex:docs.gate.json", gate("open_pr"));
        assert_eq!(harness.labels(), ["shop", "docs, open pr", "web, red tdd"]);
    }
}

#[test]
fn a_lost_device_and_hiding_take_in_every_pet() {
    let mut harness = with_pets_per("session", &["shop", "docs"]);
    harness.update(&[Request::Hide]);
    harness.work("web", EventKind::Opened);
    assert!(harness.record().surfaces.values().all(|surface| !surface.is_visible));
    harness.update(&[Request::Show, Request::LoseDevice]);
    harness.pass(1000);
    harness.finish_loading();
    harness.pass(2000);
    assert_eq!((harness.images_in_use(), harness.record().devices_opened), (3, 2));
}
