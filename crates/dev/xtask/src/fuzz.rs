//! The fuzz targets in `fuzz/`, which is a workspace of its own.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};
use clap::builder::PossibleValuesParser;

use crate::process::{cargo, project_root, run};

const STORED_FILES: &str = "crates/codogotchi/tests/stored";

/// Each with the folder of the tests' files that it starts from, besides any in `fuzz/seeds/NAME`.
const TARGETS: &[(&str, Option<&str>)] = &[
    ("agent_records", Some("crates/agent-files/tests/recordings")),
    ("agent_specs", None),
    ("config_edits", Some(STORED_FILES)),
    ("gallery_lists", None),
    ("hook_payloads", Some("crates/codogotchi/tests/recordings")),
    ("journal", None),
    ("link_commands", None),
    ("link_stream", None),
    ("manifests", None),
    ("pet_files", None),
    ("request_messages", None),
    ("shell_commands", None),
    ("sound_packs", None),
    ("state_files", Some(STORED_FILES)),
];

#[derive(clap::Args)]
pub struct Options {
    /// Only these
    #[arg(value_parser = PossibleValuesParser::new(TARGETS.iter().map(|target| target.0)))]
    targets: Vec<String>,
    /// How long each one runs
    #[arg(long, default_value_t = 120)]
    seconds: u32,
}

impl Options {
    pub fn run(self) -> Result<()> {
        for &(name, tests_files) in TARGETS {
            if !self.targets.is_empty() && !self.targets.iter().any(|wanted| wanted == name) {
                continue;
            }
            let corpus = project_root().join("fuzz/corpus").join(name);
            fs::create_dir_all(&corpus).with_context(|| format!("cannot make {}", corpus.display()))?;
            let mut command = in_fuzz_workspace()?;
            // The parsers are safe Rust, so a sanitizer would only slow them. The variable stands in for nightly.
            command.env("RUSTC_BOOTSTRAP", "1").args(["fuzz", "run", "--dev", "--sanitizer", "none", name]);
            command.arg(corpus).args(seed_folders(name, tests_files)).args(["--", "-max_len=4096", "-timeout=10"]);
            run(command.arg(format!("-max_total_time={}", self.seconds)))?;
        }
        Ok(())
    }
}

fn seed_folders(name: &str, tests_files: Option<&str>) -> Vec<PathBuf> {
    let own = Some(project_root().join("fuzz/seeds").join(name)).filter(|folder| folder.is_dir());
    own.into_iter().chain(tests_files.map(|folder| project_root().join(folder))).collect()
}

pub fn lint() -> Result<()> {
    run(in_fuzz_workspace()?.args(["fmt", "--check"]))?;
    run(in_fuzz_workspace()?.args(["clippy", "--no-default-features", "--", "--deny", "warnings"]))
}

/// It gets the project's lock file each time, so that it uses the same versions and none has to be kept in step.
fn in_fuzz_workspace() -> Result<Command> {
    let folder = project_root().join("fuzz");
    fs::copy(project_root().join("Cargo.lock"), folder.join("Cargo.lock"))
        .context("cannot copy Cargo.lock to fuzz/")?;
    let mut command = cargo();
    command.current_dir(folder);
    Ok(command)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_target_is_listed_and_has_seeds() {
        let files = fs::read_dir(project_root().join("fuzz/targets")).unwrap().map(|file| file.unwrap().path());
        let mut names: Vec<_> = files.map(|path| path.file_stem().unwrap().to_str().unwrap().to_owned()).collect();
        names.sort();
        assert_eq!(names, TARGETS.iter().map(|target| target.0).collect::<Vec<_>>());
        for &(name, tests_files) in TARGETS {
            let folders = seed_folders(name, tests_files);
            assert!(!folders.is_empty() && folders.iter().all(|folder| folder.is_dir()), "{name}");
        }
    }
}
