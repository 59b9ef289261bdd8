//! The home folder's location, and the names of the files in it.

use std::path::{Path, PathBuf};
use std::{env, fs};

pub(crate) const ACKNOWLEDGEMENTS: &str = "acknowledged.json";
pub(crate) const ALERT_RECORD: &str = "notified.json";
pub(crate) const CONFIG: &str = "config.json";
pub(crate) const DISMISSALS: &str = "dismissed.json";
pub(crate) const GALLERIES: &str = "galleries";
pub(crate) const GATE: &str = "gate.json";
pub(crate) const HEALTH: &str = "rpg-state.json";
pub(crate) const JOURNAL: &str = "history.jsonl";
pub(crate) const LIMITS: &str = "limits.json";
pub(crate) const LINKS: &str = "links.json";
pub(crate) const MIRRORS: &str = "links";
/// Our mod for Claude Code writes it.
pub(crate) const MOD_REPORT: &str = "claude-usage.json";
pub(crate) const OLDER_JOURNAL: &str = "history.jsonl.1";
/// The macOS app's older file, which holds one session and health.
pub(crate) const OLD_STATE: &str = "state.json";
pub(crate) const PLACES: &str = "place.json";
pub(crate) const REQUESTS: &str = "requests";
pub(crate) const SESSIONS: &str = "state.d";
pub(crate) const SETTINGS_REQUEST: &str = "settings-page.json";
pub(crate) const TOKENS: &str = "tokens.json";
pub(crate) const WELCOME: &str = "welcome.json";
pub(crate) const WINDOW: &str = "window.json";
pub(crate) const WINDOW_LOCK: &str = "window.lock";

/// The product's folder. It need not exist.
#[derive(Debug, Clone, Eq)]
pub struct Home {
    path: PathBuf,
    is_users: bool,
}

impl PartialEq for Home {
    fn eq(&self, other: &Self) -> bool {
        self.path == other.path
    }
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
        let home = match path.strip_prefix("~") {
            Ok(rest) => Self::at(env::home_dir().or_else(dirs::home_dir).ok_or(NoHome)?.join(rest)),
            Err(_) => Self::at(path),
        };
        Ok(Self { is_users: true, ..home })
    }

    pub fn at(path: impl AsRef<Path>) -> Self {
        let path = path.as_ref();
        Self { path: std::path::absolute(path).as_deref().unwrap_or(path).components().collect(), is_users: false }
    }

    /// Whether it came from [`Self::locate`]. Only then do the agents' folders of this user go with it.
    pub const fn is_users(&self) -> bool {
        self.is_users
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn pets(&self) -> PathBuf {
        self.join("pets")
    }

    /// The lists that galleries last gave.
    pub fn galleries(&self) -> PathBuf {
        self.join(GALLERIES)
    }

    /// Installed sound packs.
    pub fn sounds(&self) -> PathBuf {
        self.join("sounds")
    }

    /// The copy of the hook that agents' settings call.
    pub fn hook_binary(&self) -> PathBuf {
        self.join("bin").join(format!("codogotchi-hook{}", env::consts::EXE_SUFFIX))
    }

    pub fn config_file(&self) -> PathBuf {
        self.join(CONFIG)
    }

    pub fn log_file(&self) -> PathBuf {
        self.join("codogotchi.log")
    }

    /// Written only while `CODOGOTCHI_LOG` is set for the hook.
    pub fn hook_log_file(&self) -> PathBuf {
        self.join("hook.log")
    }

    /// What a folder in it holds; nothing if it is missing.
    pub(crate) fn list(&self, folder: &str) -> impl Iterator<Item = PathBuf> + use<> {
        fs::read_dir(self.join(folder)).into_iter().flatten().flatten().map(|entry| entry.path())
    }

    pub(crate) fn join(&self, name: &str) -> PathBuf {
        self.path.join(name)
    }
}
