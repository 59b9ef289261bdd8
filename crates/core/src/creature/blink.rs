//! When eyes that are drawn at run time blink.

use std::time::Duration;

/// Uneven, as a real animal's are. Each ends with a blink.
const GAPS_MS: [u64; 4] = [3900, 5200, 380, 4400];
const BLINK_MS: u64 = 120;

pub struct Blink {
    pub closed: bool,
    /// When the eyes next open or close.
    pub until: Duration,
}

impl Blink {
    pub fn at(now: Duration) -> Self {
        let milliseconds = now.as_millis() as u64;
        let mut gap_ends = milliseconds - milliseconds % GAPS_MS.iter().sum::<u64>();
        for gap in GAPS_MS {
            gap_ends += gap;
            if milliseconds < gap_ends {
                break;
            }
        }
        let closed = milliseconds + BLINK_MS >= gap_ends;
        Self { closed, until: Duration::from_millis(if closed { gap_ends } else { gap_ends - BLINK_MS }) }
    }
}
