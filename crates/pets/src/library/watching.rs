//! Says where a change can alter, mend or bring the pet that a selector names.

use std::path::{Path, PathBuf};

use super::{Library, is_path};
use crate::package::locate;

/// Of the pets that a lost one may turn out to be.
const MOST_CANDIDATES: usize = 32;

impl Library {
    /// Folders and files, which need not exist. Ask again after each change in them.
    pub fn paths_to_watch(&self, selector: &str) -> Vec<PathBuf> {
        let mut paths = Vec::new();
        if let Some(found) = self.find(selector) {
            paths.extend(found.path.as_deref().into_iter().flat_map(with_inner_folder));
            // A pet that is installed under this id takes the place of another app's.
            paths.push(self.ours.join(found.id));
        } else if is_path(selector) || Path::new(selector).exists() {
            paths.extend(with_inner_folder(Path::new(selector)));
        } else {
            // A manifest that is broken, or has the wrong id, does not say whose it is.
            let mut candidates = self.scan();
            candidates.sort_by_key(|entry| entry.pet.is_ok());
            let candidates = candidates.iter().filter_map(|entry| entry.path.as_deref()).take(MOST_CANDIDATES);
            paths.extend(candidates.flat_map(with_inner_folder));
            paths.extend(self.folders().map(|(_, folder)| folder.to_owned()));
        }
        paths.dedup();
        paths
    }
}

fn with_inner_folder(path: &Path) -> impl Iterator<Item = PathBuf> {
    let inner = locate(path).ok().and_then(|(package, _)| package.path().map(Path::to_owned));
    [path.to_owned()].into_iter().chain(inner)
}
