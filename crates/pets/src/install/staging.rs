//! Puts a pet in place so that a kill at any moment leaves the old one or the new one, whole.
//!
//! A pet is written to `.staging-*/new/NAME`, beside its place. Where the OS can swap two folders, that is the one
//! step that shows. Elsewhere `new` becomes `ready` before the old pet moves out, and [`recover`] finishes the job.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use codogotchi_files::{create_private_folder, rename};
use tempfile::TempDir;

use crate::error::PetError;
use crate::package::file_name;

const PREFIX: &str = ".staging-";
const BACKUPS: &str = ".backups";
/// In bytes. With the time after it, it is still a name that any file system takes.
const LONGEST_BACKUP_NAME: usize = 200;
/// Held for as long as the process that owns a staging folder lives.
const LOCK: &str = "lock";
const NEW: &str = "new";
const READY: &str = "ready";

pub struct Staging {
    // Before `root`: Windows removes no folder while a file in it is open.
    _lock: File,
    root: TempDir,
    pets: PathBuf,
    name: String,
}

impl Staging {
    pub fn new(pets: &Path, name: &str) -> Result<Self, PetError> {
        let create = || -> io::Result<_> {
            create_private_folder(pets)?;
            let root = TempDir::with_prefix_in(PREFIX, pets)?;
            // Locked before it has its name, or `recover` could take the folder for abandoned.
            let unnamed = root.path().join("unlocked");
            let lock = File::create(&unnamed)?;
            if lock.lock().is_ok() {
                rename(unnamed, root.path().join(LOCK))?;
            }
            Ok(Self { _lock: lock, root, pets: pets.to_owned(), name: name.to_owned() })
        };
        create().map_err(|error| PetError::writing(pets, error))
    }

    pub fn folder(&self) -> PathBuf {
        self.root.path().join(NEW).join(&self.name)
    }

    pub fn write(&self, name: &str, bytes: &[u8]) -> Result<(), PetError> {
        let path = self.folder().join(name);
        let write = || {
            fs::create_dir_all(path.parent().unwrap_or(&path))?;
            let mut file = File::create_new(&path)?;
            file.write_all(bytes)?;
            file.sync_all()
        };
        write().map_err(|error| PetError::writing(&self.pets.join(&self.name).join(name), error))
    }

    /// Returns the backup of the pet that was there.
    pub fn commit(self) -> Result<Option<PathBuf>, PetError> {
        self.commit_with(swap).map_err(|error| PetError::writing(&self.pets.join(&self.name), error))
    }

    fn commit_with(&self, swap: fn(&Path, &Path) -> io::Result<()>) -> io::Result<Option<PathBuf>> {
        let target = self.pets.join(&self.name);
        if target.symlink_metadata().is_err() {
            match rename(self.folder(), &target) {
                // Another install came first, and is replaced like any other.
                Err(_) if target.exists() => {}
                moved => return moved.map(|()| None),
            }
        }
        // The swap is with the backup's place, so the old pet is never anywhere that `recover` deletes.
        let backup = move_to_backups(&self.pets, &self.folder())?;
        if swap(&backup, &target).is_ok() {
            return Ok(Some(backup));
        }
        let ready = self.root.path().join(READY).join(&self.name);
        rename(&backup, self.folder())?;
        rename(self.root.path().join(NEW), self.root.path().join(READY))?;
        let backup = move_to_backups(&self.pets, &target)?;
        if let Err(error) = rename(ready, &target) {
            let _ = rename(&backup, &target);
            return Err(error);
        }
        Ok(Some(backup))
    }
}

#[cfg(any(target_os = "linux", target_os = "macos"))]
fn swap(one: &Path, other: &Path) -> io::Result<()> {
    use rustix::fs::{CWD, RenameFlags, renameat_with};
    Ok(renameat_with(CWD, one, CWD, other, RenameFlags::EXCHANGE)?)
}

#[cfg(not(any(target_os = "linux", target_os = "macos")))]
fn swap(_: &Path, _: &Path) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

/// Returns where the folder or the file now is.
pub fn back_up(pets: &Path, path: &Path) -> Result<PathBuf, PetError> {
    let moved = if path.is_dir() { move_to_backups(pets, path) } else { move_file_to_backups(pets, path) };
    moved.map_err(|error| PetError::writing(path, error))
}

