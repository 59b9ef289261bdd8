//! Notifications on macOS: under the app's own name where it can have one, or else through the script host.

use std::io;
use std::path::PathBuf;
use std::sync::mpsc;

use block2::RcBlock;
use codogotchi_platform::Limit;
use objc2::rc::autoreleasepool;
use objc2::runtime::Bool;
use objc2_foundation::{NSArray, NSBundle, NSError, NSString, NSUUID};
use objc2_user_notifications::{
    UNAuthorizationOptions, UNMutableNotificationContent, UNNotificationRequest, UNUserNotificationCenter,
};

use super::macos_sender::{Permission, is_app};
use super::{Content, OnClick, TIMEOUT, macos_clicks, script_host};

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

/// With the identifier of the app's own notification. One from the script host cannot be clicked or withdrawn.
pub struct Shown(Option<String>);

pub fn send(content: &Content) -> io::Result<()> {
    show(content, Box::new(|| ())).map(drop)
}

pub fn show(content: &Content, on_click: OnClick) -> io::Result<Shown> {
    let by_script_host = || script_host::send(content).map(|()| Shown(None));
    if !runs_as_app() {
        return by_script_host();
    }
    autoreleasepool(|_| {
        let identifier = NSUUID::new().UUIDString().to_string();
        macos_clicks::listen(&identifier, on_click);
        let answer = ask_and_post(&identifier, content);
        let shown = Shown(Some(identifier));
        match answer {
            // With no answer yet, it follows the user's yes unless it is withdrawn first.
            Some(Permission::Granted) | None => Ok(shown),
            Some(Permission::NotOffered) => by_script_host(),
            Some(Permission::Denied) => {
                Err(io::Error::other("allow Codogotchi Pet under Notifications in System Settings"))
            }
        }
    })
}

impl Shown {
    pub fn withdraw(self) {
        let Some(identifier) = &self.0 else { return };
        autoreleasepool(|_| {
            let identifiers = NSArray::from_retained_slice(&[NSString::from_str(identifier)]);
            let center = UNUserNotificationCenter::currentNotificationCenter();
            center.removePendingNotificationRequestsWithIdentifiers(&identifiers);
            center.removeDeliveredNotificationsWithIdentifiers(&identifiers);
        });
    }
}

impl Drop for Shown {
    fn drop(&mut self) {
        if let Some(identifier) = &self.0 {
            macos_clicks::stop_listening(identifier);
        }
    }
}

fn runs_as_app() -> bool {
    autoreleasepool(|_| {
        let bundle = NSBundle::mainBundle();
        is_app(&PathBuf::from(bundle.bundlePath().to_string()), bundle.bundleIdentifier().is_some())
    })
}

/// The user is asked only the first time.
fn ask_and_post(identifier: &str, content: &Content) -> Option<Permission> {
    let (identifier, content) = (identifier.to_owned(), content.clone());
    let (sender, answer) = mpsc::channel();
    let on_answer = RcBlock::new(move |is_granted: Bool, error: *mut NSError| {
        let permission = Permission::of_answer(is_granted.as_bool(), !error.is_null());
        if permission == Permission::Granted && macos_clicks::is_listening(&identifier) {
            post(&identifier, &content);
        }
        let _ = sender.send(permission);
    });
    UNUserNotificationCenter::currentNotificationCenter()
        .requestAuthorizationWithOptions_completionHandler(UNAuthorizationOptions::Alert, &on_answer);
    answer.recv_timeout(TIMEOUT).ok()
}

fn post(identifier: &str, Content { summary, body, .. }: &Content) {
    let content = UNMutableNotificationContent::new();
    content.setTitle(&NSString::from_str(summary));
    content.setBody(&NSString::from_str(body));
    let request =
        UNNotificationRequest::requestWithIdentifier_content_trigger(&NSString::from_str(identifier), &content, None);
    let on_outcome = RcBlock::new(|error: *mut NSError| {
        if !error.is_null() {
            log::warn!("macOS refused a notification; see Notifications in System Settings");
        }
    });
    UNUserNotificationCenter::currentNotificationCenter()
        .addNotificationRequest_withCompletionHandler(&request, Some(&on_outcome));
}
