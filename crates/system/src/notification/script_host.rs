//! macOS and Windows take notifications only from a registered app, so the system's script host sends ours.
//!
//! The script is fixed, and reads its texts from the environment or its arguments.

use std::io;
use std::process::{Command, Stdio};
use std::time::Instant;

use codogotchi_process::Helper;

use super::TIMEOUT;

#[cfg(target_os = "macos")]
fn command(summary: &str, body: &str) -> Command {
    const SCRIPT: &str = "on run {heading, message}\ndisplay notification message with title heading\nend run";
    let mut command = Command::new("/usr/bin/osascript");
    command.args(["-e", SCRIPT, "--", summary, body]);
    command
}

#[cfg(windows)]
fn command(summary: &str, body: &str) -> Command {
    const SCRIPT: &str = concat!(
        "$ErrorActionPreference = 'Stop'; ",
        "$toasts = [Windows.UI.Notifications.ToastNotificationManager, Windows.UI.Notifications, ",
        "ContentType = WindowsRuntime]; ",
        "$toast = $toasts::GetTemplateContent('ToastText02'); ",
        "$lines = $toast.GetElementsByTagName('text'); ",
        "$lines.Item(0).InnerText = $env:CODOGOTCHI_SUMMARY; ",
        "$lines.Item(1).InnerText = $env:CODOGOTCHI_BODY; ",
        r"$app = '{1AC14E77-02E7-4E5D-B744-2EB1AE5198B7}\WindowsPowerShell\v1.0\powershell.exe'; ",
        "$toasts::CreateToastNotifier($app).Show([Windows.UI.Notifications.ToastNotification]::new($toast))",
    );
    let mut command = Command::new("powershell.exe");
    command.args(["-NoProfile", "-NonInteractive", "-Command", SCRIPT]);
    command.env("CODOGOTCHI_SUMMARY", summary).env("CODOGOTCHI_BODY", body);
    command
}

pub fn send(summary: &str, body: &str) -> io::Result<()> {
    let mut command = command(summary, body);
    let mut helper = Helper::start(command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()))?;
    let status = helper.wait_until(Instant::now() + TIMEOUT).ok_or(io::ErrorKind::TimedOut)?;
    let failure = || io::Error::other(format!("{} failed ({status})", command.get_program().display()));
    status.success().then_some(()).ok_or_else(failure)
}
