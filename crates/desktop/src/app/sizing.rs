//! The pet's size, which the wheel changes.

use std::time::Duration;

use codogotchi_store::{Config, Home, config};

/// Keeps the 4x4 blocks of pixel art on whole pixels.
const STEP: f64 = 0.25;
const LARGEST_BY_WHEEL: f64 = 4.0;
/// The setting is written once the wheel has stopped, or its echo would undo the later notches.
const SETTLES: Duration = Duration::from_millis(600);

pub struct Sizing {
    pub scale: f64,
    notches: f64,
    save_at: Option<Duration>,
}

impl Sizing {
    pub fn new(scale: f64) -> Self {
        Self { scale, notches: 0.0, save_at: None }
    }

    pub fn scroll(&mut self, now: Duration, notches: f64) {
        self.notches += notches;
        let whole = self.notches.trunc();
        if whole != 0.0 {
            self.notches -= whole;
            let stepped = ((self.scale / STEP).round() + whole) * STEP;
            self.scale = stepped.clamp(*Config::SCALES.start(), LARGEST_BY_WHEEL.max(self.scale));
            self.save_at = Some(now + SETTLES);
        }
    }

    /// Returns when to call again.
    pub fn save(&mut self, home: &Home, now: Duration) -> Option<Duration> {
        if self.save_at.take_if(|save_at| *save_at <= now).is_some()
            && let Err(error) = config::set(home, "scale", self.scale.into())
        {
            log::warn!("the pet's size is not remembered: {error}");
        }
        self.save_at
    }
}
