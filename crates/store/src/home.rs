//! Where everything is kept.

use std::env;
use std::path::{Path, PathBuf};

pub(crate) const CONFIG: &str = "config.json";

/// The product's folder. It need not exist.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Home {
    path: PathBuf,
}

#[derive(Debug, thiserror::Error)]
#[error("your home folder is not known; set CODOGOTCHI_HOME to a folder for the pet's files")]
pub struct NoHome;

impl Home {
    /// `$CODOGOTCHI_HOME`, or else `.codogotchi` in the user's home folder.
    pub fn locate() -> Result<Self, NoHome> {
        let chosen = env::var_os("CODOGOTCHI_HOME").filter(|path| !path.is_empty());
        let path = PathBuf::from(chosen.unwrap_or_else(|| "~/.codogotchi".into()));
        // An agent's settings can set the variable with no shell to expand it.
        match path.strip_prefix("~") {
            Ok(rest) => Ok(Self::at(env::home_dir().or_else(dirs::home_dir).ok_or(NoHome)?.join(rest))),
            Err(_) => Ok(Self::at(path)),
        }
    }

    pub fn at(path: impl AsRef<Path>) -> Self {
        let path = path.as_ref();
        Self { path: std::path::absolute(path).as_deref().unwrap_or(path).components().collect() }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn pets(&self) -> PathBuf {
        self.join("pets")
    }

    /// The copy of the hook that agents' settings call.
    pub fn hook_binary(&self) -> PathBuf {
        self.join("bin").join(format!("codogotchi-hook{}", env::consts::EXE_SUFFIX))
    }

    pub fn config_file(&self) -> PathBuf {
        self.join(CONFIG)
    }

    pub(crate) fn join(&self, name: &str) -> PathBuf {
        self.path.join(name)
    }
}
