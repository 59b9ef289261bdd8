//! The home folder's files, as they are on disk.

mod config;
mod window;

use std::fs;
use std::path::Path;

use codogotchi_store::Home;
use tempfile::TempDir;

/// A home folder that does not exist yet.
fn new_home() -> (TempDir, Home) {
    let parent = tempfile::tempdir().unwrap();
    let home = Home::at(parent.path().join("home"));
    (parent, home)
}

fn put(home: &Home, name: &str, text: &str) {
    let path = home.path().join(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, text).unwrap();
}

fn names_in(folder: impl AsRef<Path>) -> Vec<String> {
    let entries = fs::read_dir(folder).unwrap();
    let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}
