//! `pet list` and `pet info`.

use std::io::{self, Write};
use std::process::ExitCode;

use codogotchi_pets::{Library, Listed, Pet};
use codogotchi_store::{Config, Home};
use serde_json::{Value, json};

use crate::commands::output::{print_json, shown};
use crate::commands::table;

pub fn list(as_json: bool) -> anyhow::Result<ExitCode> {
    let home = Home::locate()?;
    let library = Library::new(home.pets());
    let chosen = library.open_or_bundled(Config::load(&home).0.pet.as_deref());
    let is_chosen = |listed: &Listed| listed.pet.as_ref().is_some_and(|pet| pet.path() == chosen.path());
    let mut pets = library.list();
    if !pets.iter().any(is_chosen) {
        pets.push(Listed::apart(chosen.clone()));
    }
    if as_json {
        let pets = Value::from_iter(pets.iter().map(|listed| to_json(listed, is_chosen(listed))));
        print_json(format_args!("{pets:#}"))?;
        return Ok(ExitCode::SUCCESS);
    }

    let mut out = io::stdout().lock();
    let cells = |listed: &Listed| {
        let mut origins: Vec<_> = listed.locations.iter().map(|location| location.origin.name()).collect();
        origins.dedup();
        let mark = if is_chosen(listed) { "*" } else { " " };
        [
            format!("{mark} {}", listed.id),
            listed.pet.as_ref().map_or("", Pet::name).to_owned(),
            tiers(listed),
            origins.join(", "),
        ]
    };
    let rows = [["  ID", "NAME", "TIERS", "FROM"].map(str::to_owned)].into_iter().chain(pets.iter().map(cells));
    for (row, listed) in table::aligned(rows).iter().zip([None].into_iter().chain(pets.iter().map(Some))) {
        writeln!(out, "{row}")?;
        listed.iter().try_for_each(|listed| write_problems(&mut out, listed, "      "))?;
    }
    writeln!(out, "\nPets are looked for in:")?;
    library.folders().try_for_each(|(_, folder)| writeln!(out, "  {}", shown(folder)))?;
    Ok(ExitCode::SUCCESS)
}

pub fn info(id: &str) -> anyhow::Result<ExitCode> {
    let library = Library::new(Home::locate()?.pets());
    let pet = library.open(id)?;
    let listed = library.list().into_iter().find(|listed| listed.id == pet.id() && library.knows(id));
    let listed = listed.unwrap_or_else(|| Listed::apart(pet.clone()));
    let mut out = io::stdout().lock();
    writeln!(out, "{} ({})", pet.name(), pet.id())?;
    for (label, text) in [
        ("Description", pet.description()),
        ("Personality", pet.personality()),
        ("Maker", pet.maker()),
        ("Licence", pet.licence()),
    ] {
        text.iter().try_for_each(|text| writeln!(out, "{label}: {text}"))?;
    }
    writeln!(out, "Tiers: {}", tiers(&listed))?;
    for (label, names) in [("Palettes", pet.palettes()), ("Accessories", pet.accessories())] {
        if !names.is_empty() {
            writeln!(out, "{label}: {}", names.join(", "))?;
        }
    }
    for location in &listed.locations {
        writeln!(out, "From: {}", location.folder.as_deref().map_or_else(|| "the program itself".to_owned(), shown))?;
    }
    write_problems(&mut out, &listed, "")?;
    Ok(ExitCode::SUCCESS)
}

fn tiers(listed: &Listed) -> String {
    let names: Vec<_> = listed.tiers.iter().map(|tier| tier.name()).collect();
    if listed.problem.is_some() { "broken".to_owned() } else { names.join(", ") }
}

fn write_problems(out: &mut impl Write, listed: &Listed, indent: &str) -> io::Result<()> {
    listed.problem.iter().try_for_each(|problem| writeln!(out, "{indent}{problem}"))?;
    listed.warnings.iter().try_for_each(|warning| writeln!(out, "{indent}warning: {warning}"))
}

fn to_json(listed: &Listed, is_chosen: bool) -> Value {
    let pet = listed.pet.as_ref();
    let locations = listed.locations.iter().map(|location| {
        json!({"origin": location.origin, "folder": location.folder.as_ref().map(|folder| folder.to_string_lossy())})
    });
    json!({
        "id": listed.id,
        "name": pet.map(Pet::name),
        "description": pet.and_then(Pet::description),
        "personality": pet.and_then(Pet::personality),
        "active": is_chosen,
        "tiers": listed.tiers,
        "palettes": pet.map(Pet::palettes).unwrap_or_default(),
        "accessories": pet.map(Pet::accessories).unwrap_or_default(),
        "locations": Value::from_iter(locations),
        "problem": listed.problem.as_ref().map(ToString::to_string),
        "warnings": Value::from_iter(listed.warnings.iter().map(ToString::to_string)),
    })
}
