//! A private X11 desktop on which the probe pet runs.

use std::fs;
use std::ops::{Deref, DerefMut};
use std::path::PathBuf;

use codogotchi_core::rows::{Row, Tier};
use codogotchi_store::{Home, Request};
use codogotchi_testkit::probe::{self, Sighting};
use codogotchi_testkit::{BACKDROP, Desk, FrameCounter, Running, sandbox, wait_for, wait_until};
use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

/// The top left corner of the pet's cell, unless a test chooses another.
pub const START: (i32, i32) = (300, 150);
pub const IDLE: Row = Tier::Codex.row(0);
pub const HELD: Row = Tier::Codex.row(4);

pub struct DeskWithPet {
    pub pet: Running,
    /// The size at which the pet is looked for.
    pub scale: f64,
    desk: Desk,
}

impl DeskWithPet {
    pub fn new(tiers: &[Tier]) -> Self {
        Self::on(Desk::new(sandbox!()), tiers, 1.0)
    }

    /// With the pet idle at [`START`], drawn from the folder `probe`.
    pub fn on(desk: Desk, tiers: &[Tier], scale: f64) -> Self {
        probe::write(desk.home().join("probe"), tiers);
        let (scale_text, position) = (scale.to_string(), format!("{},{}", START.0, START.1));
        let pet = desk.launch(&["--pet", "./probe", "--scale", &scale_text, "--position", &position]);
        let desk = Self { pet, scale, desk };
        desk.wait_for_row(IDLE);
        desk
    }

    /// For a pet at scale 1 that the test has started itself.
    pub fn adopt(pet: Running, desk: Desk) -> Self {
        Self { pet, scale: 1.0, desk }
    }

    pub fn probe_folder(&self) -> PathBuf {
        self.home().join("probe")
    }

    /// The probe, if it is on the screen now.
    pub fn sighting(&self) -> Option<Sighting> {
        probe::find(&self.screenshot(), self.scale)
    }

    #[track_caller]
    pub fn wait_for_pet(&self) -> Sighting {
        wait_for("the pet", || self.sighting())
    }

    #[track_caller]
    pub fn wait_for_row(&self, row: Row) -> Sighting {
        wait_for(&format!("{row:?}"), || self.sighting().filter(|seen| seen.row == row))
    }

    #[track_caller]
    pub fn wait_for_pet_at(&self, origin: (i32, i32)) -> Sighting {
        wait_for(&format!("the pet at {origin:?}"), || self.sighting().filter(|seen| seen.origin == origin))
    }

    #[track_caller]
    pub fn wait_for_no_pet(&self) {
        wait_until("the pet to go", || self.sighting().is_none());
    }

    /// Watches the pet play three more frames, which must all be of this row, and returns the last.
    #[track_caller]
    pub fn assert_keeps_row(&self, row: Row) -> Sighting {
        let mut last = self.wait_for_pet();
        for _ in 0..3 {
            last = wait_for("another frame", || {
                let seen = self.sighting();
                assert_eq!(seen.map(|seen| seen.row), Some(row));
                seen.filter(|seen| seen.column != last.column)
            });
        }
        last
    }

    /// A solid spot of the pet and its window, once that takes clicks there.
    #[track_caller]
    fn body(&self) -> ((i32, i32), u32) {
        let scaled = |length: u32| (f64::from(length) * self.scale) as u32;
        wait_for("the pet to take clicks", || {
            let spot = self.sighting()?.spot((scaled(probe::BODY.0), scaled(probe::BODY.1)));
            Some((spot, self.pet_window_at(spot)?))
        })
    }

    /// The window of the pet itself, not that of its overlay or menu.
    #[track_caller]
    pub fn pet_window(&self) -> u32 {
        self.body().1
    }

    /// Moves the pointer onto the pet's body, and returns where.
    #[track_caller]
    pub fn hover_over_pet(&self) -> (i32, i32) {
        let (spot, _) = self.body();
        self.hover(spot);
        spot
    }

    /// Wheels a pet of scale 1 up to 1.25, and returns it once it has grown around the pointer.
    #[track_caller]
    pub fn enlarge_with_wheel(&mut self) -> Sighting {
        let (x, y) = self.hover_over_pet();
        wait_until("the hearts", || self.has_label());
        for scale in [1.05, 1.1, 1.15, 1.2, 1.25] {
            wait_until("the pet to take the wheel", || self.pet_window_at((x, y)).is_some());
            self.press(4);
            self.release(4);
            self.wait_for_setting("scale", scale);
        }
        self.scale = 1.25;
        let expected = (x - probe::BODY.0 as i32 * 5 / 4, y - probe::BODY.1 as i32 * 5 / 4);
        let is_near = |seen: &Sighting| seen.origin.0.abs_diff(expected.0).max(seen.origin.1.abs_diff(expected.1)) <= 2;
        wait_for("a larger pet", || self.sighting().filter(is_near))
    }

