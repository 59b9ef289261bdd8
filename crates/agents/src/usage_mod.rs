//! Installs and removes our mod for Claude Code, the only source of its limits that takes nothing from the user.
//!
//! It is three files in a folder of its own. No setting is edited.

use std::fs;
use std::path::{Path, PathBuf};

use codogotchi_files::{Durability, FileError, read_bounded, remove_file, write_atomic};
use codogotchi_specs::Agent;
use serde_json::json;

use crate::setup::{AgentFolders, SetupError};

const SCRIPT: &str = include_str!("../../../assets/plugins/claude-usage.js");
const NAME: &str = "codogotchi";
/// By which each file is known to be ours.
const SIGN: &str = "codogotchi";
const MANIFEST: &str = ".claude-plugin/plugin.json";
const MODULE: &str = "hooks/codogotchi.js";
const MODULE_LIST: &str = "hooks/hooks.json";
const SIZE_LIMIT: u64 = 64 << 10;

pub struct UsageMod {
    folder: PathBuf,
}

impl UsageMod {
    pub fn locate() -> Result<Self, SetupError> {
        let folders = AgentFolders::of_user().ok_or(SetupError::NoHome)?;
        Ok(Self { folder: folders.of(Agent::ClaudeCode).join("skills").join(NAME) })
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Whether any file of ours is there.
    pub fn is_installed(&self) -> bool {
        !self.our_files().is_empty()
    }

    /// The mod will write to `report`. Returns whether anything changed, or with `dry_run` would.
    pub fn install(&self, report: &Path, dry_run: bool) -> Result<bool, SetupError> {
        let report = report.to_str().ok_or_else(|| SetupError::NotUnicode(report.to_owned()))?;
        let description = "Gives the codogotchi desktop pet the figures of your limits";
        let manifest = json!({"name": NAME, "version": env!("CARGO_PKG_VERSION"), "description": description});
        // The manifest last, so that Claude Code never loads half of it.
        let files = [
            (MODULE, SCRIPT.replace(r#"const FILE = "";"#, &format!("const FILE = {};", json!(report)))),
            (MODULE_LIST, format!("{}\n", json!({"modules": ["./codogotchi.js"]}))),
            (MANIFEST, format!("{manifest:#}\n")),
        ];
        let ours = self.our_files();
        let holds_anything = fs::read_dir(&self.folder).is_ok_and(|mut entries| entries.next().is_some());
        let mut paths = files.iter().map(|(name, _)| self.folder.join(name));
        if let Some(other) = paths.find(|path| path.symlink_metadata().is_ok() && !ours.contains(path)) {
            return Err(SetupError::NotOurs(other));
        } else if holds_anything && ours.is_empty() {
            return Err(SetupError::NotOurs(self.folder.clone()));
        }
        let mut has_changed = false;
        for (name, text) in files {
            let path = self.folder.join(name);
            if read_bounded(&path, SIZE_LIMIT).is_ok_and(|bytes| bytes == text.as_bytes()) {
                continue;
            }
            has_changed = true;
            if !dry_run {
                write_atomic(&path, text.as_bytes(), Durability::Fast).map_err(SetupError::Unwritable)?;
            }
        }
        Ok(has_changed)
    }

    /// Removes our files, and the folders that this leaves empty. Returns whether there were any.
    pub fn uninstall(&self) -> Result<bool, SetupError> {
        let ours = self.our_files();
        for path in &ours {
            remove_file(path).map_err(|error| SetupError::Unwritable(FileError::new(path, error)))?;
            // Up to `skills`.
            for folder in path.ancestors().skip(1).take(3) {
                let _ = fs::remove_dir(folder);
            }
        }
        Ok(!ours.is_empty())
    }

    /// The manifest first, so that Claude Code never loads half of it.
    fn our_files(&self) -> Vec<PathBuf> {
        let is_ours = |path: &PathBuf| {
            read_bounded(path, SIZE_LIMIT).is_ok_and(|bytes| String::from_utf8_lossy(&bytes).contains(SIGN))
        };
        let files: Vec<_> =
            [MANIFEST, MODULE_LIST, MODULE].map(|name| self.folder.join(name)).into_iter().filter(is_ours).collect();
        // Any plugin of this name has the word in its manifest.
        if files.contains(&self.folder.join(MODULE)) { files } else { Vec::new() }
    }
}
