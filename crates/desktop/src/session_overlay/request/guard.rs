//! Keeps buttons dead for a moment after they appear, move or change, so that a click meant for something else
//! answers nothing.

use std::time::Duration;

pub const DEAD_FOR: Duration = Duration::from_millis(700);

/// `Face` is all that the user goes by when aiming at a button.
pub struct Guard<Face> {
    face: Option<Face>,
    /// `None` once they are live.
    dead_until: Option<Duration>,
}

impl<Face> Default for Guard<Face> {
    fn default() -> Self {
        Self { face: None, dead_until: None }
    }
}

impl<Face: PartialEq> Guard<Face> {
    /// As they were last drawn. Time alone does not change this, so a frozen window never has live buttons it has
    /// not shown.
    pub fn is_live(&self) -> bool {
        self.face.is_some() && self.dead_until.is_none()
    }

    pub fn live_at(&self) -> Option<Duration> {
        self.dead_until
    }

    /// Call it at each drawing.
    pub fn drawn(&mut self, face: Face, now: Duration) {
        self.dead_until.take_if(|until| *until <= now);
        if self.face.as_ref() != Some(&face) {
            (self.face, self.dead_until) = (Some(face), Some(now + DEAD_FOR));
        }
    }

    /// Starts the time again, unless they are live.
    pub fn keep_dead(&mut self, now: Duration) {
        self.dead_until = self.dead_until.map(|_| now + DEAD_FOR);
    }
}
