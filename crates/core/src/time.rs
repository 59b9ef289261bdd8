//! Arithmetic on wall-clock times.

use jiff::{SignedDuration, Timestamp};

/// Addition that stops at the ends of time, since the moments come from files.
pub fn later(moment: Timestamp, by: SignedDuration) -> Timestamp {
    moment.checked_add(by).unwrap_or(if by.is_negative() { Timestamp::MIN } else { Timestamp::MAX })
}
