//! `sound`: turns sounds on and off, plays them, and lists, adds and checks packs.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Result;
use codogotchi::advice;
use codogotchi_alerts::Outlet;
use codogotchi_core::alert::AlertKind;
use codogotchi_engine::Action;
use codogotchi_files::plain_text;
use codogotchi_pets::PetError;
use codogotchi_pets::sound::{InstalledPack, ListedPack, SoundLibrary, SoundPack};
use codogotchi_store::config::Key;
use codogotchi_store::{Config, Home};
use serde_json::{Value, json};

use super::output::{exit_code, print_json, print_line, shown};
use super::{one_of, perform, table};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Play a sound when a session asks, fails or finishes
    On,
    /// Play no sounds
    Off,
    /// Play one of the sounds now, whether or not they are on
    Play {
        /// Whose sound
        #[arg(value_parser = one_of::<AlertKind>(AlertKind::NAMES))]
        outcome: AlertKind,
    },
    /// List the bundled sounds and your OpenPeon packs
    List {
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Choose a pack, and turn sounds on
    Use {
        /// As `list` has it
        name: String,
    },
    /// Check and install an OpenPeon pack
    Add {
        /// A folder, a zip, or the HTTPS address of a zip
        source: PathBuf,
    },
    /// Move an installed pack to the backups
    Remove {
        /// As `list` has it
        name: String,
    },
    /// Check a pack, and decode each of its sounds; any finding makes the exit code 1
    Validate {
        /// A folder or a zip
        path: PathBuf,
    },
}

impl Command {
    pub fn run(self, home: &Home) -> Result<ExitCode> {
        let library = SoundLibrary::new(home.sounds());
        match self {
            Self::On => switch(home, true)?,
            Self::Off => switch(home, false)?,
            Self::Play { outcome } => Outlet::Sound.try_out(home, &Config::load(home).0, outcome)?,
            Self::List { json } => list(home, &library, json)?,
            Self::Use { name } => choose(home, &library, &name)?,
            Self::Add { source } => add(&library, &source)?,
            Self::Remove { name } => remove(home, &library, &name)?,
            Self::Validate { path } => return validate(&path),
        }
        Ok(ExitCode::SUCCESS)
    }
}

fn switch(home: &Home, is_on: bool) -> Result<()> {
    perform(home, Action::Set(Key::SoundEnabled, is_on.into()))?;
    if is_on && let Err(error) = codogotchi_system::sound_player() {
        log::warn!("{error}");
    }
    print_line(if is_on { "Sounds are on." } else { "Sounds are off." })
}

fn choose(home: &Home, library: &SoundLibrary, name: &str) -> Result<()> {
    let pack = library.open(Some(name))?;
    warn(&pack.check()?.warnings);
    let stored = Some(name).filter(|name| *name != SoundPack::BUNDLED_NAME);
    perform(home, Action::Set(Key::SoundPack, stored.into()))?;
    print_line(format_args!("Your sounds are now {}.", pack.display_name()))?;
    switch(home, true)
}

fn add(library: &SoundLibrary, source: &Path) -> Result<()> {
    let InstalledPack { name, pack, backup, warnings } = match source.to_str().filter(|text| text.contains("://")) {
        Some(url) => library.add_url(url, |_| ())?,
        None => library.add(source)?,
    };
    warn(&warnings);
    print_line(format_args!(
        "Installed {} ({name}) in {}",
        pack.display_name(),
        pack.path().map(shown).unwrap_or_default()
    ))?;
    if let Some(backup) = backup {
        print_line(format_args!("The pack that it replaces is in {}", shown(&backup)))?;
    }
    print_line(format_args!("To use it: {}", advice::command_of(&["sound", "use", &name])))
}

fn remove(home: &Home, library: &SoundLibrary, name: &str) -> Result<()> {
    let backup = library.remove(name)?;
    print_line(format_args!("Removed {}. Its files are in {}", plain_text(name), shown(&backup)))?;
    if Config::load(home).0.alerts.sound.pack.as_deref() == Some(name) && library.open(Some(name)).is_err() {
        perform(home, Action::Set(Key::SoundPack, Value::Null))?;
        print_line(format_args!("Your sounds are now {}.", SoundPack::bundled().display_name()))?;
    }
    Ok(())
}

fn validate(path: &Path) -> Result<ExitCode> {
    let pack = SoundPack::open(path)?;
    let check = pack.check()?;
    let counts: Vec<_> = check.counts.iter().map(|(kind, count)| format!("{count} for {kind}")).collect();
    let mut lines =
        vec![format!("{} ({}) has sounds that play: {}", pack.display_name(), pack.name(), counts.join(", "))];
    lines.extend(check.warnings.iter().map(|warning| format!("warning: {warning}")));
    exit_code(check.warnings.is_empty(), print_line(lines.join("\n")))
}

fn list(home: &Home, library: &SoundLibrary, as_json: bool) -> Result<()> {
    let sound = Config::load(home).0.alerts.sound;
    let (packs, chosen) = (library.list(), sound.pack.as_deref().unwrap_or(SoundPack::BUNDLED_NAME));
    if as_json {
        let packs: Value = packs.iter().map(|listed| to_json(listed, listed.name == chosen)).collect();
        return print_json(format_args!("{packs:#}"));
    }
    let cells = |listed: &ListedPack| {
        let count = |kind| listed.pack.as_ref().map(|pack| pack.files(kind).len().to_string()).unwrap_or_default();
        [
            format!("{} {}", if listed.name == chosen { "*" } else { " " }, listed.name),
            listed.pack.as_ref().map_or("broken", SoundPack::display_name).to_owned(),
            count(AlertKind::Asked),
            count(AlertKind::Failed),
            count(AlertKind::Finished),
        ]
    };
    let heading = ["  NAME", "TITLE", "ASKED", "FAILED", "FINISHED"].map(str::to_owned);
    let rows = table::aligned([heading].into_iter().chain(packs.iter().map(cells)));
    let problems = [None].into_iter().chain(packs.iter().map(|listed| listed.pack.as_ref().err()));
    for (row, problem) in rows.iter().zip(problems) {
        print_line(row)?;
        problem.iter().try_for_each(|problem| print_line(format_args!("      {problem}")))?;
    }
    print_line(format_args!("\nSounds are {}. Packs are looked for in:", if sound.enabled { "on" } else { "off" }))?;
    library.folders().try_for_each(|folder| print_line(format_args!("  {}", shown(folder))))
}

fn to_json(listed: &ListedPack, is_chosen: bool) -> Value {
    let pack = listed.pack.as_ref().ok();
    let counts =
        |pack: &SoundPack| -> Value { AlertKind::ALL.iter().map(|&it| (it.name(), pack.files(it).len())).collect() };
    json!({
        "name": listed.name,
        "display_name": pack.map(SoundPack::display_name),
        "active": is_chosen,
        "folder": listed.folder.as_ref().map(|folder| folder.to_string_lossy()),
        "sounds": pack.map(counts),
        "problem": listed.pack.as_ref().err().map(ToString::to_string),
    })
}

fn warn(warnings: &[PetError]) {
    warnings.iter().for_each(|warning| log::warn!("{warning}"));
}
