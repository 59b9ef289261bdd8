//! Connecting agents to the pet, and disconnecting them.

mod backup;
mod command;
mod edit;
mod hook_binary;
mod hook_config;
mod machine;
mod settings;
mod splice;

use std::io;
use std::path::{Path, PathBuf};

use codogotchi_files::json::JsonError;
use codogotchi_files::{FileError, plain_text, read_bounded};
use codogotchi_specs::Agent;
use codogotchi_specs::spec::{Version, VersionCheck};

use crate::fields::Fields;
use crate::program::is_program;
use backup::Backup;
use command::{HookCommand, PLUGIN_MARK};
pub use edit::SettingsEdit;
use hook_config::HookConfig;
use machine::Machine;
use settings::Entry;

const SIZE_LIMIT: u64 = 8 << 20;
const BYTE_ORDER_MARK: &str = "\u{FEFF}";

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SetupError {
    #[error("your home folder is not known; set HOME")]
    NoHome,
    #[error("{}: this path is not Unicode, so no settings file can hold it; set CODOGOTCHI_HOME to another", shown(.0))]
    NotUnicode(PathBuf),
    #[error("{0}; the file was left as it is, so mend it and try again")]
    Unreadable(FileError),
    #[error("{0}; the settings were not changed, so make it writable and try again")]
    Unwritable(FileError),
    #[error("{}: codogotchi did not write this file; move it away and try again", shown(.0))]
    NotOurs(PathBuf),
    #[error("{}: something else changed it meanwhile; try again", shown(.0))]
    ChangedMeanwhile(PathBuf),
    #[error(
        "{}: the hook cannot be put there and run: {cause}; make room, or set CODOGOTCHI_HOME to a folder where programs may run",
        shown(path)
    )]
    Hook { path: PathBuf, cause: io::Error },
}

fn shown(path: &Path) -> String {
    plain_text(&path.to_string_lossy())
}

codogotchi_core::named_enum! {
    /// Whether our hooks are in an agent's file.
    pub enum HookState as "connection" {
        Connected = "connected",
        /// Some of our entries are there, but installing again would mend or complete them.
        Outdated = "outdated",
        Disconnected = "disconnected",
    }
}

/// The agents' settings on this machine, and the hook that they are to call.
pub struct Setup {
    machine: Machine,
    our_folder: PathBuf,
    hook: PathBuf,
    command: HookCommand,
}

/// An agent's file as it is now.
struct CurrentFile {
    path: PathBuf,
    /// `None` if there is no file.
    contents: Option<String>,
}

impl CurrentFile {
    fn read(path: PathBuf) -> Result<Self, SetupError> {
        let contents = match read_bounded(&path, SIZE_LIMIT) {
            Ok(bytes) => {
                let not_utf8 = || FileError::new(&path, io::Error::other("it is not UTF-8, which agents need"));
                let text = String::from_utf8(bytes).ok().filter(|text| !text.contains('\0'));
                Some(text.ok_or_else(|| SetupError::Unreadable(not_utf8()))?)
            }
            Err(error) if error.is_not_found() => None,
            Err(error) => return Err(SetupError::Unreadable(error)),
        };
        Ok(Self { path, contents })
    }

    /// Its byte order mark, if it has one, and the rest.
    fn split(&self) -> (&str, &str) {
        let contents = self.contents.as_deref().unwrap_or_default();
        contents.split_at(if contents.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.len() } else { 0 })
    }

    fn text(&self) -> &str {
        self.split().1
    }

    fn is_our_plugin(&self) -> bool {
        self.text().starts_with(PLUGIN_MARK)
    }

    fn unreadable(&self) -> impl Fn(JsonError) -> SetupError {
        |error| SetupError::Unreadable(FileError::new(&self.path, error))
    }
}

