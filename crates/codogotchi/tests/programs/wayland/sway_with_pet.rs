//! A private sway on which the probe pet runs.

use std::ops::{Deref, DerefMut};

use codogotchi_core::rows::{Row, Tier};
use codogotchi_testkit::probe::{self, Sighting};
use codogotchi_testkit::sway::{LEFT_BUTTON, SIZE, Sway};
use codogotchi_testkit::{BACKDROP, Running, sandbox, wait_for, wait_until};

pub const START: (i32, i32) = (300, 152);
/// A solid spot where the cursor, which sway draws into screenshots, hides nothing that is looked for.
pub const GRAB_SPOT: (u32, u32) = (140, 110);
pub const IDLE: Row = Tier::Codex.row(0);
pub const HELD: Row = Tier::Codex.row(4);
pub const WAITING: Row = Tier::Codex.row(6);

pub struct SwayWithPet {
    pub pet: Running,
    sway: Sway,
    pub scales: Vec<f64>,
}

impl SwayWithPet {
    /// One output for each scale, and the pet at [`START`].
    pub fn new(scales: &[f64]) -> Self {
        let sway = Self::on(Sway::new(sandbox!(), scales), scales, &["--position", "300,152"]);
        sway.wait_for_pet_at(START);
        sway
    }

    pub fn on(sway: Sway, scales: &[f64], arguments: &[&str]) -> Self {
        probe::write(sway.home().join("probe"), &[Tier::Codex]);
        sway.ok(&["config", "set", "scale", "1"]);
        let pet = sway.launch(&[&["run", "--pet", "./probe"], arguments].concat());
        Self { pet, sway, scales: scales.into() }
    }

    pub fn send_event(&self, name: &str) {
        let payload = serde_json::json!({"hook_event_name": name, "session_id": "one", "tool_name": "Bash"});
        self.hook(&["--agent", "claude_code"], payload.to_string());
    }

    /// Whether anything but the backdrop is drawn a little above a cell.
    pub fn has_label(&self, (x, y): (i32, i32)) -> bool {
        let screen = self.screenshot(0);
        (1..40).any(|up| screen[(x as u32 + 96, (y - up) as u32)].0 != BACKDROP)
    }

    pub fn restart(&mut self) {
        self.ok(&["stop"]);
        assert!(self.pet.wait_for_exit().success());
        self.wait_for_no_pet();
        self.pet = self.launch(&["run", "--pet", "./probe"]);
    }

    /// With its origin in logical pixels of the whole desktop.
    pub fn sighting_on(&self, output: i32) -> Option<Sighting> {
        let scale = self.scales[output as usize];
        let seen = probe::find(&self.screenshot(output), scale)?;
        let logical = |pixels: i32| (f64::from(pixels) / scale).round() as i32;
        Some(Sighting { origin: (output * SIZE.0 + logical(seen.origin.0), logical(seen.origin.1)), ..seen })
    }

    #[track_caller]
    pub fn wait_for_pet_at(&self, origin: (i32, i32)) -> Sighting {
        let output = (origin.0 + 96) / SIZE.0;
        wait_for(&format!("the pet at {origin:?}"), || self.sighting_on(output).filter(|seen| seen.origin == origin))
    }

    #[track_caller]
    pub fn wait_for_row(&self, output: i32, row: Row) -> Sighting {
        wait_for(&format!("{row:?}"), || self.sighting_on(output).filter(|seen| seen.row == row))
    }

    #[track_caller]
    pub fn wait_for_no_pet(&self) {
        wait_until("an empty screen", || self.sighting_on(0).is_none());
    }

    /// Presses the left button on the pet, and returns where.
    #[track_caller]
    pub fn pick_up(&self, origin: (i32, i32)) -> (i32, i32) {
        let spot = self.wait_for_pet_at(origin).spot(GRAB_SPOT);
        self.hover(spot);
        self.press(LEFT_BUTTON);
        self.wait_for_row(spot.0 / SIZE.0, HELD);
        spot
    }

    /// Lets go once the pet has rested for three frames, since one that is let go on the move is thrown.
    #[track_caller]
    pub fn put_down(&self, output: i32) {
        let mut last = wait_for("the pet", || self.sighting_on(output));
        for _ in 0..3 {
            last = wait_for("another frame", || self.sighting_on(output).filter(|seen| seen.column != last.column));
        }
        self.release(LEFT_BUTTON);
    }
}

impl Deref for SwayWithPet {
    type Target = Sway;

    fn deref(&self) -> &Sway {
        &self.sway
    }
}

impl DerefMut for SwayWithPet {
    fn deref_mut(&mut self) -> &mut Sway {
        &mut self.sway
    }
}
