//! The report of a validation: its findings, and the rules that they cite.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use codogotchi_core::named_enum;
use codogotchi_files::plain_text;
use serde::{Serialize, Serializer};

use crate::error::{Fault, PetError, plain_cause};

named_enum! {
    #[derive(Default)]
    pub enum Profile as "profile" {
        /// Whether this program can draw the pet.
        #[default]
        Default = "default",
        /// The Codogotchi app for macOS.
        Codogotchi = "codogotchi",
        Codex = "codex",
        CodexV2 = "codex-v2",
        WebUpload = "web-upload",
        PiSprite = "pi-sprite",
        /// The default profile, and craft.
        Studio = "studio",
    }
}

named_enum! {
    pub enum Severity as "severity" {
        /// Fails the check.
        Error = "error",
        Warning = "warning",
        /// Something that the files cannot show.
        Unknown = "unknown",
    }
}

named_enum! {
    pub enum Layer as "layer" {
        Syntax = "syntax",
        /// Whether the files are there, whole, and what they claim to be.
        Bytes = "bytes",
        Conformance = "conformance",
        Craft = "craft",
    }
}

named_enum! {
    /// Whose rule it is.
    pub enum Source as "source" {
        /// The target app's makers'.
        Official = "official",
        Community = "community",
        /// This program's.
        Ours = "ours",
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Finding {
    pub severity: Severity,
    pub rule: &'static str,
    pub layer: Layer,
    pub source: Source,
    #[serde(serialize_with = "lossy")]
    pub file: PathBuf,
    /// From 0, as is the column.
    pub row: Option<u32>,
    pub column: Option<u32>,
    pub message: String,
    pub remedy: String,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Report {
    pub profile: Profile,
    /// No finding is an error.
    pub ok: bool,
    pub findings: Vec<Finding>,
}

fn lossy<S: Serializer>(path: &Path, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&path.to_string_lossy())
}

#[derive(Clone, Copy)]
pub(super) struct Rule {
    name: &'static str,
    severity: Severity,
    layer: Layer,
    source: Source,
}

impl Rule {
    /// An error against an official format, until the methods below say otherwise.
    pub const fn new(name: &'static str) -> Self {
        Self { name, severity: Severity::Error, layer: Layer::Conformance, source: Source::Official }
    }

    pub const fn warning(self) -> Self {
        Self { severity: Severity::Warning, ..self }
    }

    pub const fn unknown(self) -> Self {
        Self { severity: Severity::Unknown, ..self }
    }

    pub const fn layer(self, layer: Layer) -> Self {
        Self { layer, ..self }
    }

    pub const fn source(self, source: Source) -> Self {
        Self { source, ..self }
    }
}

impl Report {
    pub(super) fn new(profile: Profile) -> Self {
        Self { profile, ok: true, findings: Vec::new() }
    }

    pub(super) fn add(&mut self, rule: Rule, file: &Path, message: impl Display, remedy: impl Display) -> &mut Finding {
        let Rule { name, severity, layer, source } = rule;
        self.ok &= severity != Severity::Error;
        self.findings.push_mut(Finding {
            severity,
            rule: name,
            layer,
            source,
            file: file.to_owned(),
            row: None,
            column: None,
            message: plain_cause(&message.to_string()),
            remedy: plain_text(&remedy.to_string()),
        })
    }

    /// What the loader has to say.
    pub(super) fn add_fault(&mut self, severity: Severity, error: &PetError) {
        let layer = match error.fault {
            Fault::Json => Layer::Syntax,
            Fault::Value | Fault::Grid | Fault::Blank | Fault::StalePath | Fault::Orphan | Fault::Deprecated => {
                Layer::Conformance
            }
            _ => Layer::Bytes,
        };
        let rule = Rule { name: error.fault.name(), severity, layer, source: Source::Ours };
        if !self.findings.iter().any(|other| other.file == error.file && other.message == error.cause) {
            self.add(rule, &error.file, &error.cause, &error.remedy);
        }
    }

    /// The value, or else a finding.
    pub(super) fn require<T>(&mut self, result: Result<T, PetError>) -> Option<T> {
        result.inspect_err(|error| self.add_fault(Severity::Error, error)).ok()
    }
}

impl Finding {
    pub(super) fn at(&mut self, row: u32, column: impl Into<Option<u32>>) {
        (self.row, self.column) = (Some(row), column.into());
    }
}
