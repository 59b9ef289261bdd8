//! Reads a pet or a pack from a zip. The whole directory is checked on opening, and only what is asked for is inflated.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fmt::Display;
use std::fs::File;
use std::io::{BufReader, Read};
use std::path::{Path, PathBuf};

use zip::ZipArchive;
use zip::result::ZipError;
use zip::unstable::read::ZipIterable;

use super::{Contents, SingleFile, file_name, is_left_by_file_manager};
use crate::error::{Fault, PetError};
use crate::id::folded;
use crate::image_file::file_type;
use crate::limits::{self, in_mib};

type Zip = ZipArchive<BufReader<File>>;

#[derive(Debug)]
pub struct Archive {
    pub file: SingleFile,
    contents: &'static Contents,
    /// The folder that holds the manifest, ending in `/`, or nothing.
    root: String,
    /// The files below `root`.
    files: BTreeMap<String, Entry>,
    /// Their names, by the form in which spellings are equal.
    names: HashMap<String, String>,
}

#[derive(Debug)]
struct Entry {
    index: usize,
    size: u64,
    checksum: u32,
}

impl Archive {
    pub fn open(file: SingleFile, contents: &'static Contents) -> Result<Self, PetError> {
        let all = list(&read_directory(&file, contents)?, &file.label, contents)?;
        let root = find_root(&all, &file.label, contents)?;
        let below_root = |(name, entry): (String, Entry)| Some((name.strip_prefix(&root)?.to_owned(), entry));
        let files: BTreeMap<_, _> = all.into_iter().filter_map(below_root).collect();
        let names = files.keys().map(|name| (folded(name), name.clone())).collect();
        Ok(Self { file, contents, root, files, names })
    }

    pub fn path_of(&self, name: &str) -> PathBuf {
        self.file.label.join(format!("{}{name}", self.root))
    }

    /// The folder inside the zip, or else the zip's own name.
    pub fn name(&self) -> String {
        if let Some(folder) = self.root.rsplit('/').nth(1) {
            return folder.to_owned();
        }
        // Galleries serve a pet at `<id>/download`.
        let names = self.file.label.ancestors().map(file_name).find(|name| name != "download");
        names.unwrap_or_default().split('.').next().unwrap_or_default().to_owned()
    }

    pub fn sizes(&self) -> impl Iterator<Item = (&String, u64)> {
        self.files.iter().map(|(name, entry)| (name, entry.size))
    }

    pub fn find(&self, name: &str) -> Option<String> {
        if self.files.contains_key(name) { Some(name.to_owned()) } else { self.names.get(&folded(name)).cloned() }
    }

    pub fn read(&self, name: &str, limit: u64) -> Result<Vec<u8>, PetError> {
        let path = self.path_of(name);
        let entry = self.files.get(name).ok_or_else(|| PetError::missing(&path))?;
        if entry.size > limit {
            return Err(PetError::too_large(&path, limit));
        }
        let mut zip = read_directory(&self.file, self.contents)?;
        let file = zip.by_index(entry.index).map_err(|error| damaged(&path, error))?;
        if file.crc32() != entry.checksum {
            return Err(PetError::new(Fault::Damaged, path, "the zip changed while it was being read", "try again"));
        }
        let mut bytes = Vec::with_capacity(entry.size as usize + 1);
        file.take(entry.size + 1).read_to_end(&mut bytes).map_err(|error| damaged(&path, error))?;
        if bytes.len() as u64 != entry.size {
            return Err(damaged(&path, "its size is not the one that the zip declares"));
        }
        Ok(bytes)
    }
}

fn read_directory(file: &SingleFile, contents: &Contents) -> Result<Zip, PetError> {
    let (label, mut reader) = (&file.label, BufReader::new(file.open(limits::TOTAL_BYTES)?));
    // Counted apart, because `ZipArchive` holds every entry in memory.
    let counted = ZipIterable::try_new(&mut reader, Default::default()).map(|entries| entries.len());
    let count = counted.map_err(|error| match error {
        ZipError::InvalidArchive(_) => file_type::cut_off(label, "zip"),
        error => damaged(label, error),
    })?;
    if count > limits::ENTRIES {
        let cause = format!("it has {count} entries, and the limit is {}", limits::ENTRIES);
        return Err(PetError::new(Fault::Limit, label, cause, contents.zip_less()));
    }
    ZipArchive::new(reader).map_err(|error| damaged(label, error))
}

/// Every file but those that file managers leave. One unsafe entry, needed or not, refuses the zip.
fn list(zip: &Zip, label: &Path, contents: &Contents) -> Result<BTreeMap<String, Entry>, PetError> {
    let remedy = format!("ask the {}'s author for a sound zip", contents.noun);
    let refuse = |fault, cause: String| PetError::new(fault, label, cause, &remedy);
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
        let name = contents
            .inner_path(&stored)
            .map_err(|why| refuse(Fault::UnsafePath, format!("its entry {stored} {why}")))?;
        if entry.is_symlink() {
            return Err(refuse(Fault::Symlink, format!("its entry {name} is a symlink")));
        }
        total = total.saturating_add(entry.size());
        if total > limits::TOTAL_BYTES {
            let cause = format!("it unpacks to more than the limit of {}", in_mib(limits::TOTAL_BYTES));
            return Err(PetError::new(Fault::Limit, label, cause, contents.zip_less()));
        }
        if stored.ends_with(['/', '\\']) || name.split('/').any(is_left_by_file_manager) {
            continue;
        }
        // macOS and Windows would unpack both to one file.
        if !seen.insert(name.to_lowercase()) {
            return Err(refuse(Fault::Duplicate, format!("it has duplicate entries for {name}")));
        }
        files.insert(name, Entry { index, size: entry.size(), checksum: entry.crc32() });
    }
    Ok(files)
}

/// The folder of the only manifest at the least depth.
fn find_root(files: &BTreeMap<String, Entry>, label: &Path, contents: &Contents) -> Result<String, PetError> {
    let Contents { noun, manifest_names, .. } = contents;
    let holds_manifest = |path: &String| {
        let (folder, name) = path.split_at(path.rfind('/').map_or(0, |slash| slash + 1));
        let is_manifest = manifest_names.iter().any(|manifest| manifest.eq_ignore_ascii_case(name));
        is_manifest.then(|| (folder.matches('/').count(), folder.to_owned()))
    };
    let mut roots: Vec<_> = files.keys().filter_map(holds_manifest).filter(|root| root.0 <= limits::DEPTH).collect();
    roots.sort();
    roots.dedup();
    let remedy = format!("unzip it, and name the folder or the file of the {noun} that you want");
    match roots.chunk_by(|one, other| one.0 == other.0).next() {
        Some([(_, root)]) => Ok(root.clone()),
        Some(several) => {
            Err(PetError::new(Fault::FileType, label, format!("it holds {} {noun}s", several.len()), remedy))
        }
        None => {
            let cause = format!("it has no {} at its root or up to {} folders down", manifest_names[0], limits::DEPTH);
            Err(PetError::new(Fault::Missing, label, cause, remedy))
        }
    }
}

fn damaged(file: &Path, error: impl Display) -> PetError {
    let remedy = "download it again, or unzip it with another program and name the folder";
    PetError::new(Fault::Damaged, file, format!("it cannot be unzipped ({error})"), remedy)
}
