//! `self-test`: checks what this desktop really does with the pet, and writes a report.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;
use std::{env, fs, io};

use anyhow::{Context, Result};
use codogotchi::advice;
use codogotchi_selftest::{Report, Survey};

use super::output::{print_line, shown};

const TEXT: &str = "self-test.txt";
const JSON: &str = "self-test.json";
const PICTURE: &str = "self-test.png";

#[derive(clap::Args)]
pub struct SelfTest {
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Write the report and a picture into this folder, to attach to a bug report
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
    /// How long the checks may take in all; give a slow machine more
    #[arg(long, value_name = "SECONDS", default_value_t = 26, value_parser = clap::value_parser!(u16).range(1..))]
    timeout: u16,
    /// Only print what the pet makes of this desktop, which the self-test asks of a second process
    #[arg(long, hide = true)]
    survey: bool,
}

impl SelfTest {
    pub fn run(self) -> Result<ExitCode> {
        if self.survey {
            print_line(serde_json::to_string(&survey())?)?;
            return Ok(ExitCode::SUCCESS);
        }
        if let Some(folder) = &self.output {
            fs::create_dir_all(folder).with_context(|| cannot_write(folder))?;
        }
        let program = env::current_exe().context("this program's own path is not known")?;
        let limit = Duration::from_secs(self.timeout.into());
        // A reader that has gone must neither cut the run short nor hide a failure, so printing cannot fail.
        let print = |line: &str| drop(print_line(line));
        let report = codogotchi_selftest::run(&program, limit, &mut |finding| {
            if !self.json {
                print(&finding.to_string());
            }
        })
        .context("the self-test did not finish")?;

        if self.json {
            print(&serde_json::to_string(&report)?);
        } else {
            print(&format!("\n{}", report.summary().join("\n")));
        }
        if let Some(folder) = &self.output {
            write(&report, folder)?;
        }
        if let Some(advice) = self.advice(&report) {
            print(&advice);
        }
        Ok(if report.passed { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }

    fn advice(&self, report: &Report) -> Option<String> {
        match &self.output {
            _ if self.json => None,
            Some(folder) => Some(format!("The report is in {}", shown(folder))),
            None if report.passed => None,
            None => Some(format!("For files to attach to a bug report: {}", advice::command("self-test -o report"))),
        }
    }
}

fn survey() -> Survey {
    let (diagnosis, screen) = codogotchi_desktop::diagnose_with_screen();
    let area = screen.map(|screen| screen.monitor.work_area).unwrap_or_default();
    Survey {
        backend: diagnosis.backend.map(str::to_owned),
        adapter: diagnosis.adapter,
        alpha_mode: diagnosis.alpha_mode,
        failure: diagnosis.failure.or_else(|| screen.is_none().then(|| "no monitor is connected".into())),
        blends: screen.is_some_and(|screen| screen.blends),
        work_area: [area.min_x(), area.min_y(), area.width(), area.height()],
        units_per_logical: screen.map_or(1.0, |screen| screen.monitor.units_per_logical),
    }
}

fn write(report: &Report, folder: &Path) -> Result<()> {
    for (name, contents) in [(TEXT, report.to_string()), (JSON, format!("{:#}\n", serde_json::to_value(report)?))] {
        fs::write(folder.join(name), contents).with_context(|| cannot_write(&folder.join(name)))?;
    }
    let path = folder.join(PICTURE);
    match &report.picture {
        Some(picture) => picture.save(&path).with_context(|| cannot_write(&path)),
        // That of an earlier run would pass for this one's.
        None => match fs::remove_file(&path) {
            Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error).with_context(|| cannot_write(&path)),
            _ => Ok(()),
        },
    }
}

fn cannot_write(path: &Path) -> String {
    format!("the report cannot be written to {}", shown(path))
}
