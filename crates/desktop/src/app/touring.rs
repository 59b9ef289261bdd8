//! The tour of `demo`, and what ends it.

use std::time::Duration;

use codogotchi_core::session::Urgency;
use codogotchi_core::showcase::{Tour, TourStop};
use codogotchi_engine::Sessions;
use jiff::Timestamp;

pub struct Touring {
    step: Duration,
    /// From its first frame.
    tour: Option<Tour>,
    asked_at: Timestamp,
    /// The program was started for this tour, and ends with it.
    pub is_the_whole_run: bool,
}

impl Touring {
    pub fn new(step: Duration, is_the_whole_run: bool) -> Self {
        Self { step, tour: None, asked_at: Timestamp::now(), is_the_whole_run }
    }

    /// `None` once it is over. A pet that has work to show goes back to it when a session waits or fails.
    pub fn stop(&mut self, now: Duration, sessions: &Sessions) -> Option<TourStop> {
        let mut urgent = sessions.iter().take_while(|session| session.view.urgency >= Urgency::Errored);
        let is_called_away = !self.is_the_whole_run && urgent.any(|session| session.view.alert > Some(self.asked_at));
        self.tour.get_or_insert(Tour::new(now, self.step)).at(now).filter(|_| !is_called_away)
    }
}
