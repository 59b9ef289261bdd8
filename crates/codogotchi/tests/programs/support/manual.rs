//! Reads the project's manual and examples, whose samples the tests run.

use std::fs;
use std::path::{Path, PathBuf};

pub fn project_file(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(name)
}

pub fn read(name: &str) -> String {
    fs::read_to_string(project_file(name)).unwrap()
}

/// Every page, by its path in the project.
pub fn pages() -> Vec<String> {
    let names =
        fs::read_dir(project_file("docs")).unwrap().map(|file| file.unwrap().file_name().into_string().unwrap());
    let in_docs = names.filter(|name| name.ends_with(".md")).map(|name| format!("docs/{name}"));
    ["README.md", "CONTRIBUTING.md", "assets/art/README.md"].map(str::to_owned).into_iter().chain(in_docs).collect()
}

/// The code blocks of a page in one language. There must be at least one.
#[track_caller]
pub fn samples(page: &str, language: &str) -> Vec<String> {
    let (text, first_line) = (read(page), format!("{language}\n"));
    let blocks = text.split("```").skip(1).step_by(2);
    let samples: Vec<_> = blocks.filter_map(|block| block.strip_prefix(&first_line)).map(str::to_owned).collect();
    assert!(!samples.is_empty(), "{page} has no {language} sample");
    samples
}

/// The cells of each table row of a page, with `\|` read as a bar.
pub fn table_rows(page: &str) -> Vec<Vec<String>> {
    let cells = |line: &str| line.trim_end_matches(" |").split(" | ").map(|cell| cell.replace(r"\|", "|")).collect();
    read(page).lines().filter_map(|line| line.strip_prefix("| ")).map(cells).collect()
}

pub fn in_backticks(cell: &str) -> impl Iterator<Item = &str> {
    cell.split('`').skip(1).step_by(2)
}
