//! The pet's size, which the wheel changes.

use std::time::Duration;

use codogotchi_store::Config;

/// In percent, so that no error adds up.
const STEP: f64 = 5.0;
const LARGEST_BY_WHEEL: f64 = 4.0;
/// The setting is saved only once the wheel has stopped: reading an earlier value back would undo later notches.
const SAVE_AFTER: Duration = Duration::from_millis(600);

pub struct WheelScale {
    pub scale: f64,
    notches: f64,
    save_at: Option<Duration>,
}

impl WheelScale {
    pub fn new(scale: f64) -> Self {
        Self { scale, notches: 0.0, save_at: None }
    }

    pub fn scroll(&mut self, now: Duration, notches: f64) {
        self.notches += notches;
        let whole = self.notches.trunc();
        if whole != 0.0 {
            self.notches -= whole;
            let stepped = ((self.scale * 100.0 / STEP).round() + whole) * STEP / 100.0;
            self.scale = stepped.clamp(*Config::SCALES.start(), LARGEST_BY_WHEEL.max(self.scale));
            self.save_at = Some(now + SAVE_AFTER);
        }
    }

    pub fn save_at(&self) -> Option<Duration> {
        self.save_at
    }

    /// The scale, once, when it is time to save it.
    pub fn take_unsaved(&mut self, now: Duration) -> Option<f64> {
        self.save_at.take_if(|save_at| *save_at <= now).map(|_| self.scale)
    }
}
