//! Shows a hidden pet when its app is opened again. Finder then starts no second process, but tells the first.
#![allow(unsafe_code)]

use codogotchi_engine::Action;
use codogotchi_store::Request;
use objc2::rc::Retained;
use objc2::runtime::{NSObject, NSObjectProtocol, ProtocolObject};
use objc2::{DefinedClass, MainThreadMarker, MainThreadOnly, define_class, msg_send};
use objc2_app_kit::{NSApplication, NSApplicationDelegate};

use crate::{EventSender, SystemEvent};

define_class!(
    // SAFETY: `NSObject` asks nothing of a subclass, and this one has no `Drop`.
    #[unsafe(super(NSObject))]
    #[thread_kind = MainThreadOnly]
    #[name = "CodogotchiReopenDelegate"]
    #[ivars = EventSender]
    pub struct ReopenDelegate;

    // SAFETY: `NSObject` has all of this protocol's methods.
    unsafe impl NSObjectProtocol for ReopenDelegate {}

    // SAFETY: every method of the protocol is optional, and this one has the declared signature.
    unsafe impl NSApplicationDelegate for ReopenDelegate {
        #[unsafe(method(applicationShouldHandleReopen:hasVisibleWindows:))]
        fn should_handle_reopen(&self, _: &NSApplication, _has_visible_windows: bool) -> bool {
            self.ivars().send(SystemEvent::Chosen(Action::Window(Request::Show)));
            false
        }
    }
);

impl ReopenDelegate {
    /// winit leaves the app's delegate to us. The app does not keep it alive, so the caller must.
    pub fn install(events: &EventSender) -> Option<Retained<Self>> {
        let main_thread = MainThreadMarker::new()?;
        let allocated = Self::alloc(main_thread).set_ivars(events.clone());
        // SAFETY: this is `NSObject`'s own initialiser.
        let delegate: Retained<Self> = unsafe { msg_send![super(allocated), init] };
        NSApplication::sharedApplication(main_thread).setDelegate(Some(ProtocolObject::from_ref(&*delegate)));
        Some(delegate)
    }
}
