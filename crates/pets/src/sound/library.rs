//! Finds the sound packs on this machine, and adds and removes those in our own folder.

use std::path::{Path, PathBuf};
use std::{env, fs};

use super::{MANIFEST_NAME, SoundPack};
use crate::error::{Fault, PetError};
use crate::install::staging::{self, Staging};
use crate::install::{Progress, download, is_reserved_on_windows};
use crate::package::{SingleFile, file_name};
use crate::{advice, limits};

#[derive(Debug, Clone)]
pub struct SoundLibrary {
    ours: PathBuf,
    /// Only ever read.
    others: Vec<PathBuf>,
}

#[derive(Debug)]
pub struct ListedPack {
    /// What chooses it: the name of its folder.
    pub name: String,
    /// `None` for the bundled sounds.
    pub folder: Option<PathBuf>,
    pub pack: Result<SoundPack, PetError>,
}

#[derive(Debug)]
pub struct InstalledPack {
    pub name: String,
    pub pack: SoundPack,
    /// Where the pack that it replaced now is.
    pub backup: Option<PathBuf>,
    pub warnings: Vec<PetError>,
}

impl SoundLibrary {
    /// Also finds OpenPeon's folder, and that of peon-ping.
    pub fn new(our_sounds_folder: PathBuf) -> Self {
        let below =
            |folder: Option<PathBuf>, path: &str| Some(path.split('/').fold(folder?, |all, part| all.join(part)));
        let claude = env::var_os("CLAUDE_CONFIG_DIR").filter(|folder| !folder.is_empty()).map(PathBuf::from);
        let claude = claude.or_else(|| below(env::home_dir(), ".claude"));
        let others = [below(env::home_dir(), ".openpeon/packs"), below(claude, "hooks/peon-ping/packs")];
        Self { ours: our_sounds_folder, others: others.into_iter().flatten().collect() }
    }

    /// In the order of precedence. They need not exist.
    pub fn folders(&self) -> impl Iterator<Item = &Path> {
        [&self.ours].into_iter().chain(&self.others).map(PathBuf::as_path)
    }

    /// The bundled sounds, and then the packs by name. Reads every manifest.
    pub fn list(&self) -> Vec<ListedPack> {
        staging::recover(&self.ours);
        let in_folder = |folder| fs::read_dir(folder).into_iter().flatten().flatten().take(limits::ENTRIES);
        let mut names: Vec<_> = self.folders().flat_map(in_folder).map(|entry| file_name(&entry.path())).collect();
        names.sort();
        names.dedup();
        let listed = |name: String| {
            let folder = self.find(&name)?;
            Some(ListedPack { name, pack: SoundPack::open(&folder), folder: Some(folder) })
        };
        let bundled = ListedPack { name: SoundPack::BUNDLED_NAME.into(), folder: None, pack: Ok(SoundPack::bundled()) };
        [bundled].into_iter().chain(names.into_iter().filter_map(listed)).collect()
    }

    /// `None` is the bundled sounds.
    pub fn open(&self, name: Option<&str>) -> Result<SoundPack, PetError> {
        match name {
            None | Some(SoundPack::BUNDLED_NAME) => Ok(SoundPack::bundled()),
            Some(name) => SoundPack::open(&self.find(name).ok_or_else(|| unknown_pack_error(name))?),
        }
    }

    /// From a folder, a manifest or a zip.
    pub fn add(&self, source: &Path) -> Result<InstalledPack, PetError> {
        self.install(&SoundPack::open(source)?)
    }

    /// From a zip behind an HTTPS URL.
    pub fn add_url(&self, url: &str, progress: impl FnMut(Progress)) -> Result<InstalledPack, PetError> {
        let (file, label) = download::fetch(url, progress)?;
        self.install(&SoundPack::in_zip(SingleFile::downloaded(file, label))?)
    }

    /// Moves a pack of ours to the backups, and returns where it is.
    pub fn remove(&self, name: &str) -> Result<PathBuf, PetError> {
        if name == SoundPack::BUNDLED_NAME {
            let remedy = format!("{} silences them", advice::command(&["sound", "off"]));
            return Err(PetError::new(Fault::Protected, name, "these are the bundled sounds", remedy));
        }
        let folder = self.find(name).ok_or_else(|| unknown_pack_error(name))?;
        if folder.parent() != Some(&self.ours) {
            let cause = "it belongs to another program, whose folder this one never changes";
            return Err(PetError::new(Fault::Protected, folder, cause, "remove it with that program"));
        }
        staging::back_up(&self.ours, &folder)
    }

    fn find(&self, name: &str) -> Option<PathBuf> {
        if name.is_empty()
            || name.starts_with('.')
            || name.contains(['/', '\\', ':'])
            || name == SoundPack::BUNDLED_NAME
        {
            return None;
        }
        self.folders().map(|folder| folder.join(name)).find(|folder| folder.join(MANIFEST_NAME).exists())
    }

    /// Copies only the manifest and the sounds that an alert can play.
    fn install(&self, source: &SoundPack) -> Result<InstalledPack, PetError> {
        let check = source.check()?;
        let is_taken = source.name() == SoundPack::BUNDLED_NAME || is_reserved_on_windows(source.name());
        let name = if is_taken { format!("{}-pack", source.name()) } else { source.name().to_owned() };
        staging::recover(&self.ours);
        let staging = Staging::new(&self.ours, &name)?;
        for (file, bytes) in &check.files {
            // A manifest may spell one file in two ways, which macOS and Windows take for the same.
            if !staging.folder().join(file).exists() {
                staging.write(file, bytes)?;
            }
        }
        // The source may have changed since its manifest was read.
        SoundPack::open(&staging.folder())?.check()?;
        let backup = staging.commit()?;
        Ok(InstalledPack { pack: SoundPack::open(&self.ours.join(&name))?, name, backup, warnings: check.warnings })
    }
}

fn unknown_pack_error(name: &str) -> PetError {
    let remedy = format!("{} shows the packs that you have", advice::command(&["sound", "list"]));
    PetError::new(Fault::Missing, name, "there is no such sound pack", remedy)
}
