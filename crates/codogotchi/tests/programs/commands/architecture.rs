//! The architecture page gives the true dependency graph, and paths that exist.

use std::collections::BTreeSet;
use std::fs;

use crate::support::manual::{in_backticks, project_file, read, table_rows};

const PAGE: &str = "docs/architecture.md";

/// Those of our crates that it is built with, apart from the two that the page leaves out.
fn dependencies(name: &str) -> BTreeSet<String> {
    let manifest = read(&format!("crates/{name}/Cargo.toml"));
    let sections =
        manifest.split("\n[").filter(|section| !section.lines().next().unwrap().contains("dev-dependencies"));
    let ours =
        sections.flat_map(str::lines).filter_map(|line| line.strip_prefix("codogotchi-")?.split(['.', ' ']).next());
    ours.filter(|name| !["core", "files"].contains(name)).map(str::to_owned).collect()
}

#[test]
fn every_crate_is_listed_below_those_that_it_uses() {
    let mut listed = BTreeSet::from(["dev".to_owned()]);
    for row in table_rows(PAGE).iter().filter(|row| row.len() > 2 && row[0].starts_with('`')) {
        let name = row[0].trim_matches('`');
        // An empty cell runs together with the next.
        let stated = if row.len() == 4 { in_backticks(&row[2]).map(str::to_owned).collect() } else { BTreeSet::new() };
        assert_eq!(stated, dependencies(name), "what {PAGE} says that {name} uses");
        assert!(stated.is_subset(&listed), "{name} is listed above a crate that it uses");
        listed.insert(name.to_owned());
    }
    let folders = fs::read_dir(project_file("crates")).unwrap();
    assert_eq!(listed, folders.map(|folder| folder.unwrap().file_name().into_string().unwrap()).collect());
}

#[test]
fn every_place_to_add_something_exists() {
    let page = read(PAGE);
    let section = page.split("\n## ").find(|section| section.starts_with("Where to add")).unwrap();
    let paths: Vec<_> = in_backticks(section).filter(|text| text.contains("/src/")).collect();
    assert!(!paths.is_empty());
    for path in paths {
        assert!(project_file("crates").join(path).exists(), "{PAGE} names {path}");
    }
}