    /// Presses the left button on the pet's body, and returns where.
    #[track_caller]
    pub fn pick_up(&self) -> (i32, i32) {
        let spot = self.hover_over_pet();
        self.press(1);
        self.wait_for_row(HELD);
        spot
    }

    /// Lets go of a pet that has reached its place. It rests first, since one that is let go on the move is thrown.
    #[track_caller]
    pub fn put_down(&self, running: Row) {
        self.wait_for_row(running);
        self.assert_keeps_row(running);
        self.release(1);
    }

    /// Returns once the pet has finished the step that it was taking, and has taken one more.
    #[track_caller]
    pub fn wait_for_step(&self, window: u32) {
        self.ping(window);
        self.ping(window);
    }

    /// Waits for a second in which the pet draws no frame, and fails if it draws one in the next.
    #[track_caller]
    pub fn assert_stops_drawing(&self) {
        let window = self.pet_window();
        let counter = FrameCounter::start(self, window);
        let frames_in_a_second = || {
            // The pet reports a broken file a second after it finds it, which shows that it has run for that long.
            self.break_a_session_file();
            self.wait_for_step(window);
            counter.take()
        };
        wait_until("a second with no frame", || frames_in_a_second() == 0);
        assert_eq!(frames_in_a_second(), 0, "frames were drawn after a pause");
    }

    /// Returns the file's name once the pet has warned of it.
    #[track_caller]
    pub fn break_a_session_file(&self) -> String {
        let name = format!("broken-{}.json", self.output().len());
        self.write(format!(".codogotchi/state.d/{name}"), "{");
        self.wait_for_output(&name);
        name
    }

    /// Destroys the graphics device, and returns once the pet is drawn in a new window.
    #[track_caller]
    pub fn lose_device(&self) {
        let before = self.pet_window();
        codogotchi_store::send(&Home::at(self.data()), Request::LoseDevice).unwrap();
        self.wait_for_output("starting the renderer again");
        wait_until("a new window", || self.pet_window() != before);
    }

    /// Fails if the backdrop has lost the keyboard, or will lose it by something already asked for.
    #[track_caller]
    pub fn assert_backdrop_has_focus(&self) {
        self.wait_for_window_manager();
        assert_eq!(self.focus(), self.backdrop);
    }

    /// Whether anything but the backdrop is drawn just below a cell at [`START`], which is the side with more room.
    pub fn has_label(&self) -> bool {
        self.pixel((START.0 + 96, START.1 + 208 + 6)) != BACKDROP
    }

    #[track_caller]
    pub fn wait_for_setting(&self, key: &str, value: impl Into<Value>) {
        let (path, value) = (self.data().join("config.json"), value.into());
        let saved = || serde_json::from_slice::<Value>(&fs::read(&path).ok()?).ok();
        wait_until(&format!("{key} to be {value}"), || saved().is_some_and(|settings| settings[key] == value));
    }

    pub fn write_gate(&self, name: &str, seconds: i64) {
        let gate = json!({"gate": name, "since": in_seconds(0), "expires_at": in_seconds(seconds)});
        self.write(".codogotchi/gate.json", gate.to_string());
    }

    pub fn write_health(&self, half_hearts: u8, revive_until: Option<Timestamp>) {
        let health =
            json!({"half_hearts": half_hearts, "last_activity_at": in_seconds(0), "revive_until": revive_until});
        self.write(".codogotchi/rpg-state.json", health.to_string());
    }

    /// A session as the macOS app's hook writes it.
    pub fn write_session(&self, activity: &str) {
        let session = json!({"activity_state": activity, "updated_at": in_seconds(0)});
        self.write(".codogotchi/state.d/claude_code:one.json", session.to_string());
    }
}

impl Deref for DeskWithPet {
    type Target = Desk;

    fn deref(&self) -> &Desk {
        &self.desk
    }
}

impl DerefMut for DeskWithPet {
    fn deref_mut(&mut self) -> &mut Desk {
        &mut self.desk
    }
}

/// An event of a Claude Code session that works in a project of the same name.
pub fn send_event(desk: &Desk, session: &str, event: &str) {
    let payload = json!({"session_id": session, "cwd": format!("/work/{session}"), "hook_event_name": event, "tool_name": "Edit"});
    assert_eq!(desk.hook(&["--agent", "claude_code"], payload.to_string()).code, Some(0));
}

pub fn in_seconds(seconds: i64) -> Timestamp {
    Timestamp::now() + SignedDuration::from_secs(seconds)
}