impl Setup {
    /// `our_folder` is the product's home folder, and `hook` the path in it for the copy of the hook.
    pub fn new(our_folder: &Path, hook: &Path) -> Result<Self, SetupError> {
        let machine = Machine::current().ok_or(SetupError::NoHome)?;
        let text = |path: &Path| path.to_str().map(str::to_owned).ok_or_else(|| SetupError::NotUnicode(path.into()));
        let is_usual = our_folder == machine.home().join(".codogotchi");
        let home = (!is_usual).then(|| text(our_folder)).transpose()?;
        let command = HookCommand { program: text(hook)?, home, windows: cfg!(windows) };
        Ok(Self { machine, our_folder: our_folder.to_owned(), hook: hook.to_owned(), command })
    }

    /// Whether the agent seems to be installed.
    pub fn is_present(&self, agent: Agent) -> bool {
        self.machine.is_present(agent)
    }

    /// Whether the agent is present, or has hooks of ours in a file that is its own.
    ///
    /// Hooks in a file that it only shares are no sign of it.
    pub fn is_in_use(&self, agent: Agent) -> bool {
        let has_hooks = || matches!(self.connection(agent), Ok(HookState::Connected | HookState::Outdated));
        self.is_present(agent) || (agent.hooks_owner() == agent && has_hooks())
    }

    /// The file that connects it. Two agents may share one.
    pub fn file(&self, agent: Agent) -> PathBuf {
        self.machine.file(agent)
    }

    /// Reads one file and starts no program.
    pub fn connection(&self, agent: Agent) -> Result<HookState, SetupError> {
        let current = CurrentFile::read(self.file(agent))?;
        let (has_some, has_all) = match HookConfig::new(agent, &self.command) {
            HookConfig::Plugin(source) => (current.is_our_plugin(), current.text() == source),
            HookConfig::Hooks(layout, entries) => {
                settings::contents(current.text(), layout).map_err(current.unreadable())?;
                let found = settings::installed(current.text(), layout).map_err(current.unreadable())?;
                let is_right = |entry: &Entry| match found.iter().find(|(event, _)| event == entry.event) {
                    Some((_, handler)) => *handler == entry.handler,
                    None => entry.since.is_some(),
                };
                (!found.is_empty(), entries.iter().all(is_right))
            }
        };
        Ok(match (has_some, has_all && is_program(&self.hook)) {
            (false, _) => HookState::Disconnected,
            (true, false) => HookState::Outdated,
            (true, true) => HookState::Connected,
        })
    }

    /// Whether its hooks were installed for a version that had no event for Esc. Reads one file at most.
    pub fn lacks_interrupt_hook(&self, agent: Agent) -> bool {
        let Some(interrupt) = agent.spec().version.as_ref().and_then(|check| check.interrupt_event) else {
            return false;
        };
        let HookConfig::Hooks(layout, _) = HookConfig::new(agent, &self.command) else { return false };
        let Ok(current) = CurrentFile::read(self.file(agent)) else { return false };
        let found = settings::installed(current.text(), layout).unwrap_or_default();
        !found.is_empty() && found.iter().all(|(event, _)| event != interrupt.0)
    }

    /// What connecting this agent would change. Nothing is written until [`Self::apply`].
    pub fn plan_install(&self, agent: Agent) -> Result<SettingsEdit, SetupError> {
        let current = CurrentFile::read(self.file(agent))?;
        let (layout, mut entries) = match HookConfig::new(agent, &self.command) {
            HookConfig::Hooks(layout, entries) => (layout, entries),
            HookConfig::Plugin(source) if current.contents.is_none() || current.is_our_plugin() => {
                let is_first = current.contents.is_none();
                return Ok(SettingsEdit::install(
                    current,
                    source,
                    is_first,
                    notes_for(agent, &serde_json::Value::Null),
                ));
            }
            HookConfig::Plugin(_) => return Err(SetupError::NotOurs(current.path)),
        };
        let (mark, text) = current.split();
        let mut notes = notes_for(agent, &settings::contents(text, layout).map_err(current.unreadable())?);
        let found = settings::installed(text, layout).map_err(current.unreadable())?;
        if let Some(check) = &agent.spec().version {
            notes.extend(keep_known_events(&mut entries, check, self.machine.version(agent, check), &found));
        }
        if !mark.is_empty() {
            notes.push("This file begins with a byte order mark, which some agents reject: save it without one.");
        }
        let original = self.original(&current).filter(|_| !found.is_empty());
        let edited = settings::install(text, layout, &entries, original.as_deref()).map_err(current.unreadable())?;
        let edited = format!("{mark}{edited}");
        Ok(SettingsEdit::install(current, edited, found.is_empty(), notes))
    }

