//! Checks a pet against the rules of the app that it is meant for.

mod codex;
mod codogotchi;
mod common;
mod craft;
mod input;
mod pi_sprite;
mod report;

use std::path::Path;

use crate::advice;
use crate::atlas::Alpha;
use crate::sheets::SheetKind;
use input::Input;
use report::Rule;
pub use report::{Finding, Layer, Profile, Report, Severity, Source};

const MEANING: Rule = Rule::new("meaning").unknown().source(Source::Ours);
const NO_MANIFEST: Rule = Rule::new("manifest").unknown().source(Source::Ours);

/// Every finding in a folder, a zip, a manifest or one image: errors first.
pub fn validate(path: &Path, profile: Profile) -> Report {
    let mut report = Report::new(profile);
    let Some(input) = Input::open(path, &mut report) else { return report };
    match profile {
        Profile::Default => check_drawable(&input, &mut report),
        Profile::Codogotchi => codogotchi::check(&input, &mut report),
        Profile::Codex => codex::check(&input, codex::V1, &mut report),
        Profile::CodexV2 => codex::check(&input, codex::V2, &mut report),
        Profile::WebUpload => codex::check_upload(&input, &mut report),
        Profile::PiSprite => pi_sprite::check(&input, &mut report),
        Profile::Studio => {
            check_drawable(&input, &mut report);
            craft::check(&input, &mut report);
        }
    }
    if input.lone_image.is_some() && profile != Profile::WebUpload {
        report.add(NO_MANIFEST, path, "only this image was checked", "name the pet's folder to check the rest");
    }
    let remedy = match input.lone_image {
        Some(_) => "look at the image".to_owned(),
        None => {
            let preview = advice::command(&["pet", "preview", &advice::argument(path), "-o", "preview"]);
            format!("look at it with {preview}")
        }
    };
    report.add(MEANING, path, "whether each row shows the right action", remedy);
    report.findings.sort_by_key(|finding| (finding.severity, finding.layer));
    report
}

fn check_drawable(input: &Input, report: &mut Report) {
    let pet = &input.pet;
    let warnings = match &input.lone_image {
        Some(sheet) if sheet.kind != SheetKind::Codex => pet.load_optional(sheet, Alpha::Straight).map(|_| Vec::new()),
        Some(_) => pet.load_base(Alpha::Straight).map(|atlas| atlas.warnings),
        None if input.base_name(report).is_none() => Ok(pet.check_without_base()),
        None => pet.check().or_else(|error| {
            report.add_fault(Severity::Error, &error);
            Ok(pet.check_without_base())
        }),
    };
    for warning in report.require(warnings).unwrap_or_default() {
        report.add_fault(Severity::Warning, &warning);
    }
}
