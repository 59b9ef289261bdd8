//! The fuzz targets in `fuzz/`, which is a workspace of its own.

use std::fs;
use std::process::Command;

use anyhow::{Context, Result};
use clap::builder::PossibleValuesParser;

use crate::process::{cargo, project_root, run};

const STORED_FILES: &str = "crates/codogotchi/tests/stored";

/// Each with the folder whose files it starts from.
const TARGETS: &[(&str, &str)] = &[
    ("agent_records", "crates/agent-files/tests/recordings"),
    ("config_edits", STORED_FILES),
    ("hook_payloads", "crates/codogotchi/tests/recordings"),
    ("journal", "fuzz/seeds/journal"),
    ("link_stream", "fuzz/seeds/link_stream"),
    ("manifests", "fuzz/seeds/manifests"),
    ("shell_commands", "fuzz/seeds/shell_commands"),
    ("sound_packs", "fuzz/seeds/sound_packs"),
    ("state_files", STORED_FILES),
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
        for &(name, seeds) in TARGETS {
            if !self.targets.is_empty() && !self.targets.iter().any(|wanted| wanted == name) {
                continue;
            }
            let corpus = project_root().join("fuzz/corpus").join(name);
            fs::create_dir_all(&corpus).with_context(|| format!("cannot make {}", corpus.display()))?;
            let mut command = in_fuzz_workspace()?;
            // The parsers are safe Rust, so a sanitizer would only slow them. The variable stands in for nightly.
            command.env("RUSTC_BOOTSTRAP", "1").args(["fuzz", "run", "--dev", "--sanitizer", "none", name]);
            command.arg(corpus).arg(project_root().join(seeds)).args(["--", "-max_len=4096", "-timeout=10"]);
            run(command.arg(format!("-max_total_time={}", self.seconds)))?;
        }
        Ok(())
    }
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
