//! Installs the copy of the hook that agents call. Its path outlives upgrades and `cargo clean`.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::{env, io};

use codogotchi_files::open_private;

use crate::program::{is_program, parse_version, version_of};

/// The small hook beside this program, or else this program, which acts as the hook under that name.
fn sources() -> io::Result<Vec<PathBuf>> {
    let program = env::current_exe()?;
    let program = program.canonicalize().unwrap_or(program);
    let small = program.with_file_name(format!("codogotchi-hook{}", env::consts::EXE_SUFFIX));
    Ok([small, program].into_iter().filter(|path| is_program(path)).collect())
}

/// A copy is given its source's time, so that neither has to be read or run to compare them.
fn is_copy_of(copy: &Path, source: &Path) -> bool {
    let stamp = |path: &Path| path.metadata().and_then(|file| Ok((file.len(), file.modified()?))).ok();
    is_program(copy) && stamp(copy) == stamp(source)
}

/// Puts this version's hook at `target`, unless it or a newer one is there. It replaces nothing until it has run.
pub(super) fn refresh(target: &Path) -> io::Result<()> {
    let sources = sources()?;
    if sources.first().is_some_and(|best| is_copy_of(target, best)) {
        return Ok(());
    }
    let ours = parse_version(env!("CARGO_PKG_VERSION"));
    if version_of(target).ok() > ours {
        return Ok(());
    }
    // The small hook may be left from another version, or be the macOS app's.
    let is_usable = |source: &&PathBuf| Some(*source) == sources.last() || version_of(source).ok() == ours;
    let source = sources.iter().find(is_usable).ok_or_else(|| io::Error::other("this program's file is gone"))?;
    if is_copy_of(target, source) {
        return Ok(());
    }
    let (Some(folder), Some(name)) = (target.parent(), target.file_name()) else {
        return Err(io::ErrorKind::InvalidInput.into());
    };
    // A folder of its own, because the main program knows by its name that it is the hook.
    let staging = folder.join(format!("new.tmp-{}", std::process::id()));
    let staged = staging.join(name);
    let copy = || {
        let mut file = open_private(&staged, File::options().write(true).truncate(true))?;
        #[cfg(unix)]
        file.set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700))?;
        io::copy(&mut File::open(source)?, &mut file)?;
        file.set_modified(source.metadata()?.modified()?)?;
        file.sync_all()?;
        drop(file);
        version_of(&staged)?;
        codogotchi_files::replace_program(&staged, target)
    };
    let outcome = copy();
    let _ = fs::remove_dir_all(&staging);
    outcome
}
