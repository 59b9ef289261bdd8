//! `pet use`, `pet add`, `pet remove` and `pet folder`.

use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use anyhow::Context;
use codogotchi::advice;
use codogotchi_engine::Action;
use codogotchi_pets::gallery::Galleries;
use codogotchi_pets::{Alpha, Installed, Library, Pet, Progress};
use codogotchi_store::config::Key;
use codogotchi_store::{Config, Home};
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::Value;

use super::{as_argument, warn};
use crate::commands::output::shown;
use crate::commands::perform;

pub fn choose(selector: &str) -> anyhow::Result<ExitCode> {
    let home = Home::locate()?;
    let library = Library::new(home.pets());
    let pet = library.open(selector)?;
    let atlas = pet.load_base(Alpha::Straight)?;
    let stored = if library.knows(selector) {
        pet.id()
    } else {
        let path = pet.path().unwrap_or(Path::new(selector));
        let add = || advice::command_of(&["pet", "add", &as_argument(selector.as_ref())]);
        let install = || format!("install it with `{}`", add());
        let folder = pet.folder().with_context(|| format!("{} is not a folder; {}", shown(path), install()))?;
        folder.to_str().with_context(|| format!("{} is not a Unicode path; {}", shown(path), install()))?
    };
    perform(&home, Action::Set(Key::Pet, stored.into()))?;
    warn(&[pet.warnings(), atlas.warnings].concat())?;
    writeln!(io::stdout(), "Your pet is now {} ({}).", pet.name(), pet.id())?;
    Ok(ExitCode::SUCCESS)
}

pub fn add(source: &Path) -> anyhow::Result<ExitCode> {
    let home = Home::locate()?;
    let library = Library::new(home.pets());
    let galleries = Galleries::new(home.galleries());
    let Installed { pet, backup, warnings, .. } =
        with_progress_bar(|progress| library.add_named(source, &galleries, progress))?;
    warn(&warnings)?;
    let mut out = io::stdout().lock();
    writeln!(out, "Installed {} ({}) in {}", pet.name(), pet.id(), pet.folder().map(shown).unwrap_or_default())?;
    for (label, text) in [("Maker", pet.maker()), ("Licence", pet.licence())] {
        text.iter().try_for_each(|text| writeln!(out, "{label}: {text}"))?;
    }
    if let Some(backup) = backup {
        writeln!(out, "The pet that it replaces is in {}", shown(&backup))?;
    }
    writeln!(out, "To use it: {}", advice::command_of(&["pet", "use", pet.id()]))?;
    Ok(ExitCode::SUCCESS)
}

/// The bar shows only on a terminal.
fn with_progress_bar<T>(download: impl FnOnce(&dyn Fn(Progress)) -> T) -> T {
    let style = |template| ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
    let bar = ProgressBar::no_length().with_style(style("Downloading {spinner} {bytes}"));
    let installed = download(&|Progress { received, total }| {
        if let Some(total) = total.filter(|_| bar.length().is_none()) {
            bar.set_length(total);
            bar.set_style(style("Downloading {wide_bar} {bytes}/{total_bytes}"));
        }
        bar.set_position(received);
    });
    bar.finish_and_clear();
    installed
}

pub fn open_folder() -> anyhow::Result<ExitCode> {
    let home = Home::locate()?;
    writeln!(io::stdout(), "{}", shown(&home.pets()))?;
    perform(&home, Action::OpenPetsFolder)?;
    Ok(ExitCode::SUCCESS)
}

pub fn remove(id: &str) -> anyhow::Result<ExitCode> {
    let home = Home::locate()?;
    let library = Library::new(home.pets());
    let chosen = Config::load(&home).0.pet.filter(|chosen| library.knows(chosen));
    let removed = library.remove(id)?;
    let was_chosen = chosen.is_some_and(|chosen| !library.knows(&chosen));
    if was_chosen {
        perform(&home, Action::Set(Key::Pet, Value::Null))?;
    }
    let mut out = io::stdout().lock();
    writeln!(out, "Removed {}. Its files are in {}", removed.id, shown(&removed.backup))?;
    if was_chosen {
        writeln!(out, "Your pet is now {}.", Pet::bundled().name())?;
    } else if library.knows(&removed.id) {
        writeln!(out, "Another copy of it is still listed.")?;
    }
    Ok(ExitCode::SUCCESS)
}
