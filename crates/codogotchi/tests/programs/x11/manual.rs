//! The samples of the README, the guide and the window's pages, as a new user types them.

use codogotchi_testkit::{Desk, sandbox, wait_for};

use crate::support::manual;

/// The arguments of each sample that runs the product.
fn samples(page: &str) -> Vec<Vec<String>> {
    let arguments = |line: &str| {
        let rest = ["cargo run --release --", "cargo run --release", "codogotchi"]
            .iter()
            .find_map(|start| line.strip_prefix(start))?;
        Some(rest.split_whitespace().take_while(|word| *word != "#").map(str::to_owned).collect())
    };
    manual::samples(page, "sh").concat().lines().filter_map(arguments).collect()
}

#[test]
#[ignore = "needs Xvfb and a graphics driver: cargo xtask test"]
fn every_sample_runs() {
    for page in ["README.md", "docs/window.md", "docs/play.md"] {
        let (desk, samples) = (Desk::without_compositor(sandbox!()), samples(page));
        desk.write(".claude/settings.json", "{}\n");
        // The first sample of each page starts the pet, and keeps its terminal.
        let words: Vec<Vec<_>> = samples.iter().map(|sample| sample.iter().map(String::as_str).collect()).collect();
        let mut pet = desk.launch(&words[0]);
        wait_for("the pet", || desk.other_windows().pop());
        for sample in &words[1..] {
            desk.ok(sample);
        }
        desk.ok(&["stop"]);
        assert!(words.len() > 2 && pet.wait_for_exit().success(), "{page}");
        assert!(!desk.output().contains("codogotchi: "), "{page}: {}", desk.output());
    }
}

#[test]
#[ignore = "needs Xvfb and a graphics driver: cargo xtask test"]
fn the_guide_ends_with_a_pet_that_answers_claude_code() {
    let desk = Desk::without_compositor(sandbox!());
    desk.write(".claude/settings.json", "{}\n");
    for sample in samples("docs/guide.md") {
        desk.ok(&sample.iter().map(String::as_str).collect::<Vec<_>>());
    }
    assert_eq!(desk.status()["running"], true);
    let settings = std::fs::read_to_string(desk.home().join(".claude/settings.json")).unwrap();
    assert!(settings.contains("--request answer"), "{settings}");
    desk.ok(&["stop"]);
}
