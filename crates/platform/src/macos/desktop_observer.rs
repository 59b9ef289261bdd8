//! Observes AppKit's notifications that the desktop changed.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use block2::RcBlock;
use objc2::rc::Retained;
use objc2::runtime::{NSObjectProtocol, ProtocolObject};
use objc2_app_kit::{
    NSApplicationDidChangeScreenParametersNotification, NSWorkspace, NSWorkspaceActiveSpaceDidChangeNotification,
    NSWorkspaceDidActivateApplicationNotification, NSWorkspaceScreensDidWakeNotification,
};
use objc2_foundation::NSNotificationCenter;

use crate::interface::Waker;

/// Entering full screen is an animation, which ends after it is announced.
const RECHECK_DELAY: Duration = Duration::from_secs(1);

type Observer = Retained<ProtocolObject<dyn NSObjectProtocol>>;

pub struct DesktopObserver {
    was_notified: Arc<AtomicBool>,
    recheck_at: Option<Instant>,
    observers: Vec<(Retained<NSNotificationCenter>, Observer)>,
}

impl DesktopObserver {
    pub fn subscribe(waker: Waker) -> Self {
        let was_notified = Arc::new(AtomicBool::new(false));
        let flag = Arc::clone(&was_notified);
        let block = RcBlock::new(move |_| {
            flag.store(true, Ordering::Release);
            waker();
        });
        let ours = NSNotificationCenter::defaultCenter();
        let workspace = NSWorkspace::sharedWorkspace().notificationCenter();
        // SAFETY: the names are AppKit's constants, and all that the block holds may be used from any thread.
        let observers = unsafe {
            [
                (&ours, NSApplicationDidChangeScreenParametersNotification),
                (&workspace, NSWorkspaceActiveSpaceDidChangeNotification),
                (&workspace, NSWorkspaceDidActivateApplicationNotification),
                (&workspace, NSWorkspaceScreensDidWakeNotification),
            ]
            .map(|(center, name)| {
                (center.clone(), center.addObserverForName_object_queue_usingBlock(Some(name), None, None, &block))
            })
        };
        Self { was_notified, recheck_at: None, observers: observers.into() }
    }

    /// Whether the desktop should be looked at again.
    pub fn take_change(&mut self) -> bool {
        if self.was_notified.swap(false, Ordering::Acquire) {
            self.recheck_at = Some(Instant::now() + RECHECK_DELAY);
            return true;
        }
        self.recheck_at.take_if(|due| *due <= Instant::now()).is_some()
    }

    pub fn recheck_at(&self) -> Option<Instant> {
        self.recheck_at
    }
}

impl Drop for DesktopObserver {
    fn drop(&mut self) {
        for (center, observer) in &self.observers {
            // SAFETY: this is the observer that this centre gave.
            unsafe { center.removeObserver(observer.as_ref()) };
        }
    }
}
