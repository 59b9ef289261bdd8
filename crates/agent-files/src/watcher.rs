//! Watches the few folders in which agents' running sessions show, and says what must be looked at again.

use std::collections::{BTreeMap, BTreeSet};
use std::mem;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use codogotchi_core::agent::Agent;
use codogotchi_core::session::SessionKey;
use notify::event::ModifyKind;
use notify::{Config, Event, EventKind, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher as _};

/// What a change calls for.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Task {
    Search(Agent),
    Read(SessionKey),
}

/// Something whose change matters. It need not exist.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Interest {
    File(PathBuf),
    /// As `File`, in a folder where others are written all the time. Once it exists, it is watched by itself.
    FileInBusyFolder(PathBuf),
    /// Which files a folder holds.
    Names(PathBuf),
    /// Also what they hold.
    Contents(PathBuf),
}

/// Paths are canonical, as some systems report them so.
#[derive(Default)]
struct Plan {
    by_path: BTreeMap<PathBuf, BTreeSet<Task>>,
    /// With whether an edit of a file in there counts.
    by_folder: BTreeMap<PathBuf, Vec<(Task, bool)>>,
    /// With the files that are watched by themselves.
    folders: BTreeSet<PathBuf>,
    /// When one of these comes or goes, the plan is out of date.
    lone_files: BTreeSet<PathBuf>,
    /// Folders that are missing, or are watched. When one comes or goes, the plan is out of date.
    steps: BTreeSet<PathBuf>,
    all_tasks: BTreeSet<Task>,
}

impl Plan {
    fn add(&mut self, interest: &Interest, task: &Task, user_home: &Path) {
        self.all_tasks.insert(task.clone());
        let (path, is_file) = match interest {
            Interest::File(path) | Interest::FileInBusyFolder(path) => (path, true),
            Interest::Names(path) | Interest::Contents(path) => (path, false),
        };
        if !is_file && let Ok(folder) = path.canonicalize() {
            let counts_edits = matches!(interest, Interest::Contents(_));
            self.by_folder.entry(folder.clone()).or_default().push((task.clone(), counts_edits));
            return self.add_folder(folder, task);
        }
        let existing =
            |step: &Path| Some((step.parent()?.canonicalize().ok()?, step.file_name()?.to_owned(), step == path));
        let Some((folder, name, is_whole_path)) = path.ancestors().find_map(existing) else { return };
        // FSEvents would send all that happens anywhere below it.
        if cfg!(target_os = "macos") && user_home.starts_with(&folder) {
            return;
        }
        let next = folder.join(name);
        if !is_whole_path || !is_file {
            self.steps.insert(next.clone());
        }
        self.by_path.entry(next.clone()).or_default().insert(task.clone());
        if is_whole_path && matches!(interest, Interest::FileInBusyFolder(_)) {
            self.lone_files.insert(next.clone());
            if next.is_file() {
                self.folders.insert(next);
                return;
            }
        }
        self.add_folder(folder, task);
    }

    fn add_folder(&mut self, folder: PathBuf, task: &Task) {
        self.by_path.entry(folder.clone()).or_default().insert(task.clone());
        self.steps.insert(folder.clone());
        self.folders.insert(folder);
    }
}

#[derive(Default)]
struct Shared {
    plan: Plan,
    tasks: BTreeSet<Task>,
    is_outdated: bool,
}

impl Shared {
    fn take_event(&mut self, event: notify::Result<Event>) {
        let Some(event) = event.ok().filter(|event| !event.need_rescan()) else {
            self.tasks.extend(self.plan.all_tasks.iter().cloned());
            self.is_outdated = true;
            return;
        };
        let is_edit = matches!(event.kind, EventKind::Modify(kind) if !matches!(kind, ModifyKind::Name(_)));
        for path in &event.paths {
            let is_step = self.plan.steps.contains(path);
            // Some systems report a folder as modified whenever a file in it is.
            if !(is_step && is_edit) {
                self.tasks.extend(self.plan.by_path.get(path).into_iter().flatten().cloned());
                self.is_outdated |= is_step || !is_edit && self.plan.lone_files.contains(path);
            }
            let in_folder = path.parent().and_then(|folder| self.plan.by_folder.get(folder)).into_iter().flatten();
            self.tasks.extend(in_folder.filter(|(_, counts_edits)| *counts_edits || !is_edit).map(|it| it.0.clone()));
        }
    }
}

fn lock(shared: &Mutex<Shared>) -> MutexGuard<'_, Shared> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(crate) struct Watcher {
    shared: Arc<Mutex<Shared>>,
    backend: RecommendedWatcher,
    user_home: PathBuf,
    interests: BTreeSet<(Interest, Task)>,
    watched: BTreeSet<PathBuf>,
}

impl Watcher {
    /// `wake` is called from another thread, once for each time that [`Self::take_tasks`] has something new.
    pub fn start(user_home: &Path, wake: Arc<dyn Fn() + Send + Sync>) -> notify::Result<Self> {
        let shared = Arc::<Mutex<Shared>>::default();
        let for_handler = Arc::clone(&shared);
        let handle = move |event| {
            let mut shared = lock(&for_handler);
            let was_empty = shared.tasks.is_empty();
            shared.take_event(event);
            let is_first = was_empty && !shared.tasks.is_empty();
            drop(shared);
            if is_first {
                wake();
            }
        };
        // The default mask reports our own reads.
        let backend = RecommendedWatcher::new(handle, Config::default().with_event_kinds(EventKindMask::CORE))?;
        let user_home = user_home.canonicalize().unwrap_or_else(|_| user_home.to_owned());
        Ok(Self { shared, backend, user_home, interests: BTreeSet::new(), watched: BTreeSet::new() })
    }

    pub fn take_tasks(&mut self) -> BTreeSet<Task> {
        mem::take(&mut lock(&self.shared).tasks)
    }

    pub fn is_outdated(&self) -> bool {
        lock(&self.shared).is_outdated
    }

    /// Watches these and no others. Returns the tasks whose changes may have been missed until now.
    pub fn follow(&mut self, interests: BTreeSet<(Interest, Task)>) -> notify::Result<BTreeSet<Task>> {
        let is_outdated = mem::take(&mut lock(&self.shared).is_outdated);
        if !is_outdated && interests == self.interests {
            return Ok(BTreeSet::new());
        }
        let mut plan = Plan::default();
        for (interest, task) in &interests {
            plan.add(interest, task, &self.user_home);
        }
        let folders = plan.folders.clone();
        lock(&self.shared).plan = plan;
        // A folder of the same name may be a new one.
        for folder in self.watched.extract_if(.., |folder| is_outdated || !folders.contains(folder)) {
            let _ = self.backend.unwatch(&folder);
        }
        for folder in &folders - &self.watched {
            match self.backend.watch(&folder, RecursiveMode::NonRecursive) {
                Ok(()) => _ = self.watched.insert(folder),
                Err(error) if folder.read_dir().is_ok() => return Err(error),
                // It has just gone, or we may not read it.
                Err(_) => {}
            }
        }
        // A folder can appear between making the plan and watching its parent.
        let mut shared = lock(&self.shared);
        shared.is_outdated |= shared.plan.steps.difference(&folders).any(|missing| missing.is_dir());
        let is_new = |entry: &&(Interest, Task)| is_outdated || !self.interests.contains(entry);
        let missed = interests.iter().filter(is_new).map(|(_, task)| task.clone()).collect();
        self.interests = interests;
        Ok(missed)
    }
}
