//! AppKit's notifications that the desktop changed.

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

/// Entering full screen is an animation, which ends after the news of it.
const SECOND_LOOK: Duration = Duration::from_secs(1);

type Observer = Retained<ProtocolObject<dyn NSObjectProtocol>>;

pub struct News {
    has_come: Arc<AtomicBool>,
    second_look: Option<Instant>,
    observers: Vec<(Retained<NSNotificationCenter>, Observer)>,
}

impl News {
    pub fn subscribe(waker: Waker) -> Self {
        let has_come = Arc::new(AtomicBool::new(false));
        let flag = Arc::clone(&has_come);
        let block = RcBlock::new(move |_| {
            flag.store(true, Ordering::Release);
            waker();
        });
        let (ours, workspace) =
            (NSNotificationCenter::defaultCenter(), NSWorkspace::sharedWorkspace().notificationCenter());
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
        Self { has_come, second_look: None, observers: observers.into() }
    }

    /// Whether the desktop should be looked at again.
    pub fn take(&mut self) -> bool {
        if self.has_come.swap(false, Ordering::Acquire) {
            self.second_look = Some(Instant::now() + SECOND_LOOK);
            return true;
        }
        self.second_look.take_if(|due| *due <= Instant::now()).is_some()
    }

    pub fn second_look(&self) -> Option<Instant> {
        self.second_look
    }
}

impl Drop for News {
    fn drop(&mut self) {
        for (center, observer) in &self.observers {
            // SAFETY: this is the observer that this centre gave.
            unsafe { center.removeObserver(observer.as_ref()) };
        }
    }
}
