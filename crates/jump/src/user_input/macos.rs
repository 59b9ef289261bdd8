//! The user's idle time on macOS. Asking for it needs no permission.
#![allow(unsafe_code)]

use std::time::Duration;

use super::UserInput;

/// `kCGEventSourceStateCombinedSessionState`, which counts Screen Sharing too.
const WHOLE_SESSION: i32 = 0;
/// `kCGAnyInputEventType`
const ANY_INPUT: u32 = u32::MAX;

// SAFETY: this is the declaration in `CGEventSource.h`, and the function takes no pointers.
#[link(name = "CoreGraphics", kind = "framework")]
unsafe extern "C" {
    safe fn CGEventSourceSecondsSinceLastEventType(state: i32, event_type: u32) -> f64;
}

pub fn connect() -> Option<Box<dyn UserInput>> {
    Some(Box::new(MacOs))
}

struct MacOs;

impl UserInput for MacOs {
    fn idle_time(&self) -> Option<Duration> {
        Duration::try_from_secs_f64(CGEventSourceSecondsSinceLastEventType(WHOLE_SESSION, ANY_INPUT)).ok()
    }
}
