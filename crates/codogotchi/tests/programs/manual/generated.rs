//! Keeps each region between `<!-- generated: NAME ARGUMENTS -->` and `<!-- end -->` as the code has it.

use std::{env, fs};

use codogotchi_pets::validate::Profile;
use codogotchi_selftest::Check;

use super::table::{UNDESCRIBED, described_names};
use super::{agents, commands, pets, settings};
use crate::support::manual::{pages, project_file, read};

const START: &str = "<!-- generated: ";
const END: &str = "<!-- end -->";
const REWRITE: &str = "WRITE_DOCS=1 cargo test --test programs manual::";

fn contents(marker: &str, old: &str) -> String {
    match marker.split(' ').collect::<Vec<_>>()[..] {
        ["agent-hooks"] => agents::hooks(),
        ["agent-reports"] => agents::reports(),
        ["commands", ref names @ ..] => commands::with_options(names),
        ["settings", group] => settings::of_group(group),
        ["sheets"] => pets::sheets(),
        ["activity-rows"] => pets::activity_rows(),
        ["pet-limits"] => pets::limits(),
        ["profiles"] => described_names(["`--profile`", "It checks"], Profile::NAMES, old),
        ["self-test"] => described_names(["Name", "It passes if"], Check::NAMES, old),
        _ => panic!("no table is called {marker:?}"),
    }
}

fn marker_of(line: &str) -> Option<&str> {
    line.strip_prefix(START)?.strip_suffix(" -->")
}

/// The words that follow this name in all the markers of a page.
pub fn arguments_in(page: &str, name: &str) -> Vec<String> {
    let text = read(page);
    let arguments = text.lines().filter_map(|line| marker_of(line)?.strip_prefix(name));
    arguments.flat_map(str::split_whitespace).map(str::to_owned).collect()
}

fn regenerated(text: &str, contents: impl Fn(&str, &str) -> String) -> String {
    let (mut lines, mut new) = (text.lines(), String::new());
    while let Some(line) = lines.next() {
        new += &format!("{line}\n");
        if let Some(marker) = marker_of(line) {
            let mut old = String::new();
            loop {
                // Without this, a lost end would make the rewrite drop the rest of the page.
                match lines.next().filter(|line| marker_of(line).is_none()) {
                    Some(END) => break,
                    Some(line) => old += &format!("{line}\n"),
                    None => panic!("the region {marker:?} has no {END}"),
                }
            }
            new += &format!("{}{END}\n", contents(marker, &old));
        }
    }
    new
}

#[test]
fn every_table_is_current() {
    let mut stale = Vec::new();
    for page in pages() {
        let old = read(&page);
        let new = regenerated(&old, contents);
        if new != old && env::var_os("WRITE_DOCS").is_some() {
            fs::write(project_file(&page), &new).unwrap();
        } else if new != old {
            stale.push(page);
            continue;
        }
        assert!(!new.contains(&format!("| {UNDESCRIBED} |")), "in {page}, replace {UNDESCRIBED}");
    }
    assert!(stale.is_empty(), "the generated tables of {stale:?} are stale; rewrite them with: {REWRITE}");
}

#[test]
fn only_the_inside_of_a_region_changes() {
    let page = |inside: &str| format!("before\n{START}name word -->\n{inside}{END}\nafter\n");
    assert_eq!(regenerated(&page("old\n"), |marker, old| format!("{marker}, {old}")), page("name word, old\n"));
}

#[test]
#[should_panic(expected = "has no <!-- end -->")]
fn a_region_with_no_end_is_refused() {
    regenerated(&format!("{START}one -->\nprose\n{START}two -->\n{END}\n"), |_, _| String::new());
}
