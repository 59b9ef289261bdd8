//! Connecting agents to the pet, and disconnecting them.

mod backup;
mod binary;
mod change;
mod command;
mod machine;
mod settings;
mod splice;

use std::io;
use std::path::{Path, PathBuf};

use codogotchi_core::agent::Agent;
use codogotchi_files::json::JsonError;
use codogotchi_files::{FileError, plain_text, read_bounded};

use crate::adapters::adapter;
pub(crate) use crate::program::Version;
use crate::program::is_program;
use backup::Backup;
pub use change::Change;
pub(crate) use command::HookCommand;
use command::PLUGIN_MARK;
pub(crate) use machine::Machine;
pub(crate) use settings::{Entry, Layout};

/// What agents are told to allow the hook. It gives up by itself before that.
pub(crate) const TIMEOUT_SECONDS: u32 = 5;
const SIZE_LIMIT: u64 = 8 << 20;
const BYTE_ORDER_MARK: &str = "\u{FEFF}";

/// What connects an agent.
pub(crate) enum Wiring {
    /// Entries in a JSON file that may hold other things.
    Hooks(Layout, Vec<Entry>),
    /// A file that is all ours.
    Plugin(String),
}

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
    pub enum Connection as "connection" {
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
struct Current {
    path: PathBuf,
    /// `None` if there is no file.
    whole: Option<String>,
}

impl Current {
    fn read(path: PathBuf) -> Result<Self, SetupError> {
        let whole = match read_bounded(&path, SIZE_LIMIT) {
            Ok(bytes) => {
                let not_utf8 = || FileError::new(&path, io::Error::other("it is not UTF-8, which agents need"));
                let text = String::from_utf8(bytes).ok().filter(|text| !text.contains('\0'));
                Some(text.ok_or_else(|| SetupError::Unreadable(not_utf8()))?)
            }
            Err(error) if error.is_not_found() => None,
            Err(error) => return Err(SetupError::Unreadable(error)),
        };
        Ok(Self { path, whole })
    }

    /// Its byte order mark, if it has one, and the rest.
    fn split(&self) -> (&str, &str) {
        let whole = self.whole.as_deref().unwrap_or_default();
        whole.split_at(if whole.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.len() } else { 0 })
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
    /// `our_folder` is the product's home folder, and `hook` the place in it for the copy of the hook.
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
        adapter(agent).is_present(&self.machine)
    }

    /// The file that connects it. Two agents may share one.
    pub fn file(&self, agent: Agent) -> PathBuf {
        adapter(agent).file(&self.machine)
    }

    /// Reads one file and starts no program.
    pub fn connection(&self, agent: Agent) -> Result<Connection, SetupError> {
        let current = Current::read(self.file(agent))?;
        let (has_some, has_all) = match adapter(agent).wiring(&self.command) {
            Wiring::Plugin(source) => (current.is_our_plugin(), current.text() == source),
            Wiring::Hooks(layout, entries) => {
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
            (false, _) => Connection::Disconnected,
            (true, false) => Connection::Outdated,
            (true, true) => Connection::Connected,
        })
    }

    /// Whether its hooks were installed for a version that had no event for Esc. Reads one file at most.
    pub fn lacks_interrupt_hook(&self, agent: Agent) -> bool {
        const EVENT: &str = "Interrupt";
        let Wiring::Hooks(layout, entries) = adapter(agent).wiring(&self.command) else { return false };
        let installed = || settings::installed(Current::read(self.file(agent)).ok()?.text(), layout).ok();
        entries.iter().any(|entry| entry.event == EVENT && entry.since.is_some())
            && installed().is_some_and(|found| !found.is_empty() && found.iter().all(|(event, _)| event != EVENT))
    }

    /// What connecting this agent would change. Nothing is written until [`Self::apply`].
    pub fn plan_install(&self, agent: Agent) -> Result<Change, SetupError> {
        let adapter = adapter(agent);
        let current = Current::read(self.file(agent))?;
        let (layout, mut entries) = match adapter.wiring(&self.command) {
            Wiring::Hooks(layout, entries) => (layout, entries),
            Wiring::Plugin(source) if current.whole.is_none() || current.is_our_plugin() => {
                let is_first = current.whole.is_none();
                return Ok(Change::install(current, source, is_first, Vec::new()));
            }
            Wiring::Plugin(_) => return Err(SetupError::NotOurs(current.path)),
        };
        let (mark, text) = current.split();
        let mut notes = adapter.notes(&settings::contents(text, layout).map_err(current.unreadable())?);
        let found = settings::installed(text, layout).map_err(current.unreadable())?;
        notes.extend(keep_known_events(&mut entries, adapter.version(&self.machine), &found));
        if !mark.is_empty() {
            notes.push("This file begins with a byte order mark, which some agents reject: save it without one.");
        }
        let original = self.original(&current).filter(|_| !found.is_empty());
        let edited = settings::install(text, layout, &entries, original.as_deref()).map_err(current.unreadable())?;
        let edited = format!("{mark}{edited}");
        Ok(Change::install(current, edited, found.is_empty(), notes))
    }

    /// What disconnecting this agent would change. Nothing is written until [`Self::apply`].
    pub fn plan_uninstall(&self, agent: Agent) -> Result<Change, SetupError> {
        let current = Current::read(self.file(agent))?;
        let after = match adapter(agent).wiring(&self.command) {
            Wiring::Plugin(_) => current.whole.clone().filter(|_| !current.is_our_plugin()),
            Wiring::Hooks(layout, _) => {
                let (mark, text) = current.split();
                let original = self.original(&current);
                let edited = settings::uninstall(text, layout, original.as_deref()).map_err(current.unreadable())?;
                let was_missing = self.backup(&current.path).created().is_some_and(|created| created > 0);
                let is_gone = current.whole.is_none() || (edited != text && edited.is_empty() && was_missing);
                (!is_gone).then(|| format!("{mark}{edited}"))
            }
        };
        Ok(Change::uninstall(current, after))
    }

    /// Makes a planned change, and returns where the file was copied first.
    pub fn apply(&self, change: &Change) -> Result<Option<PathBuf>, SetupError> {
        if change.needs_hook() {
            self.refresh_hook()?;
        }
        change.write(&self.backup(change.file()))
    }

    /// Puts this version's hook in its place and tries it, unless it or a newer one is there.
    pub fn refresh_hook(&self) -> Result<(), SetupError> {
        binary::refresh(&self.hook).map_err(|cause| SetupError::Hook { path: self.hook.clone(), cause })
    }

    fn backup(&self, file: &Path) -> Backup {
        Backup::new(&self.our_folder, file)
    }

    fn original(&self, current: &Current) -> Option<String> {
        self.backup(&current.path).original().map(|text| text.trim_start_matches(BYTE_ORDER_MARK).to_owned())
    }
}

