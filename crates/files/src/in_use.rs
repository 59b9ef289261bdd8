//! Renames and removes files that another program may have open.
//!
//! On Windows that fails, and virus scanners and indexers open every new file for a moment. Elsewhere these are the
//! plain calls.

use std::path::Path;
use std::time::Duration;
use std::{fs, io, process, thread};

/// Together they stay below the half second after which the holder of a lock counts as stalled.
const PAUSES_MS: [u64; 10] = [1, 2, 4, 8, 16, 32, 64, 100, 100, 100];
/// Access denied, and the sharing and lock violations.
const IN_USE_ON_WINDOWS: [i32; 3] = [5, 32, 33];
const IN_USE: &[i32] = if cfg!(windows) { &IN_USE_ON_WINDOWS } else { &[] };
/// Follows the name of a program that was replaced while it ran.
const REPLACED_MARK: &str = ".tmp-replaced-";

/// As [`fs::rename`], but it waits a moment for a file that is in use.
pub fn rename(from: impl AsRef<Path>, to: impl AsRef<Path>) -> io::Result<()> {
    when_free(|| fs::rename(&from, &to))
}

/// As [`fs::remove_file`], but it waits a moment for a file that is in use.
pub fn remove_file(path: impl AsRef<Path>) -> io::Result<()> {
    when_free(|| fs::remove_file(&path))
}

/// Renames a program over one that may be running. Windows lets that one be moved aside, but not replaced.
pub fn replace_program(new: &Path, target: &Path) -> io::Result<()> {
    replace_with(IN_USE, |from, to| rename(from, to), new, target)
}

pub(crate) fn when_free<T>(attempt: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    retry(IN_USE, thread::sleep, attempt)
}

fn retry<T>(
    codes: &[i32],
    mut pause: impl FnMut(Duration),
    mut attempt: impl FnMut() -> io::Result<T>,
) -> io::Result<T> {
    for milliseconds in PAUSES_MS {
        match attempt() {
            Err(error) if is_one_of(codes, &error) => pause(Duration::from_millis(milliseconds)),
            outcome => return outcome,
        }
    }
    attempt()
}

fn is_one_of(codes: &[i32], error: &io::Error) -> bool {
    error.raw_os_error().is_some_and(|code| codes.contains(&code))
}

fn replace_with(
    codes: &[i32],
    rename: impl Fn(&Path, &Path) -> io::Result<()>,
    new: &Path,
    target: &Path,
) -> io::Result<()> {
    remove_replaced_copies(target);
    match rename(new, target) {
        Err(error) if is_one_of(codes, &error) && target.is_file() => {}
        outcome => return outcome,
    }
    let mut aside = target.as_os_str().to_owned();
    aside.push(format!("{REPLACED_MARK}{}", process::id()));
    rename(target, aside.as_ref())?;
    rename(new, target).inspect_err(|_| drop(rename(aside.as_ref(), target)))
}

/// One that still runs stays until the next time.
fn remove_replaced_copies(program: &Path) {
    let (Some(folder), Some(name)) = (program.parent(), program.file_name()) else { return };
    let prefix = format!("{}{REPLACED_MARK}", name.display());
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry.file_name().to_string_lossy().starts_with(&prefix) {
            let _ = fs::remove_file(entry.path());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The outcome, and how long it paused, when the first attempts fail with these codes.
    fn after_errors(codes: &[i32], errors: impl IntoIterator<Item = i32>) -> (Option<i32>, u128) {
        let (mut errors, mut paused) = (errors.into_iter(), Duration::ZERO);
        let attempt = || errors.next().map_or(Ok(()), |code| Err(io::Error::from_raw_os_error(code)));
        let outcome = retry(codes, |pause| paused += pause, attempt);
        (outcome.err().and_then(|error| error.raw_os_error()), paused.as_millis())
    }

    #[test]
    fn only_a_file_in_use_is_waited_for_and_not_for_long() {
        assert_eq!(after_errors(&IN_USE_ON_WINDOWS, []), (None, 0));
        assert_eq!(after_errors(&IN_USE_ON_WINDOWS, [5, 32, 33]), (None, 7));
        assert_eq!(after_errors(&IN_USE_ON_WINDOWS, [32, 2]), (Some(2), 1));
        assert_eq!(after_errors(&IN_USE_ON_WINDOWS, std::iter::repeat(5)), (Some(5), 427));
        assert_eq!(after_errors(&[], [5]), (Some(5), 0));
    }

    /// As Windows does when the target runs.
    fn rename_unless_replacing(from: &Path, to: &Path) -> io::Result<()> {
        if to.exists() { Err(io::Error::from_raw_os_error(5)) } else { fs::rename(from, to) }
    }

    fn contents(folder: &Path) -> Vec<String> {
        let mut paths: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
        paths.sort();
        paths.iter().map(|path| fs::read_to_string(path).unwrap()).collect()
    }

    #[test]
    fn a_running_program_moves_aside_and_is_cleared_away_the_next_time() {
        let folder = tempfile::tempdir().unwrap();
        let [new, target] = ["new", "hook.exe"].map(|name| folder.path().join(name));
        fs::write(&target, "1").unwrap();
        fs::write(&new, "2").unwrap();
        replace_with(&IN_USE_ON_WINDOWS, rename_unless_replacing, &new, &target).unwrap();
        assert_eq!(contents(folder.path()), ["2", "1"]);

        fs::write(&new, "3").unwrap();
        replace_program(&new, &target).unwrap();
        assert_eq!(contents(folder.path()), ["3"]);
    }

    #[test]
    fn the_old_program_comes_back_if_the_new_one_cannot_take_its_place() {
        let folder = tempfile::tempdir().unwrap();
        let target = folder.path().join("hook.exe");
        fs::write(&target, "1").unwrap();
        let missing = folder.path().join("missing");
        assert!(replace_with(&IN_USE_ON_WINDOWS, rename_unless_replacing, &missing, &target).is_err());
        assert_eq!(fs::read_to_string(&target).unwrap(), "1");
        assert_eq!(contents(folder.path()).len(), 1);
    }

    #[cfg(windows)]
    #[test]
    fn a_target_that_is_held_open_is_replaced_once_it_is_let_go() {
        use std::os::windows::fs::OpenOptionsExt;

        let folder = tempfile::tempdir().unwrap();
        let [new, target] = ["new", "target"].map(|name| folder.path().join(name));
        fs::write(&target, "1").unwrap();
        fs::write(&new, "2").unwrap();
        let mut held = Some(fs::File::options().read(true).share_mode(0).open(&target).unwrap());
        retry(IN_USE, |_| held = None, || fs::rename(&new, &target)).unwrap();
        assert!(held.is_none(), "the first attempt must have failed");
        assert_eq!(contents(folder.path()), ["2"]);
    }
}
