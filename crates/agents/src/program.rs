//! Finding a program as a shell would, and asking its version.

use std::ffi::OsStr;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;
use std::{env, thread};

use codogotchi_specs::spec::Version;

const SUFFIXES: &[&str] = if cfg!(windows) { &[".exe", ".cmd", ".bat"] } else { &[""] };

/// The first program of this name in the absolute folders of a `PATH` value.
pub fn find_program(name: &str, search_path: &OsStr) -> Option<PathBuf> {
    env::split_paths(search_path)
        .filter(|folder| folder.is_absolute())
        .flat_map(|folder| SUFFIXES.iter().map(move |suffix| folder.join(format!("{name}{suffix}"))))
        .find(|path| is_program(path))
}

pub(crate) fn is_program(path: &Path) -> bool {
    let Ok(metadata) = path.metadata() else { return false };
    #[cfg(unix)]
    if std::os::unix::fs::PermissionsExt::mode(&metadata.permissions()) & 0o111 == 0 {
        return false;
    }
    metadata.is_file()
}

/// The first `1.2.3` in a text.
pub(crate) fn parse_version(text: &str) -> Option<Version> {
    text.split(|letter: char| !letter.is_ascii_digit() && letter != '.').find_map(Version::parse)
}

/// Runs `program --version`.
pub(crate) fn version_of(program: &Path) -> io::Result<Version> {
    const TIMEOUT: Duration = Duration::from_secs(15);
    let mut command = Command::new(program);
    command.arg("--version").stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null());
    // A file just written stays busy while a child that another thread forked still holds it.
    let mut attempts = 0..50;
    let mut child = loop {
        match command.spawn() {
            Err(error) if error.kind() == io::ErrorKind::ExecutableFileBusy && attempts.next().is_some() => {
                thread::sleep(Duration::from_millis(10));
            }
            started => break started?,
        }
    };
    let (sender, receiver) = mpsc::channel();
    if let Some(output) = child.stdout.take() {
        let lines = BufReader::new(output.take(4096)).lines();
        thread::spawn(move || sender.send(lines.map_while(Result::ok).find_map(|line| parse_version(&line))));
    }
    let version = receiver.recv_timeout(TIMEOUT).ok().flatten();
    let _ = child.kill();
    child.wait()?;
    version.ok_or_else(|| io::Error::other("it does not print its version"))
}
