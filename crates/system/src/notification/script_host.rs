//! macOS takes notifications only from an app, so outside ours the system's script host sends them.
//!
//! The script is fixed, and reads its texts from its arguments.

use std::io;
use std::process::{Command, Stdio};

use codogotchi_process::Helper;

use super::{Content, TIMEOUT};

const SCRIPT: &str = "on run {heading, message}\ndisplay notification message with title heading\nend run";

pub fn send(content: &Content) -> io::Result<()> {
    let mut command = Command::new("/usr/bin/osascript");
    command.args(["-e", SCRIPT, "--", &content.summary, &content.body]);
    let mut helper = Helper::start(command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()))?;
    let status = helper.wait_for(TIMEOUT).ok_or(io::ErrorKind::TimedOut)?;
    status.success().then_some(()).ok_or_else(|| io::Error::other(format!("osascript failed ({status})")))
}
