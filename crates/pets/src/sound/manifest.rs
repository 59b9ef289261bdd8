//! Reads `openpeon.json`, as version 1 of the Coding Event Sound Pack specification has it.

use std::path::Path;

use codogotchi_core::alert::AlertKind;
use codogotchi_core::text::shortened;
use codogotchi_files::json::Object;
use codogotchi_files::plain_text;
use serde_json::Value;

use super::{MANIFEST_NAME, PACK};
use crate::error::{Fault, PetError};
use crate::limits;
use crate::manifest::parse_json;
use crate::package::Package;

const LONGEST_NAME: usize = 64;

#[derive(Debug, Clone)]
pub struct Manifest {
    /// Fit to name a folder.
    pub name: String,
    pub display_name: String,
    pub sounds: Vec<Sound>,
    /// About entries that are left out.
    pub warnings: Vec<PetError>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Sound {
    pub kind: AlertKind,
    /// Inside the pack.
    pub file: String,
    pub sha256: Option<String>,
}

/// The pack's other categories are for events that raise no alert.
pub const fn category(kind: AlertKind) -> &'static str {
    match kind {
        AlertKind::Asked => "input.required",
        AlertKind::Failed => "task.error",
        AlertKind::Finished => "task.complete",
    }
}

impl Manifest {
    pub fn read(package: &Package) -> Result<Self, PetError> {
        let name = package.find(MANIFEST_NAME).ok_or_else(|| {
            let remedy = "an OpenPeon pack is a folder with an openpeon.json and its sounds";
            PetError::new(Fault::Missing, package.path_of(MANIFEST_NAME), "there is no such file", remedy)
        })?;
        let (file, bytes) = (package.path_of(&name), package.read(&name, limits::MANIFEST_BYTES)?);
        Self::parse(&file, &parse_json(&file, &bytes)?)
    }

    fn parse(file: &Path, object: &Object) -> Result<Self, PetError> {
        let wrong = |cause: &str, remedy: &str| PetError::new(Fault::Value, file, cause, remedy);
        let text = |key| object.get(key).and_then(Value::as_str).map(str::trim).filter(|text| !text.is_empty());
        if text("cesp_version").and_then(|version| version.split('.').next()) != Some("1") {
            return Err(wrong("its cesp_version is missing, or is not 1", r#"only packs with "1.0" can be played"#));
        }
        let name = text("name").filter(|name| is_name(name)).ok_or_else(|| {
            let remedy = format!("use up to {LONGEST_NAME} small letters, digits, `-` and `_`");
            wrong("its name is missing, or cannot name a folder", &remedy)
        })?;
        let categories = object.get("categories").and_then(Value::as_object);
        let categories = categories.ok_or_else(|| wrong("it has no object of categories", "add one"))?;

        let (mut sounds, mut warnings) = (Vec::new(), Vec::new());
        for &kind in AlertKind::ALL {
            let entries = entries(categories, object.get("category_aliases"), category(kind));
            if entries.len() > limits::SOUNDS {
                let cause = format!("{} has more sounds than the limit of {}", category(kind), limits::SOUNDS);
                warnings.push(PetError::new(Fault::Limit, file, cause, "only the first of them are played"));
            }
            for entry in entries.iter().take(limits::SOUNDS) {
                match Sound::parse(file, kind, entry) {
                    Ok(sound) => sounds.push(sound),
                    Err(error) if error.fault == Fault::UnsafePath => return Err(error),
                    Err(warning) => warnings.push(warning),
                }
            }
        }
        let display_name = shortened(&plain_text(text("display_name").unwrap_or(name)), limits::NAME);
        Ok(Self { name: name.to_owned(), display_name, sounds, warnings })
    }
}

impl Sound {
    fn parse(manifest: &Path, kind: AlertKind, entry: &Value) -> Result<Self, PetError> {
        let category = category(kind);
        let Some(path) = entry["file"].as_str().filter(|path| !path.trim().is_empty()) else {
            let cause = format!("a sound of {category} names no file");
            return Err(PetError::new(Fault::Value, manifest, cause, r#"give it a "file""#));
        };
        let file = PACK.inner_path(path).map_err(|why| {
            let cause = format!("{category} names the sound {path}, which {why}");
            PetError::new(Fault::UnsafePath, manifest, cause, "put the sound in the pack, and name it from there")
        })?;
        Ok(Self { kind, file, sha256: entry["sha256"].as_str().map(|sum| sum.trim().to_ascii_lowercase()) })
    }
}

/// Under the category's own name, or else under an older one that is an alias of it.
fn entries<'a>(categories: &'a Object, aliases: Option<&Value>, category: &str) -> &'a [Value] {
    let aliases = aliases.and_then(Value::as_object).into_iter().flatten();
    let older_names = aliases.filter(|(_, target)| *target == category).map(|(name, _)| name.as_str());
    let found = [category].into_iter().chain(older_names).find_map(|name| categories.get(name));
    found.and_then(|found| found["sounds"].as_array()).map_or(&[], Vec::as_slice)
}

fn is_name(name: &str) -> bool {
    let is_plain = |byte: u8| byte.is_ascii_lowercase() || byte.is_ascii_digit();
    name.len() <= LONGEST_NAME
        && name.bytes().next().is_some_and(is_plain)
        && name.bytes().all(|byte| is_plain(byte) || b"-_".contains(&byte))
}
