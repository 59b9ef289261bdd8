//! The tour of `demo`, and what ends it.

use std::time::Duration;

use codogotchi_core::session::Urgency;
use codogotchi_core::showcase::{Tour, TourStop};
use codogotchi_engine::Sessions;
use jiff::Timestamp;

pub struct Demo {
    step: Duration,
    /// From its first frame.
    tour: Option<Tour>,
    /// `None` if the program was started for this tour, and ends with it.
    requested_at: Option<Timestamp>,
}

impl Demo {
    pub fn as_the_whole_run(step: Duration) -> Self {
        Self { step, tour: None, requested_at: None }
    }

    pub fn requested(now: Timestamp) -> Self {
        Self { step: Tour::USUAL_STEP, tour: None, requested_at: Some(now) }
    }

    pub fn is_the_whole_run(&self) -> bool {
        self.requested_at.is_none()
    }

    /// `None` once it is over. A pet that has work to show goes back to it when a session waits or fails.
    pub fn stop_at(&mut self, now: Duration, sessions: &Sessions) -> Option<TourStop> {
        let mut urgent = sessions.iter().take_while(|session| session.view.urgency >= Urgency::Errored);
        if !self.is_the_whole_run() && urgent.any(|session| session.view.alert > self.requested_at) {
            return None;
        }
        self.tour.get_or_insert(Tour::new(now, self.step)).at(now)
    }
}
