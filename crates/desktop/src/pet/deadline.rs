//! When a pet must next be drawn, and the wake-up that several pets can share.

use std::time::Duration;

/// A frame that is shorter belongs to quick motion, such as a throw, which would judder if it waited.
const SHORTEST_FRAME_THAT_WAITS: Duration = Duration::from_millis(60);
const LONGEST_WAIT: Duration = Duration::from_millis(70);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Deadline {
    at: Duration,
    /// For another pet's deadline, so that one wake-up serves both.
    may_wait: Duration,
}

impl Deadline {
    pub fn exactly(at: Duration) -> Self {
        Self { at, may_wait: Duration::ZERO }
    }

    /// The end of a frame, which may be a third longer. `previous` is the same pet's deadline from the last pass.
    pub fn of_frame(at: Duration, previous: Option<Self>, now: Duration) -> Self {
        if let Some(unchanged) = previous.filter(|previous| previous.at == at) {
            return unchanged;
        }
        // From when the frame was due, so that a pet that has waited once can wait as long again.
        let began = previous.map_or(now, |previous| previous.at.min(now));
        let length = at.saturating_sub(began);
        if at <= now || length < SHORTEST_FRAME_THAT_WAITS {
            return Self::exactly(at);
        }
        Self { at, may_wait: LONGEST_WAIT.min(length / 3) }
    }

    /// The latest of them for which all the earlier ones can wait.
    pub fn shared_wake_up(deadlines: &[Self]) -> Option<Duration> {
        let latest = deadlines.iter().map(|deadline| deadline.at.saturating_add(deadline.may_wait)).min()?;
        deadlines.iter().map(|deadline| deadline.at).filter(|&at| at <= latest).max()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The first six wake-ups of pets that each have a first deadline and a length of frame, all in milliseconds.
    fn wake_ups<const N: usize>(pets: [(u64, u64); N]) -> [u64; 6] {
        let (mut now, mut deadlines) = (0, [None; N]);
        [(); 6].map(|()| {
            for (deadline, (first, length)) in deadlines.iter_mut().zip(pets) {
                let at = (first..).step_by(length as usize).find(|&at| at > now).unwrap();
                *deadline = Some(Deadline::of_frame(Duration::from_millis(at), *deadline, Duration::from_millis(now)));
            }
            now = Deadline::shared_wake_up(&deadlines.map(Option::unwrap)).unwrap().as_millis() as u64;
            now
        })
    }

    #[test]
    fn a_pet_alone_never_waits() {
        assert_eq!(wake_ups([(180, 180)]), [180, 360, 540, 720, 900, 1080]);
        assert_eq!(Deadline::shared_wake_up(&[]), None);
    }

    #[test]
    fn pets_that_are_out_of_step_share_two_wake_ups_a_frame_at_an_even_pace() {
        let pets = [(180, 180), (225, 180), (270, 180), (315, 180)];
        assert_eq!(wake_ups(pets), [225, 315, 405, 495, 585, 675]);
    }

    #[test]
    fn quick_motion_waits_for_no_other_pet() {
        assert_eq!(wake_ups([(16, 16), (66, 180)]), [16, 32, 48, 64, 80, 96]);
    }

    #[test]
    fn a_long_frame_waits_only_briefly() {
        assert_eq!(wake_ups([(2000, 2000), (2060, 2000), (2100, 2000)]), [2060, 2100, 4060, 4100, 6060, 6100]);
    }
}
