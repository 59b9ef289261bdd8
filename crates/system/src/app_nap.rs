//! Keeps App Nap, by which macOS puts off the timers of an app that shows nothing, from making an alert late.
#![allow(unsafe_code)]

use objc2::rc::Retained;
use objc2::runtime::{NSObjectProtocol, ProtocolObject};
use objc2_foundation::{NSActivityOptions, NSProcessInfo, ns_string};

/// The app does not nap until this is dropped. The machine may still sleep.
pub struct NoNap(Retained<ProtocolObject<dyn NSObjectProtocol>>);

// SAFETY: the token is only handed back to `NSProcessInfo`, which any thread may use.
unsafe impl Send for NoNap {}

impl NoNap {
    pub fn begin() -> Self {
        let options = NSActivityOptions::UserInitiatedAllowingIdleSystemSleep;
        Self(NSProcessInfo::processInfo().beginActivityWithOptions_reason(options, ns_string!("An alert is due")))
    }
}

impl Drop for NoNap {
    fn drop(&mut self) {
        // SAFETY: this is the token that the beginning gave, and it is ended only here.
        unsafe { NSProcessInfo::processInfo().endActivity(&self.0) };
    }
}
