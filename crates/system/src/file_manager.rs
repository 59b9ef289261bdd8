//! Opens a folder in the file manager.

use std::io;
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use codogotchi_files::{FileError, create_private_folder};

const OPENER: &str = if cfg!(windows) {
    "explorer.exe"
} else if cfg!(target_os = "macos") {
    "open"
} else {
    "xdg-open"
};
/// An opener that fails does so at once; one that works may run until its window is closed.
const FAILS_WITHIN: Duration = Duration::from_secs(2);

/// Opens a folder in the file manager, and makes it first if need be. The path must be absolute.
pub fn open_folder(folder: &Path) -> Result<(), FileError> {
    create_private_folder(folder).map_err(|error| FileError::new(folder, error))?;
    let failed = |why: String| FileError::new(folder, io::Error::other(format!("{why}; open the folder yourself")));
    let mut command = Command::new(OPENER);
    command.arg(folder).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    crate::second_gpu::restore_environment(&mut command);
    let mut opener = command.spawn().map_err(|error| failed(format!("{OPENER} did not start: {error}")))?;
    let (sender, ending) = mpsc::channel();
    thread::spawn(move || sender.send(opener.wait()));
    match ending.recv_timeout(FAILS_WITHIN) {
        // Explorer exits with 1 whatever happened.
        Ok(Ok(status)) if !status.success() && !cfg!(windows) => Err(failed(format!("{OPENER} found no file manager"))),
        _ => Ok(()),
    }
}
