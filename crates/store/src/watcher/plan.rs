//! Which folders to watch, and what an event in each one means.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use codogotchi_files::is_temporary;
use notify::event::ModifyKind;
use notify::{Event, EventKind};

use super::{Change, OtherFile};
use crate::home::{self, Home};

const MOST_SYMLINKS: usize = 8;
const MOST_PET_SUBFOLDERS: usize = 8;
const PET_EXTENSIONS: [&str; 8] = ["json", "zip", "webp", "png", "apng", "gif", "jpg", "jpeg"];

/// Paths are canonical, as some systems report them so.
#[derive(Debug, Clone, PartialEq, Eq)]
enum Rule {
    /// A file, which need not exist.
    File(PathBuf, Change),
    OtherFile(PathBuf, OtherFile),
    /// A folder, or a step on the way to one, whose replacement breaks the watches.
    PathStep(PathBuf, Vec<Change>),
    /// The folder, and its path as the rest of the program spells it.
    Sessions(PathBuf, PathBuf),
    Requests(PathBuf),
    Mirrors(PathBuf),
    Pet(PathBuf),
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(super) struct Plan(Vec<Rule>);

impl Plan {
    pub fn new(home: &Home, pet_paths: &[PathBuf]) -> Self {
        let mut rules = Vec::new();
        let mut folder = |path: &Path, changes: &[Change]| {
            rules.extend(path_steps(path).into_iter().map(|step| Rule::PathStep(step, changes.to_vec())));
            path.canonicalize().ok()
        };
        let root = folder(home.path(), &[Change::Everything]);
        let sessions = folder(&home.join(home::SESSIONS), &[Change::Everything]);
        let requests = folder(&home.join(home::REQUESTS), &[Change::Everything]);
        let mirrors = folder(&home.join(home::MIRRORS), &[Change::Everything]);
        let pets: Vec<_> = pet_paths.iter().filter_map(|pet| folder(pet, &[Change::Everything, Change::Pet])).collect();

        rules.extend(sessions.map(|sessions| Rule::Sessions(sessions, home.join(home::SESSIONS))));
        rules.extend(requests.map(Rule::Requests));
        rules.extend(mirrors.map(Rule::Mirrors));
        for pet in pets {
            if !pet.is_dir() {
                rules.push(Rule::File(pet, Change::Pet));
                continue;
            }
            let inside = fs::read_dir(&pet).into_iter().flatten().flatten().map(|entry| entry.path());
            let subfolders: BTreeSet<_> = inside.filter(|path| !is_hidden(path) && path.is_dir()).collect();
            let subfolders = subfolders.into_iter().take(MOST_PET_SUBFOLDERS).flat_map(|path| path.canonicalize());
            rules.extend(subfolders.chain([pet]).map(Rule::Pet));
        }
        let files = [
            (home::CONFIG, Change::Config),
            (home::HEALTH, Change::Health),
            (home::OLD_STATE, Change::Health),
            (home::OLD_STATE, Change::Session(home.join(home::OLD_STATE))),
            (home::GATE, Change::Gate(home.join(home::GATE))),
            (home::ACKNOWLEDGEMENTS, Change::Acknowledgements),
            (home::DISMISSALS, Change::Dismissals),
            (home::LINKS, Change::Links),
            (home::WINDOW, Change::Window),
            (home::WINDOW_LOCK, Change::Window),
        ];
        for (name, change) in files.into_iter().filter(|_| root.is_some()) {
            rules.extend(path_steps(&home.join(name)).into_iter().map(|step| Rule::File(step, change.clone())));
        }
        let others = [
            (home::JOURNAL, OtherFile::Journal),
            (home::LIMITS, OtherFile::Limits),
            (home::MOD_REPORT, OtherFile::Limits),
        ];
        for (name, file) in others.into_iter().filter(|_| root.is_some()) {
            rules.extend(path_steps(&home.join(name)).into_iter().map(|step| Rule::OtherFile(step, file)));
        }
        Self(rules)
    }

    pub fn folders(&self) -> BTreeSet<PathBuf> {
        let folders = self.0.iter().filter_map(|rule| match rule {
            // FSEvents follows a path through its replacement, and would send all that happens below the parent.
            Rule::PathStep(path, _) if cfg!(target_os = "macos") && path.is_dir() && !path.is_symlink() => {
                Some(path.as_path())
            }
            Rule::File(path, _) | Rule::OtherFile(path, _) | Rule::PathStep(path, _) => path.parent(),
            Rule::Sessions(folder, _) | Rule::Requests(folder) | Rule::Mirrors(folder) | Rule::Pet(folder) => {
                Some(folder)
            }
        });
        folders.map(Path::to_owned).collect()
    }

    pub fn other_files(&self, event: &Event) -> Vec<OtherFile> {
        let changed = |rule: &Rule| match rule {
            Rule::OtherFile(path, file) if event.paths.contains(path) => Some(*file),
            _ => None,
        };
        self.0.iter().filter_map(changed).collect()
    }

    pub fn changes(&self, event: &Event, polling: bool) -> Vec<Change> {
        // Some systems report a folder as modified whenever a file in it is. Polling sees a new symlink only so.
        let is_edit = matches!(event.kind, EventKind::Modify(kind) if !matches!(kind, ModifyKind::Name(_)));
        let mut changes = Vec::new();
        for path in &event.paths {
            let is_in = |folder: &PathBuf| path.parent() == Some(folder);
            for rule in &self.0 {
                match rule {
                    Rule::File(file, change) if path == file => changes.push(change.clone()),
                    Rule::PathStep(step, meaning) if path == step && (!is_edit || polling && step.is_symlink()) => {
                        changes.extend_from_slice(meaning);
                    }
                    // The folder that holds a step has itself gone.
                    Rule::PathStep(step, meaning) if !is_edit && step.parent() == Some(path) => {
                        changes.extend_from_slice(meaning);
                    }
                    Rule::Sessions(folder, spelled) if is_in(folder) => {
                        changes.extend(path.file_name().and_then(|name| Change::in_sessions(&spelled.join(name))));
                    }
                    Rule::Requests(folder) if is_in(folder) && !event.kind.is_remove() => {
                        changes.push(Change::Requests)
                    }
                    Rule::Mirrors(folder) if is_in(folder) && path.extension().is_some_and(|it| it == "json") => {
                        changes.push(Change::Links)
                    }
                    Rule::Pet(folder) if is_in(folder) && is_pet_part(path) => changes.push(Change::Pet),
                    _ => {}
                }
            }
        }
        changes
    }
}

/// The entries whose change can alter what a path leads to: the path, or the first part of it that is missing,
/// and the same for each symlink that it leads through.
fn path_steps(path: &Path) -> Vec<PathBuf> {
    let step = |path: &Path| {
        path.ancestors().find_map(|part| Some(part.parent()?.canonicalize().ok()?.join(part.file_name()?)))
    };
    let next = |previous: &PathBuf| step(&previous.parent()?.join(previous.read_link().ok()?));
    std::iter::successors(step(path), next).take(MOST_SYMLINKS).collect()
}

fn is_hidden(path: &Path) -> bool {
    path.file_name().map(|name| name.to_string_lossy()).is_none_or(|name| name.starts_with('.') || is_temporary(&name))
}

/// Not an editor's lock, backup or project file.
fn is_pet_part(path: &Path) -> bool {
    let is_known =
        |extension: &std::ffi::OsStr| PET_EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known));
    !is_hidden(path) && (path.extension().is_some_and(is_known) || path.is_dir())
}
