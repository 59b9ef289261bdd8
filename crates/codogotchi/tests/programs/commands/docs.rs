//! The samples on the pages about installing and settings.

use codogotchi_testkit::{Sandbox, sandbox};
use serde_json::Value;

use crate::support::help::Help;
use crate::support::manual::samples;

/// Every command that can be run as it stands, such as `pet list`.
pub fn commands(sandbox: &Sandbox) -> Vec<String> {
    Help::of_all_under(sandbox, "").into_iter().map(|help| help.command).collect()
}

#[test]
fn the_sample_settings_file_applies_whole() {
    let sandbox = sandbox!();
    sandbox.write(".codogotchi/config.json", &samples("docs/settings.md", "jsonc")[0]);
    let outcome = sandbox.run(&["config", "list", "--json"]);
    let settings: Value = serde_json::from_str(&outcome.stdout).unwrap();
    assert_eq!(outcome.stderr, "");
    assert!(settings["scale"] == 1.5 && settings["features.rpg_enabled"] == false);
    assert_eq!(settings["shell_rules"]["./check.sh"], "testing");
}

#[cfg(unix)]
#[test]
fn every_shell_sample_runs() {
    let mut sandbox = sandbox!();
    let programs = sandbox.hook_program().parent().unwrap().to_owned();
    sandbox.set_variable("PATH", format!("{}:/usr/bin:/bin", programs.display()));
    for page in ["install", "settings", "privacy", "accessibility", "agent-files", "history", "gauges", "requests"] {
        for sample in samples(&format!("docs/{page}.md"), "sh") {
            let outcome = codogotchi_testkit::Outcome::of(sandbox.command("bash").args(["-ec", &sample]), b"");
            assert_eq!((outcome.code, outcome.stderr.as_str()), (Some(0), ""), "{sample}");
        }
    }
}
