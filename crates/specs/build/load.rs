//! Reads the spec files, has them checked, and fills in what one takes from elsewhere.

use std::path::Path;
use std::{fs, io};

use crate::check;
use crate::spec::{Payload, Spec, Text};

pub struct SpecFile {
    /// Such as `my_agent.toml`.
    pub name: String,
    pub text: String,
}

pub fn read_folder(folder: &Path) -> io::Result<Vec<SpecFile>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        // Editors keep hidden locks and backups beside a file.
        if name.ends_with(".toml") && !name.starts_with('.') {
            let text = fs::read_to_string(entry.path()).map_err(|error| io::Error::other(in_file(&name, error)))?;
            files.push(SpecFile { name, text });
        }
    }
    files.sort_by(|one, other| one.name.cmp(&other.name));
    Ok(files)
}

/// The specs in their order, or the first fault and the file that has it.
pub fn load(files: &[SpecFile], plugins_folder: &Path) -> Result<Vec<Spec>, String> {
    let mut written = Vec::new();
    for file in files {
        let spec: Spec = toml::from_str(&file.text).map_err(|error| in_file(&file.name, error))?;
        check::identity(&spec, &file.name, &written).map_err(|fault| in_file(&file.name, fault))?;
        written.push(spec);
    }
    let mut specs = Vec::new();
    for (file, spec) in files.iter().zip(&written) {
        specs.push(complete(spec.clone(), &written, plugins_folder).map_err(|fault| in_file(&file.name, fault))?);
    }
    specs.sort_by_key(|spec| spec.order);
    Ok(specs)
}

fn complete(mut spec: Spec, all: &[Spec], plugins_folder: &Path) -> Result<Spec, String> {
    let chain = payload_chain(&spec, all)?;
    let events: Vec<_> = chain.iter().flat_map(|payload| payload.events.to_vec()).collect();
    let unnamed_events: Vec<_> = chain.iter().flat_map(|payload| payload.unnamed_events.to_vec()).collect();
    spec.payload.events = events.into();
    spec.payload.unnamed_events = unnamed_events.into();
    if let Some(plugin) = &mut spec.plugin {
        let read = |script: Text| {
            let source = fs::read_to_string(plugins_folder.join(script.0));
            source.map(Text::from).map_err(|error| format!("assets/plugins/{script}: {error}"))
        };
        plugin.source = read(plugin.script)?;
        plugin.requests_source = plugin.requests_script.map(read).transpose()?.unwrap_or_default();
    }
    check::contents(&spec, all)?;
    Ok(spec)
}

/// The spec's own payload, and then those that `more_events_from` leads to.
fn payload_chain<'a>(mut spec: &'a Spec, all: &'a [Spec]) -> Result<Vec<&'a Payload>, String> {
    let mut chain = Vec::new();
    for _ in all {
        chain.push(&spec.payload);
        match spec.payload.more_events_from {
            Some(name) => spec = check::find(all, "more_events_from", name)?,
            None => return Ok(chain),
        }
    }
    Err("more_events_from goes round in a circle".to_owned())
}

fn in_file(file_name: &str, fault: impl ToString) -> String {
    format!("crates/specs/agents/{file_name}: {}", fault.to_string())
}
