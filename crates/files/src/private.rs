//! Creates files and folders that only the user can read. What root creates in a user's folder is that user's.

use std::fs::{DirBuilder, File, OpenOptions};
use std::io::{self, ErrorKind};
use std::path::Path;

use crate::owner::Owner;

/// Creates a folder and its parents, readable by the user alone.
pub fn create_private_folder(path: &Path) -> io::Result<()> {
    #[cfg_attr(not(unix), expect(unused_mut, reason = "only Unix has a mode to set"))]
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    let is_missing = |folder: &&Path| !folder.as_os_str().is_empty() && !folder.is_dir();
    let missing: Vec<_> = path.ancestors().take_while(is_missing).collect();
    for folder in missing.into_iter().rev() {
        match builder.create(folder) {
            Ok(()) => {
                if let Some(owner) = Owner::for_new(folder) {
                    owner.give_folder(folder);
                }
            }
            // Another process was first.
            Err(_) if folder.is_dir() => {}
            Err(error) => return Err(error),
        }
    }
    Ok(())
}

/// Opens a file with these options. If it or its folder is missing, that is created for this user alone.
pub fn open_private(path: &Path, options: &mut OpenOptions) -> io::Result<File> {
    options.create(true);
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(options, 0o600);
    match (open_or_create(path, options), path.parent()) {
        (Err(error), Some(folder)) if error.kind() == ErrorKind::NotFound => {
            create_private_folder(folder)?;
            open_or_create(path, options)
        }
        (opened, _) => opened,
    }
}

fn open_or_create(path: &Path, options: &OpenOptions) -> io::Result<File> {
    let Some(owner) = Owner::for_new(path) else { return options.open(path) };
    // Only a file that is surely new is given away: one that is there may be a link to a file of root's.
    match options.clone().create_new(true).open(path) {
        Err(error) if error.kind() == ErrorKind::AlreadyExists => options.open(path),
        created => created.inspect(|file| owner.give_file(file)),
    }
}
