//! Lists the files of `assets/pet` for `Pet::bundled`, so that a new one needs no code.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let variable = |name| PathBuf::from(env::var_os(name).expect("Cargo sets it"));
    let folder = variable("CARGO_MANIFEST_DIR").join("../../assets/pet");
    println!("cargo::rerun-if-changed=../../assets/pet");
    let mut names = Vec::new();
    if folder.is_dir() {
        list(&folder, "", &mut names)?;
    }
    names.sort();
    let entry = |name: &String| {
        format!(r#"({name:?}, include_bytes!(concat!(env!("CARGO_MANIFEST_DIR"), "/../../assets/pet/", {name:?}))),"#)
    };
    fs::write(variable("OUT_DIR").join("bundled.rs"), format!("&[{}]", names.iter().map(entry).collect::<String>()))
}

fn list(folder: &Path, prefix: &str, names: &mut Vec<String>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        let name = format!("{prefix}{}", path.file_name().unwrap_or_default().to_string_lossy());
        if path.is_dir() {
            list(&path, &format!("{name}/"), names)?;
        } else if name == "pet.json" || name.ends_with(".webp") || name.ends_with(".png") {
            names.push(name);
        }
    }
    Ok(())
}
