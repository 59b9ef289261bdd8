//! When the card opens and closes.

use std::time::Duration;

/// A pointer that only passes over opens nothing.
const OPENS_AFTER: Duration = Duration::from_millis(450);
/// Long enough to cross the clear pixels between the pet and the card.
const CLOSES_AFTER: Duration = Duration::from_millis(500);

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Hover {
    #[default]
    Closed,
    Opening(Duration),
    Open,
    Closing(Duration),
}

impl Hover {
    /// `opens` is false over something that keeps the card but must not be replaced by it.
    pub fn enter(&mut self, now: Duration, opens: bool) {
        *self = match *self {
            Self::Open | Self::Closing(_) => Self::Open,
            Self::Closed if opens => Self::Opening(now + OPENS_AFTER),
            opening if opens => opening,
            _ => Self::Closed,
        };
    }

    pub fn leave(&mut self, now: Duration) {
        *self = match *self {
            Self::Open => Self::Closing(now + CLOSES_AFTER),
            Self::Opening(_) => Self::Closed,
            other => other,
        };
    }

    /// Puts off a closing that is due, if `should_stay` says so.
    pub fn put_off_closing(&mut self, now: Duration, should_stay: impl FnOnce() -> bool) {
        if matches!(*self, Self::Closing(at) if at <= now) && should_stay() {
            *self = Self::Closing(now + CLOSES_AFTER);
        }
    }

    /// Returns when to call again.
    pub fn advance(&mut self, now: Duration) -> Option<Duration> {
        match *self {
            Self::Opening(at) | Self::Closing(at) if at > now => return Some(at),
            Self::Opening(_) => *self = Self::Open,
            Self::Closing(_) => *self = Self::Closed,
            Self::Open | Self::Closed => {}
        }
        None
    }

    pub fn is_open(self) -> bool {
        matches!(self, Self::Open | Self::Closing(_))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_passing_pointer_opens_nothing_and_a_gap_closes_nothing() {
        let (mut hover, ms) = (Hover::default(), Duration::from_millis);
        hover.enter(ms(0), true);
        hover.leave(ms(300));
        assert_eq!((hover.advance(ms(1000)), hover.is_open()), (None, false));

        hover.enter(ms(1000), true);
        hover.enter(ms(1400), true);
        assert_eq!((hover.advance(ms(1450)), hover.is_open()), (None, true));
        hover.leave(ms(2000));
        hover.enter(ms(2300), false);
        assert_eq!((hover.advance(ms(9000)), hover.is_open()), (None, true));
        hover.leave(ms(9000));
        assert_eq!((hover.advance(ms(9500)), hover.is_open()), (None, false));
    }
}
