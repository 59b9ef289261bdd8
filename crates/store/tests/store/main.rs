//! The home folder's files, as they are on disk.

mod acknowledgements;
mod config;
mod journal;
mod settings_table;
mod window;

use std::fs;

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
