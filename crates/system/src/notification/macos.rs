//! Notifications on macOS: under the app's own name where it can have one, or else through the script host.

use std::io;
use std::path::PathBuf;
use std::sync::mpsc;

use block2::RcBlock;
use codogotchi_platform::Limit;
use objc2::rc::autoreleasepool;
use objc2::runtime::Bool;
use objc2_foundation::{NSBundle, NSError, NSString, NSUUID};
use objc2_user_notifications::{
    UNAuthorizationOptions, UNMutableNotificationContent, UNNotificationRequest, UNUserNotificationCenter,
};

use super::macos_sender::{Permission, is_app};
use super::{TIMEOUT, script_host};

/// `osascript` succeeds whether or not its notification shows, so only the user can tell.
pub fn limit() -> Limit {
    let what = if runs_as_app() {
        "If macOS will not let this app notify, notifications come from Script Editor, which may be switched off."
    } else {
        "Notifications come from Script Editor, and macOS drops them without a word until that may notify."
    };
    let remedy = "Run `display notification \"x\"` in Script Editor once, and allow it to notify.";
    Limit { what, remedy }
}

pub fn send(summary: &str, body: &str) -> io::Result<()> {
    if !runs_as_app() {
        return script_host::send(summary, body);
    }
    match autoreleasepool(|_| ask_and_post(summary, body)) {
        Some(Permission::Granted) => Ok(()),
        Some(Permission::NotOffered) => script_host::send(summary, body),
        Some(Permission::Denied) => {
            Err(io::Error::other("allow Codogotchi Pet under Notifications in System Settings"))
        }
        None => Err(io::Error::other("macOS still waits for your permission")),
    }
}

fn runs_as_app() -> bool {
    autoreleasepool(|_| {
        let bundle = NSBundle::mainBundle();
        is_app(&PathBuf::from(bundle.bundlePath().to_string()), bundle.bundleIdentifier().is_some())
    })
}

/// The user is asked only the first time. However late a yes comes, the notification follows it.
fn ask_and_post(summary: &str, body: &str) -> Option<Permission> {
    let (summary, body) = (summary.to_owned(), body.to_owned());
    let (sender, answer) = mpsc::channel();
    let on_answer = RcBlock::new(move |is_granted: Bool, error: *mut NSError| {
        let permission = Permission::of_answer(is_granted.as_bool(), !error.is_null());
        if permission == Permission::Granted {
            post(&summary, &body);
        }
        let _ = sender.send(permission);
    });
    UNUserNotificationCenter::currentNotificationCenter()
        .requestAuthorizationWithOptions_completionHandler(UNAuthorizationOptions::Alert, &on_answer);
    answer.recv_timeout(TIMEOUT).ok()
}

fn post(summary: &str, body: &str) {
    let content = UNMutableNotificationContent::new();
    content.setTitle(&NSString::from_str(summary));
    content.setBody(&NSString::from_str(body));
    let request =
        UNNotificationRequest::requestWithIdentifier_content_trigger(&NSUUID::new().UUIDString(), &content, None);
    let on_outcome = RcBlock::new(|error: *mut NSError| {
        if !error.is_null() {
            log::warn!("macOS refused a notification; see Notifications in System Settings");
        }
    });
    UNUserNotificationCenter::currentNotificationCenter()
        .addNotificationRequest_withCompletionHandler(&request, Some(&on_outcome));
}
