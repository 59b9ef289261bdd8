//! `pet new`, `pet build`, `pet preview` and `pet pack`.

use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use anyhow::bail;
use codogotchi::advice;
use codogotchi_pets::Library;
use codogotchi_pets::author::{self, BuildOptions, Extra};
use codogotchi_pets::validate::{Profile, Severity};
use codogotchi_store::Home;

use super::validate::{write_finding, write_verdict};
use super::{as_argument, warn};
use crate::commands::output::shown;

pub fn new(folder: &Path, name: Option<&str>, extras: &[Extra]) -> anyhow::Result<ExitCode> {
    let pet = author::start(folder, name, extras)?;
    let mut out = io::stdout().lock();
    writeln!(out, "Started {} ({}) in {}", pet.name(), pet.id(), shown(folder))?;
    writeln!(out, "Draw over the images in {}, then compose the sheets:", shown(&folder.join("frames")))?;
    writeln!(out, "{}", advice::command_of(&["pet", "build", &as_argument(folder)]))?;
    Ok(ExitCode::SUCCESS)
}

pub fn build(folder: &Path, mirror: bool, any_count: bool) -> anyhow::Result<ExitCode> {
    let mut options = BuildOptions::default();
    (options.mirror, options.any_count) = (mirror, any_count);
    match author::build(folder, options) {
        Ok(built) => {
            warn(&built.warnings)?;
            built.files.iter().try_for_each(|file| writeln!(io::stdout(), "Wrote {}", shown(file)))?;
            Ok(ExitCode::SUCCESS)
        }
        Err(problems) => {
            let lines: Vec<_> = problems.iter().map(ToString::to_string).collect();
            bail!("nothing was built:\n{}", lines.join("\n"))
        }
    }
}

pub fn preview(selector: &str, output: &Path) -> anyhow::Result<ExitCode> {
    let pet = Library::new(Home::locate()?.pets()).open(selector)?;
    let previewed = author::preview(&pet, output)?;
    warn(&previewed.warnings)?;
    let mut names: Vec<_> =
        previewed.files.iter().filter_map(|file| file.strip_prefix(output).ok()?.iter().next()).collect();
    names.dedup();
    names.into_iter().try_for_each(|name| writeln!(io::stdout(), "Wrote {}", shown(&output.join(name))))?;
    Ok(ExitCode::SUCCESS)
}

pub fn pack(folder: &Path, output: &Path, profile: Profile) -> anyhow::Result<ExitCode> {
    let (report, packed) = author::pack(folder, output, profile)?;
    let mut errors = io::stderr().lock();
    let mut known = report.findings.iter().filter(|finding| finding.severity != Severity::Unknown);
    let printed = known.try_for_each(|finding| write_finding(&mut errors, finding));
    let Some(packed) = packed else {
        let _ = write_verdict(&mut errors, folder, &report);
        bail!("nothing was packed")
    };
    printed?;
    writeln!(io::stdout(), "Wrote {} and {}\nSHA-256: {}", shown(output), shown(&packed.checksum_file), packed.sha256)?;
    Ok(ExitCode::SUCCESS)
}
