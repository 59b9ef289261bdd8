//! Works out what connecting or disconnecting an agent would change. Nothing here writes.

use std::path::PathBuf;

use codogotchi_specs::Agent;
use codogotchi_specs::spec::VersionCheck;
use serde_json::Value;

use super::current_file::{BYTE_ORDER_MARK, CurrentFile};
use super::edit::{Goal, SettingsEdit};
use super::hook_config::HookConfig;
use super::settings::{self, Entry};
use super::version::{self, KnownVersion, Lookup};
use super::{Setup, SetupError, backup};
use crate::fields::Fields;

impl Setup {
    /// What connecting this agent would change. Nothing is written until [`Self::apply`].
    pub fn plan_install(&self, agent: Agent) -> Result<SettingsEdit, SetupError> {
        let version = version::find(&self.machine, agent, Lookup::RunProgram);
        self.plan(agent, self.file(agent), Goal::Install(version))
    }

    /// What disconnecting this agent would change. Nothing is written until [`Self::apply`].
    pub fn plan_uninstall(&self, agent: Agent) -> Result<SettingsEdit, SetupError> {
        self.plan(agent, self.file(agent), Goal::Uninstall)
    }

    /// The same for the files that were connected while a variable such as `CODEX_HOME` had another value.
    pub fn plan_uninstall_elsewhere(&self) -> Vec<Result<SettingsEdit, SetupError>> {
        let is_usual = |path: &PathBuf| Agent::ALL.iter().any(|&agent| self.file(agent) == *path);
        let plan = |path: PathBuf| {
            let current = CurrentFile::read(path).ok()?;
            let agent = Agent::ALL.iter().copied().find(|&agent| self.is_called_for(agent, &current))?;
            Some(self.plan(agent, current.path, Goal::Uninstall))
        };
        backup::edited_files(&self.our_folder).into_iter().filter(|path| !is_usual(path)).filter_map(plan).collect()
    }

    /// Whether the file calls this very copy of the hook, as this agent's.
    pub(super) fn is_called_for(&self, agent: Agent, current: &CurrentFile) -> bool {
        match HookConfig::new(agent, &self.command) {
            HookConfig::Plugin(_) => current.text().contains(&self.command.plugin_constant(agent)),
            HookConfig::Hooks(layout, entries) => {
                let found = settings::installed(current.text(), layout).unwrap_or_default();
                found.iter().any(|(_, handler)| entries.iter().any(|entry| entry.handler == *handler))
            }
        }
    }

    pub(super) fn plan(&self, agent: Agent, path: PathBuf, goal: Goal) -> Result<SettingsEdit, SetupError> {
        let before = CurrentFile::read_to_edit(path)?;
        let mut edit = SettingsEdit { agent, goal, before, after: None, is_first_install: false, notes: Vec::new() };
        match edit.goal.clone() {
            Goal::Install(version) => self.add_hooks(&mut edit, version.as_ref())?,
            Goal::Uninstall => edit.after = self.without_hooks(agent, &edit.before)?,
            Goal::RequestHooks => self.set_request_hooks(&mut edit)?,
        }
        Ok(edit)
    }

    fn add_hooks(&self, edit: &mut SettingsEdit, version: Option<&KnownVersion>) -> Result<(), SetupError> {
        let (agent, current) = (edit.agent, &edit.before);
        let (layout, mut entries) = match self.hook_config(agent, current.text()) {
            HookConfig::Hooks(layout, entries) => (layout, entries),
            HookConfig::Plugin(source) if current.contents.is_none() || current.is_our_plugin() => {
                edit.is_first_install = current.contents.is_none();
                edit.notes = notes_for(agent, &Value::Null);
                edit.after = Some(source);
                return Ok(());
            }
            HookConfig::Plugin(_) => return Err(SetupError::NotOurs(current.path.clone())),
        };
        let (mark, text) = current.split();
        edit.notes = notes_for(agent, &settings::contents(text, layout).map_err(current.unreadable())?);
        let found = settings::installed(text, layout).map_err(current.unreadable())?;
        if let Some(check) = &agent.spec().version {
            edit.notes.extend(keep_known_events(&mut entries, check, version, &found));
        }
        if !mark.is_empty() {
            edit.notes.push("This file begins with a byte order mark, which some agents reject: save it without one.");
        }
        let original = self.original(current).filter(|_| !found.is_empty());
        let edited = settings::install(text, layout, &entries, original.as_deref()).map_err(current.unreadable())?;
        edit.is_first_install = found.is_empty();
        edit.after = Some(format!("{mark}{edited}"));
        Ok(())
    }

    /// `None` if there is to be no file.
    fn without_hooks(&self, agent: Agent, current: &CurrentFile) -> Result<Option<String>, SetupError> {
        let HookConfig::Hooks(layout, _) = HookConfig::new(agent, &self.command) else {
            return Ok(current.contents.clone().filter(|_| !current.is_our_plugin()));
        };
        let (mark, text) = current.split();
        let original = self.original(current);
        let edited = settings::uninstall(text, layout, original.as_deref()).map_err(current.unreadable())?;
        let was_missing = self.backup(&current.path).created().is_some_and(|created| created > 0);
        let is_gone = current.contents.is_none() || (edited != text && edited.is_empty() && was_missing);
        Ok((!is_gone).then(|| format!("{mark}{edited}")))
    }

    pub(super) fn original(&self, current: &CurrentFile) -> Option<String> {
        self.backup(&current.path).original().map(|text| text.trim_start_matches(BYTE_ORDER_MARK).to_owned())
    }
}

/// What is left for the user to do, given the contents of the agent's file.
fn notes_for(agent: Agent, settings: &Value) -> Vec<&'static str> {
    let settings = settings.to_string();
    let fields = Fields::of_document(&settings);
    agent.spec().notes.iter().filter(|note| fields.all_hold(&note.when)).map(|note| note.text.0).collect()
}

/// Drops the events that this version of the agent would reject, and says what that costs.
///
/// One that is installed already goes only on the word of the program itself.
pub(super) fn keep_known_events(
    entries: &mut Vec<Entry>,
    check: &VersionCheck,
    version: Option<&KnownVersion>,
    installed: &[(String, Value)],
) -> Option<&'static str> {
    let all = entries.len();
    entries.retain(|entry| {
        let Some(since) = entry.since else { return true };
        let is_known = since <= version.map_or(check.assumed, |version| version.oldest);
        let is_surely_rejected = version.and_then(|version| version.of_program).is_some_and(|program| program < since);
        is_known || (!is_surely_rejected && installed.iter().any(|(event, _)| event == entry.event))
    });
    let note = if version.is_some() { check.note_if_old } else { check.note_if_unknown };
    (entries.len() < all).then_some(note.0)
}
