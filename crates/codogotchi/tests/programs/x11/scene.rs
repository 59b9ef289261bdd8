//! A desk with the probe pet on it.

use std::ops::Deref;
use std::path::PathBuf;
use std::time::Duration;

use codogotchi_core::rows::{Row, Tier};
use codogotchi_testkit::probe::{self, Sighting};
use codogotchi_testkit::{BACKDROP, Desk, Running, sandbox, wait_for};
use jiff::{SignedDuration, Timestamp};
use serde_json::json;

pub const START: (i32, i32) = (300, 150);

pub struct Scene {
    pub pet: Running,
    pub folder: PathBuf,
    pub scale: f64,
    pub desk: Desk,
}

impl Scene {
    pub fn new(tiers: &[Tier]) -> Self {
        Self::on(Desk::new(sandbox!()), tiers, 1.0)
    }

    pub fn on(desk: Desk, tiers: &[Tier], scale: f64) -> Self {
        let folder = probe::write(desk.home().join("probe"), tiers);
        let (scale_text, position) = (scale.to_string(), format!("{},{}", START.0, START.1));
        let pet = desk.launch(&["--pet", "./probe", "--scale", &scale_text, "--position", &position]);
        let scene = Self { pet, folder, scale, desk };
        scene.shows(Tier::Codex.row(0));
        scene
    }

    pub fn sighting(&self) -> Option<Sighting> {
        probe::find(&self.screenshot(), self.scale)
    }

    #[track_caller]
    pub fn shows(&self, row: Row) -> Sighting {
        wait_for(&format!("{row:?}"), || self.sighting().filter(|seen| seen.row == row))
    }

    #[track_caller]
    pub fn is_at(&self, origin: (i32, i32)) -> Sighting {
        wait_for(&format!("the pet at {origin:?}"), || self.sighting().filter(|seen| seen.origin == origin))
    }

    #[track_caller]
    pub fn is_gone(&self) {
        wait_for("an empty screen", || self.sighting().is_none().then_some(()));
    }

    /// Whether anything but the backdrop is drawn just below the cell, which is the side with more room.
    pub fn has_label(&self) -> bool {
        self.pixel((START.0 + 96, START.1 + 208 + 6)) != BACKDROP
    }

    /// Presses the left button on the pet's body, and returns where.
    pub fn grab(&self) -> (i32, i32) {
        let spot = wait_for("the pet", || self.sighting()).spot(probe::BODY);
        self.move_pointer(spot);
        self.press(1);
        self.shows(Tier::Codex.row(4));
        spot
    }

    pub fn gate(&self, name: &str, seconds: i64) {
        let gate = json!({"gate": name, "since": in_seconds(0), "expires_at": in_seconds(seconds)});
        self.write(".codogotchi/gate.json", gate.to_string());
    }

    pub fn health(&self, half_hearts: u8, revive_until: Option<Timestamp>) {
        let health =
            json!({"half_hearts": half_hearts, "last_activity_at": in_seconds(0), "revive_until": revive_until});
        self.write(".codogotchi/rpg-state.json", health.to_string());
    }

    /// A session as the macOS app's hook writes it.
    pub fn activity(&self, name: &str) {
        let session = json!({"activity_state": name, "updated_at": in_seconds(0)});
        self.write(".codogotchi/state.d/claude_code:one.json", session.to_string());
    }

    /// Fails if the pet leaves this row within a few frames.
    #[track_caller]
    pub fn keeps(&self, row: Row) {
        for _ in 0..30 {
            assert_eq!(self.sighting().map(|seen| seen.row), Some(row));
            std::thread::sleep(Duration::from_millis(15));
        }
    }
}

impl Deref for Scene {
    type Target = Desk;

    fn deref(&self) -> &Desk {
        &self.desk
    }
}

pub fn in_seconds(seconds: i64) -> Timestamp {
    Timestamp::now() + SignedDuration::from_secs(seconds)
}
