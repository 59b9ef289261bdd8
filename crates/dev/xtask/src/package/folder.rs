//! A folder that is being filled. What goes into it gets the usual permissions, whatever the umask.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

pub struct Folder(PathBuf);

impl Folder {
    pub fn empty(path: PathBuf) -> Result<Self> {
        if path.exists() {
            fs::remove_dir_all(&path).with_context(|| format!("cannot empty {}", path.display()))?;
        }
        create(&path).map(|()| Self(path))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    pub fn subfolder(&self, name: &str) -> Self {
        Self(self.0.join(name))
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> Result<()> {
        let path = self.0.join(name);
        create(path.parent().unwrap_or(&self.0))?;
        fs::write(&path, contents).with_context(|| format!("cannot write {}", path.display()))?;
        set_mode(&path, 0o644)
    }

    /// Copies a file, or a folder with all that is in it.
    pub fn copy(&self, source: &Path, name: &str) -> Result<()> {
        if !source.is_dir() {
            return self.write(name, read(source)?);
        }
        for entry in fs::read_dir(source)? {
            let entry = entry?;
            self.subfolder(name).copy(&entry.path(), &entry.file_name().to_string_lossy())?;
        }
        Ok(())
    }

    pub fn copy_program(&self, source: &Path, name: &str) -> Result<()> {
        self.copy(source, name)?;
        set_mode(&self.0.join(name), 0o755)
    }
}

pub fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).with_context(|| format!("cannot read {}", path.display()))
}

fn create(folder: &Path) -> Result<()> {
    if let Some(parent) = folder.parent().filter(|_| !folder.is_dir()) {
        create(parent)?;
        fs::create_dir(folder).with_context(|| format!("cannot create {}", folder.display()))?;
        set_mode(folder, 0o755)?;
    }
    Ok(())
}

#[cfg(unix)]
pub fn set_mode(path: &Path, mode: u32) -> Result<()> {
    Ok(fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(mode))?)
}

#[cfg(not(unix))]
pub fn set_mode(_: &Path, _mode: u32) -> Result<()> {
    Ok(())
}
