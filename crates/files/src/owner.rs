//! Who owns what we write. Under `sudo -E` or in a Dockerfile, root writes into a user's folders.

#[cfg(unix)]
pub use unix::{Owner, copy};
#[cfg(not(unix))]
pub use without_owners::{Owner, copy};

#[cfg(unix)]
mod unix {
    use std::fs::{File, Metadata};
    use std::io;
    use std::os::unix::fs::{MetadataExt, fchown, lchown};
    use std::path::Path;

    pub struct Owner {
        user: u32,
        group: u32,
    }

    impl Owner {
        /// Who is to have a new entry at this path: if we are root, the user whose folder it is in.
        pub fn for_new(path: &Path) -> Option<Self> {
            if !rustix::process::geteuid().is_root() {
                return None;
            }
            let folder = path.parent()?.metadata().ok()?;
            (folder.uid() != 0).then(|| Self { user: folder.uid(), group: folder.gid() })
        }

        /// Some file systems have no owners to change, so a failure is passed over.
        pub fn give_file(&self, file: &File) {
            let _ = fchown(file, Some(self.user), Some(self.group));
        }

        pub fn give_folder(&self, folder: &Path) {
            let _ = lchown(folder, Some(self.user), Some(self.group));
        }
    }

    /// Gives a new file the user and group of the one that it replaces.
    pub fn copy(old: &Metadata, new: &File) -> io::Result<()> {
        let current = new.metadata()?;
        if (current.uid(), current.gid()) == (old.uid(), old.gid()) {
            return Ok(());
        }
        fchown(new, Some(old.uid()), Some(old.gid()))
    }
}

/// On Windows a new file inherits its folder's rights.
#[cfg(not(unix))]
mod without_owners {
    use std::fs::{File, Metadata};
    use std::io;
    use std::path::Path;

    pub struct Owner;

    impl Owner {
        pub fn for_new(_path: &Path) -> Option<Self> {
            None
        }

        pub fn give_file(&self, _file: &File) {}

        pub fn give_folder(&self, _folder: &Path) {}
    }

    pub fn copy(_old: &Metadata, _new: &File) -> io::Result<()> {
        Ok(())
    }
}
