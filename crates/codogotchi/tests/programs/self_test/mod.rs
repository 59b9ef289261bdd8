//! `self-test` on real desktops: it passes where all is well, and fails the right check where something is broken.

mod command;
mod paused;
mod wayland;
mod x11;
mod x11_faults;

use std::fs;
use std::process::Command;

use codogotchi_testkit::{Outcome, Sandbox};
use image::RgbImage;
use serde_json::Value;

/// It only bounds a run that is failing, so it is long enough for a very busy machine.
const TIMEOUT: &str = "240";

/// What a run left in its folder.
struct Report {
    json: Value,
    text: String,
    picture: Option<RgbImage>,
}

impl Report {
    fn read(sandbox: &Sandbox, code: Option<i32>) -> Self {
        let path = |extension| sandbox.home().join("report/self-test").with_extension(extension);
        let text = fs::read_to_string(path("txt")).unwrap();
        let json: Value = serde_json::from_slice(&fs::read(path("json")).unwrap()).unwrap();
        let report = Self { json, text, picture: image::open(path("png")).ok().map(|picture| picture.into_rgb8()) };
        let has_passed = report.with("failed").is_empty();
        assert_eq!(
            (code, &report.json["passed"]),
            (Some(i32::from(!has_passed)), &has_passed.into()),
            "{}",
            report.text
        );
        report
    }

    fn with(&self, verdict: &str) -> Vec<&str> {
        let checks = self.json["checks"].as_array().unwrap().iter();
        checks.filter(|check| check["verdict"] == verdict).map(|check| check["name"].as_str().unwrap()).collect()
    }

    #[track_caller]
    fn assert_passes_but_for(&self, skipped: &[&str]) {
        assert_eq!((self.with("failed"), self.with("skipped")), (vec![], skipped.to_vec()), "{}", self.text);
    }

    #[track_caller]
    fn assert_fails(&self, checks: &[&str], words: &str) {
        assert!(self.with("failed") == checks && self.text.contains(words), "{}", self.text);
    }

    fn shows(&self, colour: [u8; 3]) -> bool {
        self.picture.as_ref().is_some_and(|picture| picture.pixels().any(|pixel| pixel.0 == colour))
    }
}

/// Its temporary folder is `tmp` in the sandbox's home.
fn command(sandbox: &Sandbox) -> Command {
    let temporary = sandbox.home().join("tmp");
    fs::create_dir_all(&temporary).unwrap();
    let mut command = sandbox.codogotchi();
    command.args(["self-test", "--timeout", TIMEOUT, "-o", "report"]).env("TMPDIR", temporary);
    command
}

fn run(sandbox: &Sandbox) -> Report {
    let outcome = Outcome::of(command(sandbox).arg("--json"), b"");
    assert_eq!(outcome.stderr, "");
    let report = Report::read(sandbox, outcome.code);
    assert_eq!(serde_json::from_str::<Value>(&outcome.stdout).unwrap(), report.json);
    assert_nothing_is_left(sandbox);
    report
}

#[track_caller]
fn assert_nothing_is_left(sandbox: &Sandbox) {
    assert_eq!(fs::read_dir(sandbox.home().join("tmp")).unwrap().count(), 0);
}
