//! Hears of clicks on the app's notifications on macOS.
#![allow(unsafe_code)]

use std::collections::BTreeMap;
use std::mem;
use std::sync::{Mutex, MutexGuard, Once, PoisonError};

use block2::DynBlock;
use objc2::rc::Retained;
use objc2::runtime::{NSObject, NSObjectProtocol, ProtocolObject};
use objc2::{AnyThread, define_class, msg_send};
use objc2_user_notifications::{
    UNNotification, UNNotificationPresentationOptions, UNNotificationResponse, UNUserNotificationCenter,
    UNUserNotificationCenterDelegate,
};

use super::OnClick;

/// By the identifier of each notification that has not been withdrawn.
static HANDLERS: Mutex<BTreeMap<String, OnClick>> = Mutex::new(BTreeMap::new());

define_class!(
    // SAFETY: `NSObject` asks nothing of a subclass, and this one has no `Drop`.
    #[unsafe(super(NSObject))]
    #[name = "CodogotchiNotificationDelegate"]
    struct Delegate;

    // SAFETY: `NSObject` has all of this protocol's methods.
    unsafe impl NSObjectProtocol for Delegate {}

    // SAFETY: every method of the protocol is optional, and these have the declared signatures.
    unsafe impl UNUserNotificationCenterDelegate for Delegate {
        // Ours have no buttons and do not ask to hear of being closed, so a response is a click.
        #[unsafe(method(userNotificationCenter:didReceiveNotificationResponse:withCompletionHandler:))]
        fn did_receive(
            &self,
            _: &UNUserNotificationCenter,
            response: &UNNotificationResponse,
            done: &DynBlock<dyn Fn()>,
        ) {
            if let Some(on_click) = handlers().get(&response.notification().request().identifier().to_string()) {
                on_click();
            }
            done.call(());
        }

        // Without this, none shows while the app is the active one, as it is after such a click.
        #[unsafe(method(userNotificationCenter:willPresentNotification:withCompletionHandler:))]
        fn will_present(
            &self,
            _: &UNUserNotificationCenter,
            _: &UNNotification,
            present: &DynBlock<dyn Fn(UNNotificationPresentationOptions)>,
        ) {
            present.call((UNNotificationPresentationOptions::Banner | UNNotificationPresentationOptions::List,));
        }
    }
);

/// Only for a program that runs as an app.
pub fn listen(identifier: &str, on_click: OnClick) {
    static INSTALL: Once = Once::new();
    INSTALL.call_once(|| {
        // SAFETY: this is `NSObject`'s own initialiser.
        let delegate: Retained<Delegate> = unsafe { msg_send![super(Delegate::alloc().set_ivars(())), init] };
        UNUserNotificationCenter::currentNotificationCenter().setDelegate(Some(ProtocolObject::from_ref(&*delegate)));
        // The centre does not keep its delegate alive.
        mem::forget(delegate);
    });
    handlers().insert(identifier.to_owned(), on_click);
}

pub fn is_listening(identifier: &str) -> bool {
    handlers().contains_key(identifier)
}

pub fn stop_listening(identifier: &str) {
    handlers().remove(identifier);
}

fn handlers() -> MutexGuard<'static, BTreeMap<String, OnClick>> {
    HANDLERS.lock().unwrap_or_else(PoisonError::into_inner)
}