/// Drops the events that this version of the agent would reject, and says what that costs.
fn keep_known_events(
    entries: &mut Vec<Entry>,
    version: Option<Version>,
    installed: &[(String, serde_json::Value)],
) -> Option<&'static str> {
    /// Taken for the version when it cannot be asked: old enough that nobody is likely to run an older one.
    const ASSUMED: Version = [2, 1, 0];
    let all = entries.len();
    entries.retain(|entry| {
        let is_installed = || installed.iter().any(|(event, _)| event == entry.event);
        entry.since <= version.or(Some(ASSUMED)) || (version.is_none() && is_installed())
    });
    (entries.len() < all).then_some(match version {
        Some(_) => "This version does not report every event, Esc among them: update it, then install again.",
        None => "Its version is not known, so Esc and API errors are not reported: put it on PATH, then install again.",
    })
}

/// The text of an agent's settings after both edits, with no file involved. `None` if installing refuses it.
#[cfg(feature = "fuzzing")]
pub fn install_then_uninstall(agent: Agent, text: &str) -> Option<String> {
    let command = HookCommand { program: "/home/bin/codogotchi-hook".to_owned(), home: None, windows: false };
    let Wiring::Hooks(layout, entries) = adapter(agent).wiring(&command) else { return None };
    let installed = settings::install(text, layout, &entries, None).ok()?;
    Some(settings::uninstall(&installed, layout, Some(text)).unwrap_or(installed))
}
