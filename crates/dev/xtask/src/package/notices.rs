//! The licences of the crates that the programs contain, which must travel with them.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::Value;

use crate::process::{cargo, output};

pub fn metadata() -> Result<Value> {
    let text = output(cargo().args(["metadata", "--locked", "--format-version=1", "--filter-platform=host-tuple"]));
    Ok(serde_json::from_str(&text.context("`cargo metadata --locked` failed")?)?)
}

/// Each text once, after the crates that it covers.
pub fn gather(metadata: &Value) -> Result<String> {
    let tree = output(cargo().args([
        "tree",
        "--locked",
        "--package=codogotchi",
        "--edges=normal,no-proc-macro",
        "--prefix=none",
    ]));
    let tree = tree.context("`cargo tree` failed")?;
    let contained: BTreeSet<_> = tree.lines().map(|line| line.trim_end_matches(" (*)")).collect();
    let mut crates_by_text = BTreeMap::<String, Vec<String>>::new();
    for package in metadata["packages"].as_array().into_iter().flatten() {
        let [name, version, licence, manifest] =
            ["name", "version", "license", "manifest_path"].map(|key| package[key].as_str().unwrap_or_default());
        if contained.contains(format!("{name} v{version}").as_str()) {
            let mut texts = licence_texts(Path::new(manifest).parent().unwrap_or(Path::new(".")))?;
            if texts.is_empty() {
                texts.push("These come with no text of their licence.".to_owned());
            }
            for text in texts {
                crates_by_text.entry(text).or_default().push(format!("{name} {version} ({licence})"));
            }
        }
    }
    let section = |(text, crates): (String, Vec<String>)| format!("{:=<80}\n{}\n\n{text}\n\n", "", crates.join("\n"));
    Ok(crates_by_text.into_iter().map(section).collect())
}

fn licence_texts(folder: &Path) -> Result<Vec<String>> {
    let mut texts = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().to_uppercase();
        if ["LICEN", "COPYING", "NOTICE", "UNLICENSE"].iter().any(|start| name.starts_with(start)) {
            texts.extend(fs::read_to_string(entry.path()).map(|text| text.trim().to_owned()));
        }
    }
    Ok(texts)
}
