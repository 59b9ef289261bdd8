//! Says which files of the home folder, and of the pet's folder, must be read again.

mod plan;

use std::collections::BTreeSet;
use std::mem;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use codogotchi_files::{is_polling_chosen, is_temporary};
use notify::{Config, Event, EventKindMask, PollWatcher, RecommendedWatcher, RecursiveMode, Watcher as _};

use crate::home::Home;
use plan::Plan;

const POLL_EVERY: Duration = Duration::from_millis(500);
/// Past this many changes, reading everything is no dearer.
const MOST_PENDING: usize = 4096;
/// Folders can appear while their watches are being set.
const MOST_REPLANS: usize = 4;

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Change {
    /// A folder was replaced, or events were lost.
    Everything,
    Config,
    Health,
    Acknowledgements,
    Dismissals,
    /// The saved links, or a mirror.
    Links,
    Gate(PathBuf),
    Session(PathBuf),
    Window,
    Requests,
    Pet,
}

impl Change {
    /// What a change to a file in `state.d` means.
    pub(crate) fn in_sessions(path: &Path) -> Option<Self> {
        let name = path.file_name()?.to_string_lossy();
        let stem = name.strip_suffix(".json").filter(|stem| !stem.starts_with('.') && !is_temporary(stem))?;
        match stem.rsplit_once('.') {
            Some((_, "gate")) => Some(Self::Gate(path.to_owned())),
            Some((_, "context")) => None,
            _ => Some(Self::Session(path.to_owned())),
        }
    }
}

/// Files that no [`Change`] stands for, since a release has fixed its variants.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum OtherFile {
    Journal,
    Limits,
}

impl OtherFile {
    pub const ALL: [Self; 2] = [Self::Journal, Self::Limits];
}

#[derive(Default)]
struct Pending {
    plan: Plan,
    changes: BTreeSet<Change>,
    other_files: BTreeSet<OtherFile>,
}

#[derive(Clone)]
struct Handler {
    pending: Arc<Mutex<Pending>>,
    wake: Arc<dyn Fn() + Send + Sync>,
}

impl Handler {
    fn pending(&self) -> MutexGuard<'_, Pending> {
        self.pending.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn handle(&self, event: notify::Result<Event>, polling: bool) {
        let mut pending = self.pending();
        let others = event.as_ref().map(|event| pending.plan.other_files(event)).unwrap_or_default();
        let is_first_other = pending.other_files.is_empty() && !others.is_empty();
        pending.other_files.extend(others);
        let changes = match event {
            Ok(event) if event.need_rescan() => vec![Change::Everything],
            Ok(event) => pending.plan.changes(&event, polling),
            // Polling fails at each turn on a file that it may not read; rescans would only repeat that.
            Err(_) if polling => Vec::new(),
            Err(_) => vec![Change::Everything],
        };
        let is_first = pending.changes.is_empty() && !changes.is_empty();
        pending.changes.extend(changes);
        if pending.changes.len() > MOST_PENDING {
            pending.changes.retain(|change| *change == Change::Pet);
            pending.changes.insert(Change::Everything);
        }
        drop(pending);
        if is_first || is_first_other {
            (self.wake)();
        }
    }
}

pub struct Watcher {
    home: Home,
    pet_paths: Vec<PathBuf>,
    handler: Handler,
    backend: Option<Box<dyn notify::Watcher + Send>>,
    polling: bool,
    watched: BTreeSet<PathBuf>,
}

impl Watcher {
    /// `wake` is called from another thread, once for each time that [`Self::take`] has something new.
    pub fn start(home: Home, wake: Arc<dyn Fn() + Send + Sync>) -> Self {
        let handler = Handler { pending: Arc::default(), wake };
        let polling = is_polling_chosen();
        let mut watcher =
            Self { home, pet_paths: Vec::new(), handler, backend: None, polling, watched: BTreeSet::new() };
        watcher.follow_plan();
        watcher
    }

    pub fn watch_pet(&mut self, folder: Option<&Path>) {
        self.watch_pet_paths(folder.map(Path::to_owned).as_slice());
    }

    /// The folders and files in which a change is [`Change::Pet`]. They need not exist.
    pub fn watch_pet_paths(&mut self, paths: &[PathBuf]) {
        self.pet_paths = paths.iter().filter_map(|path| std::path::absolute(path).ok()).collect();
        self.follow_plan();
    }

    /// What has changed since the last call.
    pub fn take(&mut self) -> BTreeSet<Change> {
        let changes = mem::take(&mut self.handler.pending().changes);
        if changes.contains(&Change::Everything) {
            // A folder of the same name may be a new one.
            self.unwatch(|_| true);
        }
        // A file may have become a symlink, or a pet have gained a folder.
        if [Change::Everything, Change::Config, Change::Pet].iter().any(|change| changes.contains(change)) {
            self.follow_plan();
        }
        changes
    }

    /// As [`Self::take`]. They are not listed for [`Change::Everything`], which covers them.
    pub fn take_other_files(&mut self) -> BTreeSet<OtherFile> {
        mem::take(&mut self.handler.pending().other_files)
    }

    fn unwatch(&mut self, is_stale: impl Fn(&PathBuf) -> bool) {
        for folder in self.watched.extract_if(.., is_stale) {
            if let Some(backend) = &mut self.backend {
                let _ = backend.unwatch(&folder);
            }
        }
    }

    fn follow_plan(&mut self) {
        for attempt in 0..MOST_REPLANS {
            let plan = Plan::new(&self.home, &self.pet_paths);
            let folders = plan.folders();
            let previous = mem::replace(&mut self.handler.pending().plan, plan.clone());
            if previous == plan && attempt > 0 && self.backend.is_some() {
                return;
            }
            self.unwatch(|folder| !folders.contains(folder));
            if let Err(error) = self.watch(folders)
                && !self.polling
            {
                self.polling = true;
                log::warn!(
                    "cannot watch {}: {error}; looking for changes twice a second instead",
                    self.home.path().display()
                );
                self.backend = None;
                self.watched.clear();
            }
        }
    }

    fn watch(&mut self, folders: BTreeSet<PathBuf>) -> notify::Result<()> {
        let backend = match &mut self.backend {
            Some(backend) => backend,
            none => {
                let (handler, polling) = (self.handler.clone(), self.polling);
                let handle = move |event| handler.handle(event, polling);
                // The default mask reports our own reads.
                let config = Config::default().with_event_kinds(EventKindMask::CORE).with_poll_interval(POLL_EVERY);
                none.insert(if polling {
                    Box::new(PollWatcher::new(handle, config)?)
                } else {
                    Box::new(RecommendedWatcher::new(handle, config)?)
                })
            }
        };
        for folder in &folders - &self.watched {
            match backend.watch(&folder, RecursiveMode::NonRecursive) {
                Ok(()) => _ = self.watched.insert(folder),
                // A folder that has just gone, or that we may not read, would be no better polled.
                Err(error) if !self.polling && folder.read_dir().is_ok() => return Err(error),
                Err(_) => {}
            }
        }
        Ok(())
    }
}