    /// What disconnecting this agent would change. Nothing is written until [`Self::apply`].
    pub fn plan_uninstall(&self, agent: Agent) -> Result<SettingsEdit, SetupError> {
        let current = CurrentFile::read(self.file(agent))?;
        let after = match HookConfig::new(agent, &self.command) {
            HookConfig::Plugin(_) => current.contents.clone().filter(|_| !current.is_our_plugin()),
            HookConfig::Hooks(layout, _) => {
                let (mark, text) = current.split();
                let original = self.original(&current);
                let edited = settings::uninstall(text, layout, original.as_deref()).map_err(current.unreadable())?;
                let was_missing = self.backup(&current.path).created().is_some_and(|created| created > 0);
                let is_gone = current.contents.is_none() || (edited != text && edited.is_empty() && was_missing);
                (!is_gone).then(|| format!("{mark}{edited}"))
            }
        };
        Ok(SettingsEdit::uninstall(current, after))
    }

    /// Makes a planned change, and returns where the file was copied first.
    pub fn apply(&self, edit: &SettingsEdit) -> Result<Option<PathBuf>, SetupError> {
        if edit.needs_hook() {
            self.refresh_hook()?;
        }
        edit.write(&self.backup(edit.file()))
    }

    /// Puts this version's hook in its place and tries it, unless it or a newer one is there.
    pub fn refresh_hook(&self) -> Result<(), SetupError> {
        hook_binary::refresh(&self.hook).map_err(|cause| SetupError::Hook { path: self.hook.clone(), cause })
    }

    fn backup(&self, file: &Path) -> Backup {
        Backup::new(&self.our_folder, file)
    }

    fn original(&self, current: &CurrentFile) -> Option<String> {
        self.backup(&current.path).original().map(|text| text.trim_start_matches(BYTE_ORDER_MARK).to_owned())
    }
}

/// What is left for the user to do, given the contents of the agent's file.
fn notes_for(agent: Agent, settings: &serde_json::Value) -> Vec<&'static str> {
    let settings = settings.to_string();
    let fields = Fields::of_document(&settings);
    agent.spec().notes.iter().filter(|note| fields.all_hold(&note.when)).map(|note| note.text.0).collect()
}

/// Drops the events that this version of the agent would reject, and says what that costs.
fn keep_known_events(
    entries: &mut Vec<Entry>,
    check: &VersionCheck,
    version: Option<Version>,
    installed: &[(String, serde_json::Value)],
) -> Option<&'static str> {
    let all = entries.len();
    entries.retain(|entry| {
        let is_known = entry.since.is_none_or(|since| since <= version.unwrap_or(check.assumed));
        let is_installed = installed.iter().any(|(event, _)| event == entry.event);
        is_known || (version.is_none() && is_installed)
    });
    let note = if version.is_some() { check.note_if_old } else { check.note_if_unknown };
    (entries.len() < all).then_some(note.0)
}

/// The text of an agent's settings after both edits, with no file involved. `None` if installing refuses it.
#[cfg(feature = "fuzzing")]
pub fn install_then_uninstall(agent: Agent, text: &str) -> Option<String> {
    let command = HookCommand { program: "/home/bin/codogotchi-hook".to_owned(), home: None, windows: false };
    let HookConfig::Hooks(layout, entries) = HookConfig::new(agent, &command) else { return None };
    let installed = settings::install(text, layout, &entries, None).ok()?;
    Some(settings::uninstall(&installed, layout, Some(text)).unwrap_or(installed))
}