fn move_to_backups(pets: &Path, folder: &Path) -> io::Result<PathBuf> {
    create_backup(pets, &file_name(folder), |backup| rename(folder, backup))
}

/// Into a new folder: it keeps the name that may give its id, and a rename there can overwrite nothing.
fn move_file_to_backups(pets: &Path, file: &Path) -> io::Result<PathBuf> {
    let stem = file.file_stem().unwrap_or_default().to_string_lossy();
    let folder = create_backup(pets, &stem, |backup| fs::create_dir(backup))?;
    let backup = folder.join(file.file_name().unwrap_or_default());
    rename(file, &backup).inspect_err(|_| _ = fs::remove_dir(&folder))?;
    Ok(backup)
}

fn create_backup(pets: &Path, name: &str, create: impl Fn(&Path) -> io::Result<()>) -> io::Result<PathBuf> {
    let backups = pets.join(BACKUPS);
    create_private_folder(&backups)?;
    let name = &name[..name.floor_char_boundary(LONGEST_BACKUP_NAME)];
    let stem = format!("{name}-{}", jiff::Timestamp::now().strftime("%Y%m%dT%H%M%SZ"));
    loop {
        let backup = free_name(&backups, &stem);
        match create(&backup) {
            Err(_) if backup.exists() => {}
            created => return created.map(|()| backup),
        }
    }
}

/// `stem`, `stem-2` and so on.
pub fn free_name(parent: &Path, stem: &str) -> PathBuf {
    let (mut path, mut number) = (parent.join(stem), 1);
    while path.symlink_metadata().is_ok() {
        number += 1;
        path = parent.join(format!("{stem}-{number}"));
    }
    path
}

/// Finishes or clears away installs whose process was killed.
pub fn recover(pets: &Path) {
    let entries = |folder: &Path| fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    for staging in entries(pets).filter(|path| file_name(path).starts_with(PREFIX) && is_abandoned(path)) {
        let is_settled = |ready: PathBuf| {
            let target = pets.join(file_name(&ready));
            target.symlink_metadata().is_ok() || rename(ready, target).is_ok()
        };
        if entries(&staging.join(READY)).all(is_settled) {
            let _ = fs::remove_dir_all(staging);
        }
    }
}

fn is_abandoned(staging: &Path) -> bool {
    const LONGEST_INSTALL: Duration = Duration::from_secs(3600);
    match File::open(staging.join(LOCK)) {
        Ok(lock) => lock.try_lock().is_ok(),
        Err(_) => {
            let modified = staging.metadata().and_then(|metadata| metadata.modified());
            modified.is_ok_and(|time| time.elapsed().is_ok_and(|age| age > LONGEST_INSTALL))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn write(path: PathBuf, text: &str) {
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    #[test]
    fn without_a_swap_the_old_pet_still_becomes_the_backup() {
        let pets = TempDir::new().unwrap();
        write(pets.path().join("cat/pet.json"), "old");
        let staging = Staging::new(pets.path(), "cat").unwrap();
        staging.write("pet.json", b"new").unwrap();
        recover(pets.path());
        let backup = staging.commit_with(|_, _| Err(io::ErrorKind::Unsupported.into())).unwrap().unwrap();
        assert_eq!(fs::read_to_string(pets.path().join("cat/pet.json")).unwrap(), "new");
        assert_eq!(fs::read_to_string(backup.join("pet.json")).unwrap(), "old");
        assert_eq!(fs::read_dir(pets.path().join(BACKUPS)).unwrap().count(), 1);
    }

    #[test]
    fn recovery_leaves_one_whole_pet_after_a_kill_at_each_step() {
        for (stage, old_is_there, left) in
            [(NEW, true, Some("old")), (READY, true, Some("old")), (READY, false, Some("new")), (NEW, false, None)]
        {
            let pets = TempDir::new().unwrap();
            write(pets.path().join(".staging-x").join(LOCK), "");
            write(pets.path().join(".staging-x").join(stage).join("cat/pet.json"), "new");
            if old_is_there {
                write(pets.path().join("cat/pet.json"), "old");
            }
            recover(pets.path());
            assert_eq!(fs::read_to_string(pets.path().join("cat/pet.json")).ok().as_deref(), left);
            assert!(!pets.path().join(".staging-x").exists());
        }
    }
}
