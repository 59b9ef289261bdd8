//! What the self-test found, as text and as JSON.

use std::env::consts::{ARCH, OS};
use std::fmt;
use std::time::Duration;

use codogotchi_files::plain_text;
use image::RgbImage;
use serde::Serialize;

use crate::picture;
use crate::survey::Survey;

codogotchi_core::named_enum! {
    /// In the order that they run.
    #[non_exhaustive]
    pub enum Check as "check" {
        Start = "start",
        OnTop = "on_top",
        Transparency = "transparency",
        Blending = "blending",
        ClearClick = "clear_click",
        SolidClick = "solid_click",
        Drag = "drag",
        Hook = "hook",
        Menu = "menu",
        Tray = "tray",
        LostDevice = "lost_device",
        Taskbar = "taskbar",
        Keyboard = "keyboard",
    }
}

codogotchi_core::named_enum! {
    pub enum Verdict as "verdict" {
        Passed = "passed",
        Failed = "failed",
        /// It cannot run here.
        Skipped = "skipped",
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Finding {
    pub name: Check,
    pub verdict: Verdict,
    /// What was seen, or why nothing could be.
    pub detail: String,
}

/// It names no file, window or program of the user's.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Report {
    pub version: &'static str,
    pub system: String,
    pub backend: Option<String>,
    pub adapter: Option<String>,
    pub alpha_mode: Option<String>,
    /// No check failed.
    pub passed: bool,
    pub seconds: f64,
    pub checks: Vec<Finding>,
    /// The last of what the pet printed.
    pub log: Vec<String>,
    /// The check that each part of the picture is from, row by row.
    pub pictured: Vec<Check>,
    #[serde(skip)]
    pub picture: Option<RgbImage>,
}

impl Report {
    pub(crate) fn new(
        survey: &Survey,
        checks: Vec<Finding>,
        log: Vec<String>,
        pictures: Vec<(Check, RgbImage)>,
        took: Duration,
    ) -> Self {
        let (pictured, pictures): (_, Vec<_>) = pictures.into_iter().unzip();
        Self {
            version: env!("CARGO_PKG_VERSION"),
            system: format!("{OS} {ARCH}"),
            backend: survey.backend.clone(),
            adapter: survey.adapter.clone(),
            alpha_mode: survey.alpha_mode.clone(),
            passed: checks.iter().all(|finding| finding.verdict != Verdict::Failed),
            seconds: (took.as_secs_f64() * 10.0).round() / 10.0,
            checks,
            log,
            pictured,
            picture: picture::side_by_side(&pictures),
        }
    }

    /// The lines that follow the findings.
    pub fn summary(&self) -> Vec<String> {
        let count = |verdict| self.checks.iter().filter(|finding| finding.verdict == verdict).count();
        let (passed, failed, skipped) = (count(Verdict::Passed), count(Verdict::Failed), count(Verdict::Skipped));
        let alpha_mode = self.alpha_mode.as_ref().map(|mode| format!("alpha mode {mode}"));
        let setting = [Some(self.system.clone()), self.backend.clone(), self.adapter.clone(), alpha_mode];
        let setting: Vec<_> = setting.into_iter().flatten().collect();
        let mut lines = vec![
            format!("{passed} passed, {failed} failed and {skipped} could not run here, in {} s.", self.seconds),
            format!("codogotchi {} on {}", self.version, plain_text(&setting.join("; "))),
        ];
        if !self.passed {
            lines.extend(self.log.iter().map(|line| format!("The pet printed: {}", plain_text(line))));
        }
        lines
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{:<8} {:<13} {}", self.verdict, self.name, plain_text(&self.detail))
    }
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.checks.iter().try_for_each(|finding| writeln!(out, "{finding}"))?;
        writeln!(out, "\n{}", self.summary().join("\n"))?;
        if !self.pictured.is_empty() {
            let names: Vec<_> = self.pictured.iter().map(Check::to_string).collect();
            writeln!(out, "The picture shows, row by row: {}.", names.join(", "))?;
        }
        Ok(())
    }
}
