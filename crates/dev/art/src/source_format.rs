//! Parses what all source files have in common: `[name] options` headings, lines under them, and `#` comments.

use std::fs;
use std::path::{Path, PathBuf};

use crate::ArtError;
use crate::pixel_map::Point;

pub struct Line {
    file: PathBuf,
    number: usize,
    pub text: String,
}

impl Line {
    pub fn error(&self, problem: impl Into<String>) -> ArtError {
        ArtError::Source { file: self.file.clone(), line: self.number, problem: problem.into() }
    }
}

pub struct Section {
    pub name: String,
    pub options: Vec<String>,
    pub heading: Line,
    pub lines: Vec<Line>,
}

/// The sections of every `.txt` file in a folder, in the order of the files' names.
pub fn read_folder(folder: &Path) -> Result<Vec<Section>, ArtError> {
    let entries = fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut files: Vec<PathBuf> = entries.map_err(ArtError::io(folder))?;
    files.retain(|file| file.extension().is_some_and(|extension| extension == "txt"));
    files.sort();
    let mut sections = Vec::new();
    for file in files {
        append(&file, &mut sections)?;
    }
    Ok(sections)
}

pub fn read_file(file: &Path) -> Result<Vec<Section>, ArtError> {
    let mut sections = Vec::new();
    append(file, &mut sections)?;
    Ok(sections)
}

fn append(file: &Path, sections: &mut Vec<Section>) -> Result<(), ArtError> {
    let content = fs::read_to_string(file).map_err(ArtError::io(file))?;
    let earlier = sections.len();
    for (index, text) in content.lines().map(str::trim).enumerate() {
        if text.is_empty() || text.starts_with('#') {
            continue;
        }
        let line = Line { file: file.to_owned(), number: index + 1, text: text.to_owned() };
        if let Some((name, options)) = text.strip_prefix('[').and_then(|rest| rest.split_once(']')) {
            if sections.iter().any(|section| section.name == name) {
                return Err(line.error(format!("{name:?} is already defined; rename one of the two")));
            }
            let options = options.split_whitespace().map(str::to_owned).collect();
            sections.push(Section { name: name.to_owned(), options, heading: line, lines: Vec::new() });
        } else if let Some(section) = sections[earlier..].last_mut() {
            section.lines.push(line);
        } else {
            return Err(line.error("this line belongs to nothing; put a [name] heading above it"));
        }
    }
    Ok(())
}

/// Reads `x,y`.
pub fn point(text: &str) -> Option<Point> {
    let (x, y) = text.split_once(',')?;
    Some((x.parse::<i8>().ok()?.into(), y.parse::<i8>().ok()?.into()))
}
