//! Notifications on Windows, as toasts.

use std::thread;
use std::time::Duration;

use windows::Data::Xml::Dom::XmlDocument;
use windows::Foundation::TypedEventHandler;
use windows::UI::Notifications::{ToastNotification, ToastNotificationManager, ToastNotifier};
use windows::core::{HSTRING, Result};

use super::{Content, OnClick, escape_markup};

/// Windows takes toasts only from an app that is installed. PowerShell always is, so they go under its name.
const APP: &str = r"{1AC14E77-02E7-4E5D-B744-2EB1AE5198B7}\WindowsPowerShell\v1.0\powershell.exe";
/// A toast is lost if its process ends before Windows has taken it.
const HANDING_OVER: Duration = Duration::from_millis(100);

pub struct Shown {
    notifier: ToastNotifier,
    toast: ToastNotification,
}

pub fn send(content: &Content) -> Result<()> {
    let _shown = show(content, Box::new(|| ()))?;
    thread::sleep(HANDING_OVER);
    Ok(())
}

pub fn show(content: &Content, on_click: OnClick) -> Result<Shown> {
    let [summary, body] = [&content.summary, &content.body].map(|text| escape_markup(text));
    let duration = if content.stays { "long" } else { "short" };
    let document = XmlDocument::new()?;
    // Sound is a step of its own, with its own switch.
    document.LoadXml(&HSTRING::from(format!(
        "<toast duration='{duration}'><visual><binding template='ToastGeneric'>\
         <text>{summary}</text><text>{body}</text></binding></visual><audio silent='true'/></toast>"
    )))?;
    let toast = ToastNotification::CreateToastNotification(&document)?;
    toast.Activated(&TypedEventHandler::new(move |_, _| {
        on_click();
        Ok(())
    }))?;
    let notifier = ToastNotificationManager::CreateToastNotifierWithId(&HSTRING::from(APP))?;
    notifier.Show(&toast)?;
    Ok(Shown { notifier, toast })
}

impl Shown {
    pub fn withdraw(self) {
        let _ = self.notifier.Hide(&self.toast);
    }
}
