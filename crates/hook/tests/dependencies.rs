//! The hook depends on no window, GPU or D-Bus crate.
//!
//! `Cargo.lock` has the dependencies of every OS, feature and test, so what holds of it holds of any build.

use std::collections::BTreeSet;

/// The beginnings of such crates' names.
const FORBIDDEN: &str = "accesskit ash dbus glow gtk ksni muda naga objc2-app-kit objc2-metal raw-window-handle
                         smithay tao tray-icon wayland wgpu winit x11 zbus";
const OUR_CRATES: [&str; 9] =
    ["agents", "core", "files", "hook", "process", "recorder", "request-socket", "specs", "store"];

/// A package and all that it depends on, in any version.
fn graph_of(root: &str) -> BTreeSet<String> {
    let lock: toml::Table = include_str!("../../../Cargo.lock").parse().unwrap();
    let mut found = BTreeSet::new();
    let mut waiting = vec![root];
    while let Some(name) = waiting.pop() {
        if !found.insert(name.to_owned()) {
            continue;
        }
        for package in lock["package"].as_array().unwrap() {
            if package["name"].as_str() == Some(name)
                && let Some(dependencies) = package.get("dependencies").and_then(toml::Value::as_array)
            {
                // An entry is a name, followed by a version if there are several.
                waiting.extend(dependencies.iter().map(|entry| entry.as_str().unwrap().split(' ').next().unwrap()));
            }
        }
    }
    found
}

fn forbidden_in(graph: &BTreeSet<String>) -> Vec<&str> {
    let is_forbidden = |name: &&str| FORBIDDEN.split_whitespace().any(|start| name.starts_with(start));
    graph.iter().map(String::as_str).filter(is_forbidden).collect()
}

#[test]
fn the_hook_needs_no_desktop() {
    let graph = graph_of("codogotchi-hook");
    assert_eq!(forbidden_in(&graph), [""; 0]);
    let ours: Vec<_> = graph.iter().filter_map(|name| name.strip_prefix("codogotchi-")).collect();
    assert_eq!(ours, OUR_CRATES);
}

#[test]
fn the_same_search_finds_the_main_programs() {
    let graph = graph_of("codogotchi");
    let found = forbidden_in(&graph);
    assert!(["wgpu", "winit", "zbus"].iter().all(|name| found.contains(name)), "{found:?}");
}
