//! `pet validate`.

use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use codogotchi_pets::validate::{Finding, Profile, Report, Severity, Source, validate};

use crate::commands::output::{exit_code, print_json, shown};

pub fn run(path: &Path, profile: Profile, as_json: bool) -> anyhow::Result<ExitCode> {
    let report = validate(path, profile);
    let printed =
        if as_json { print_json(serde_json::to_string_pretty(&report)?) } else { print_report(path, &report) };
    exit_code(report.ok, printed)
}

fn print_report(path: &Path, report: &Report) -> anyhow::Result<()> {
    let mut out = io::stdout().lock();
    report.findings.iter().try_for_each(|finding| write_finding(&mut out, finding))?;
    Ok(write_verdict(&mut out, path, report)?)
}

pub fn write_finding(out: &mut impl Write, finding: &Finding) -> io::Result<()> {
    let Finding { severity, rule, layer, message, remedy, .. } = finding;
    let place = |label, number: Option<u32>| number.map(|number| format!(", {label} {number}")).unwrap_or_default();
    let (file, row, column) = (shown(&finding.file), place("row", finding.row), place("column", finding.column));
    let source = match finding.source {
        Source::Official => "an official rule",
        Source::Community => "a community's rule",
        Source::Ours => "this program's rule",
    };
    writeln!(out, "{severity}: {file}{row}{column}: {message}")?;
    match severity {
        Severity::Unknown => writeln!(out, "    {remedy}"),
        _ => writeln!(out, "    {remedy} [{rule}: {layer}, {source}]"),
    }
}

pub fn write_verdict(out: &mut impl Write, path: &Path, report: &Report) -> io::Result<()> {
    let count = |severity: Severity| match report.findings.iter().filter(|finding| finding.severity == severity).count()
    {
        1 => format!("1 {severity}"),
        count => format!("{count} {severity}s"),
    };
    let (verdict, errors, warnings) =
        (if report.ok { "passes" } else { "fails" }, count(Severity::Error), count(Severity::Warning));
    writeln!(out, "{} {verdict} the {} profile: {errors}, {warnings}.", shown(path), report.profile)
}
