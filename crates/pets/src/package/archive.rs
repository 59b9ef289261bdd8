//! Reads a pet from a zip. The whole directory is checked on opening, and only what is asked for is inflated.

use std::collections::{BTreeMap, HashSet};
use std::fmt::Display;
use std::fs::File;
use std::io::{BufReader, Read, Seek};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use zip::ZipArchive;
use zip::result::ZipError;
use zip::unstable::read::ZipIterable;

use super::{MANIFEST_NAMES, file_name, inner_path};
use crate::error::{Fault, PetError};
use crate::image_file::file_type;
use crate::limits::{self, in_mib};

#[derive(Debug)]
pub struct Archive {
    /// The zip's path or URL.
    label: PathBuf,
    /// The folder that holds the manifest, ending in `/`, or nothing.
    root: String,
    /// The files below `root`.
    files: BTreeMap<String, Entry>,
    zip: Mutex<ZipArchive<BufReader<File>>>,
}

#[derive(Debug)]
struct Entry {
    index: usize,
    size: u64,
}

impl Archive {
    pub fn open(mut file: File, label: &Path) -> Result<Self, PetError> {
        let mut start = Vec::new();
        let read = file.rewind().and_then(|()| (&file).take(512).read_to_end(&mut start)).and_then(|_| file.metadata());
        if read.map_err(|error| PetError::reading(label, &error))?.len() > limits::TOTAL_BYTES {
            return Err(PetError::too_large(label, limits::TOTAL_BYTES));
        }
        if !file_type::is_zip(&start) {
            return Err(file_type::wrong_type(label, &start, "a zip"));
        }
        let mut file = BufReader::new(file);
        // Counted apart, because `ZipArchive` holds every entry in memory.
        let counted = ZipIterable::try_new(&mut file, Default::default()).map(|entries| entries.len());
        let count = counted.map_err(|error| match error {
            ZipError::InvalidArchive(_) => file_type::cut_off(label, "zip"),
            error => damaged(label, error),
        })?;
        if count > limits::ENTRIES {
            let cause = format!("it has {count} entries, and the limit is {}", limits::ENTRIES);
            return Err(PetError::new(Fault::Limit, label, cause, "zip only the manifest and the images"));
        }
        let zip = ZipArchive::new(file).map_err(|error| damaged(label, error))?;
        let all = list(&zip, label)?;
        let root = find_root(&all, label)?;
        let below_root = |(name, entry): (String, Entry)| Some((name.strip_prefix(&root)?.to_owned(), entry));
        let files = all.into_iter().filter_map(below_root).collect();
        Ok(Self { label: label.to_owned(), root, files, zip: Mutex::new(zip) })
    }

    pub fn path_of(&self, name: &str) -> PathBuf {
        self.label.join(format!("{}{name}", self.root))
    }

    /// The folder inside the zip, or else the zip's own name.
    pub fn name(&self) -> String {
        if !self.root.is_empty() {
            return self.root.trim_end_matches('/').to_owned();
        }
        // Galleries serve a pet at `<id>/download`.
        let names = self.label.ancestors().map(file_name).find(|name| name != "download");
        names.unwrap_or_default().split('.').next().unwrap_or_default().to_owned()
    }

    pub fn sizes(&self) -> impl Iterator<Item = (&String, u64)> {
        self.files.iter().map(|(name, entry)| (name, entry.size))
    }

    pub fn find(&self, name: &str) -> Option<String> {
        self.files.keys().find(|other| other.eq_ignore_ascii_case(name)).cloned()
    }

    pub fn read(&self, name: &str, limit: u64) -> Result<Vec<u8>, PetError> {
        let path = self.path_of(name);
        let entry = self.files.get(name).ok_or_else(|| PetError::missing(&path))?;
        if entry.size > limit {
            return Err(PetError::too_large(&path, limit));
        }
        let mut zip = self.zip.lock().unwrap_or_else(PoisonError::into_inner);
        let file = zip.by_index(entry.index).map_err(|error| damaged(&path, error))?;
        let mut bytes = Vec::with_capacity(entry.size as usize + 1);
        file.take(entry.size + 1).read_to_end(&mut bytes).map_err(|error| damaged(&path, error))?;
        if bytes.len() as u64 != entry.size {
            return Err(damaged(&path, "its size is not the one that the zip declares"));
        }
        Ok(bytes)
    }
}

/// Every file but those that file managers leave. One unsafe entry, needed or not, refuses the zip.
fn list(zip: &ZipArchive<BufReader<File>>, label: &Path) -> Result<BTreeMap<String, Entry>, PetError> {
    let refuse = |fault, cause: String| PetError::new(fault, label, cause, "ask the pet's author for a sound zip");
    if zip.has_duplicate_names() {
        return Err(refuse(Fault::Duplicate, "it has duplicate entries: one name is in it twice".to_owned()));
    }
    let mut files = BTreeMap::new();
    let mut seen = HashSet::new();
    let mut total = 0_u64;
    for index in 0..zip.len() {
        let entry = zip.by_index_data(index).map_err(|error| damaged(label, error))?;
        // Finder writes UTF-8 names without saying so.
        let stored = match str::from_utf8(entry.name_raw()) {
            Ok(name) => name.into(),
            Err(_) => entry.name().map_err(|error| damaged(label, error))?,
        };
        let name = inner_path(&stored).map_err(|why| refuse(Fault::UnsafePath, format!("its entry {stored} {why}")))?;
        if entry.is_symlink() {
            return Err(refuse(Fault::Symlink, format!("its entry {name} is a symlink")));
        }
        total = total.saturating_add(entry.size());
        if total > limits::TOTAL_BYTES {
            let cause = format!("it unpacks to more than the limit of {}", in_mib(limits::TOTAL_BYTES));
            return Err(PetError::new(Fault::Limit, label, cause, "zip only the manifest and the images"));
        }
        if stored.ends_with(['/', '\\']) || name.split('/').any(is_left_by_file_manager) {
            continue;
        }
        // macOS and Windows would unpack both to one file.
        if !seen.insert(name.to_lowercase()) {
            return Err(refuse(Fault::Duplicate, format!("it has duplicate entries for {name}")));
        }
        files.insert(name, Entry { index, size: entry.size() });
    }
    Ok(files)
}

fn is_left_by_file_manager(name: &str) -> bool {
    name.starts_with("._") || matches!(name, "__MACOSX" | ".DS_Store" | "Thumbs.db" | "desktop.ini")
}

fn find_root(files: &BTreeMap<String, Entry>, label: &Path) -> Result<String, PetError> {
    let holds_manifest = |path: &String| {
        let (folder, name) = path.split_at(path.find('/').map_or(0, |slash| slash + 1));
        MANIFEST_NAMES.iter().any(|manifest| manifest.eq_ignore_ascii_case(name)).then(|| folder.to_owned())
    };
    let mut roots: Vec<_> = files.keys().filter_map(holds_manifest).collect();
    roots.sort();
    roots.dedup();
    let remedy = "unzip it, and name the folder of the pet that you want";
    match &roots[..] {
        [] => Err(PetError::new(Fault::Missing, label, "it has no pet.json at its root or one folder down", remedy)),
        [root, others @ ..] if root.is_empty() || others.is_empty() => Ok(root.clone()),
        _ => Err(PetError::new(Fault::FileType, label, format!("it holds {} pets", roots.len()), remedy)),
    }
}

fn damaged(file: &Path, error: impl Display) -> PetError {
    let remedy = "download it again, or unzip it with another program and name the folder";
    PetError::new(Fault::Damaged, file, format!("it cannot be unzipped ({error})"), remedy)
}
