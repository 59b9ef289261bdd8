//! The manual's links lead somewhere, and all of it can be reached.

use std::fs;
use std::path::{Path, PathBuf};

use crate::support::manual::{pages, project_file, read};

/// A page without its code blocks.
fn prose(text: &str) -> String {
    text.split("\n```").step_by(2).collect()
}

/// The targets of a page's links and images, apart from web addresses.
fn targets(page: &str) -> Vec<String> {
    let text = prose(&read(page));
    let targets = text.split("](").skip(1).filter_map(|rest| Some(rest.split_once(')')?.0));
    targets.filter(|target| !target.starts_with("https://")).map(str::to_owned).collect()
}

/// The file that a link on this page leads to, if it exists.
fn file_of(page: &str, target: &str) -> Option<PathBuf> {
    let page = project_file(page);
    match target.split('#').next()? {
        "" => page.canonicalize().ok(),
        path => page.with_file_name(path).canonicalize().ok(),
    }
}

/// As GitHub makes one from a heading.
fn anchor(heading: &str) -> String {
    let is_kept = |letter: &char| letter.is_alphanumeric() || " -_".contains(*letter);
    heading.trim_start_matches('#').trim().chars().filter(is_kept).collect::<String>().to_lowercase().replace(' ', "-")
}

fn has_anchor(file: &Path, wanted: &str) -> bool {
    let text = prose(&fs::read_to_string(file).unwrap());
    text.lines().any(|line| line.starts_with('#') && anchor(line) == wanted)
}

#[test]
fn every_link_and_anchor_resolves() {
    let mut broken = Vec::new();
    for page in pages() {
        for target in targets(&page) {
            let has_section = |file: PathBuf| target.split_once('#').is_none_or(|(_, name)| has_anchor(&file, name));
            if !file_of(&page, &target).is_some_and(has_section) {
                broken.push(format!("{page}: {target}"));
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}

/// The files in a folder that none of these pages links to.
fn unlinked(folder: &str, pages: &[String]) -> Vec<PathBuf> {
    let linked_from = |page: &String| targets(page).iter().filter_map(|to| file_of(page, to)).collect::<Vec<_>>();
    let linked: Vec<_> = pages.iter().flat_map(linked_from).collect();
    let files = fs::read_dir(project_file(folder)).unwrap().map(|file| file.unwrap().path().canonicalize().unwrap());
    files.filter(|file| file.is_file() && !linked.contains(file)).collect()
}

#[test]
fn the_readme_lists_every_page_and_every_image_is_shown() {
    assert_eq!(unlinked("docs", &["README.md".to_owned()]), Vec::<PathBuf>::new());
    assert_eq!(unlinked("docs/images", &pages()), Vec::<PathBuf>::new());
}
