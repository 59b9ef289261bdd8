//! Adds, removes and restores pets, one at a time and off the window's thread.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use codogotchi_engine::Action;
use codogotchi_overlay::Mark;
use codogotchi_pets::gallery::{Galleries, GalleryPet};
use codogotchi_pets::{Installed, Library, PetError, Progress, Removed};
use codogotchi_store::config::Key;
use egui::{TextEdit, Ui};
use serde_json::Value;

use crate::backend::Backend;
use crate::message::Message;
use crate::task::Task;
use crate::widgets::{main_button, marked, quiet, text_field};

enum Change {
    Add(PathBuf),
    Install(Box<GalleryPet>),
    Remove { id: String, name: String, is_in_use: bool },
    Restore { removed: Removed, was_in_use: bool },
}

struct Done {
    message: Message,
    arrived: Option<Arrived>,
    /// What the `pet` setting becomes.
    chosen: Option<Value>,
}

pub struct Arrived {
    pub id: String,
    pub is_from_gallery_tab: bool,
}

pub struct Changes {
    galleries: Galleries,
    waiting: VecDeque<Change>,
    running: Task<Result<Done, PetError>>,
    /// The [`Change::clicked_pet`] of the one that runs.
    running_for: Option<String>,
    progress: Arc<Mutex<Option<Progress>>>,
    is_adding: bool,
    picking: Task<Vec<PathBuf>>,
    typed: String,
}

impl Changes {
    pub fn new(galleries: Galleries) -> Self {
        Self {
            galleries,
            waiting: VecDeque::new(),
            running: Task::default(),
            running_for: None,
            progress: Arc::default(),
            is_adding: false,
            picking: Task::default(),
            typed: String::new(),
        }
    }

    pub fn add(&mut self, sources: Vec<PathBuf>) {
        self.waiting.extend(sources.into_iter().map(Change::Add));
    }

    pub fn install(&mut self, pet: &GalleryPet) {
        self.queue_once(Change::Install(Box::new(pet.clone())));
    }

    pub fn remove(&mut self, id: &str, name: &str, is_in_use: bool) {
        self.queue_once(Change::Remove { id: id.to_owned(), name: name.to_owned(), is_in_use });
    }

    pub fn restore(&mut self, removed: Removed, was_in_use: bool) {
        self.waiting.push_back(Change::Restore { removed, was_in_use });
    }

    /// A second click on the same button adds nothing.
    fn queue_once(&mut self, change: Change) {
        let pet = change.clicked_pet();
        let is_running = self.running.is_running() && self.running_for == pet;
        if !is_running && self.waiting.iter().all(|other| other.clicked_pet() != pet) {
            self.waiting.push_back(change);
        }
    }

    /// Returns a pet that has just come into the library.
    pub fn update(&mut self, backend: &mut Backend) -> Option<Arrived> {
        let picked = self.picking.take().unwrap_or_default();
        self.add(picked);
        let finished = self.running.take();
        if !self.running.is_running()
            && let Some(change) = self.waiting.pop_front()
        {
            (self.is_adding, self.progress) = (matches!(change, Change::Add(_) | Change::Install(_)), Arc::default());
            self.running_for = change.clicked_pet();
            let (library, galleries, progress) =
                (backend.library(), self.galleries.clone(), Arc::clone(&self.progress));
            let note_progress = move |now| _ = progress.lock().map(|mut progress| progress.replace(now));
            self.running.start(&backend.context, move || change.make(&library, &galleries, note_progress));
            backend.context.request_repaint();
        }
        let Done { message, arrived, chosen } =
            finished?.unwrap_or_else(|error| Done { message: Message::failed(error), arrived: None, chosen: None });
        backend.revision += 1;
        backend.say(message);
        if let Some(chosen) = chosen {
            backend.set(Key::Pet, chosen);
        }
        arrived.inspect(|_| self.typed.clear())
    }

    pub fn progress(&self, ui: &mut Ui) {
        if self.running.is_running() && self.is_adding {
            let words = match self.progress.lock().ok().and_then(|progress| *progress) {
                Some(Progress { received, total: Some(total) }) if received < total => {
                    format!("Downloading: {}%", received * 100 / total)
                }
                _ => "Adding the pet…".to_owned(),
            };
            marked(ui, Mark::Working, |ui| _ = ui.label(words));
            ui.ctx().request_repaint_after(Duration::from_millis(200));
        }
    }

    pub fn form(&mut self, ui: &mut Ui, backend: &mut Backend) {
        ui.label("Drop a picture, a folder or a zip on this window.");
        quiet(
            ui,
            "Any PNG, JPEG, GIF or WebP becomes a pet. In a folder, name them for states: idle, working, waiting, done, error.",
        );
        ui.horizontal_wrapped(|ui| {
            if ui.button("Choose files…").clicked() && !self.picking.is_running() {
                self.picking.start(ui.ctx(), || rfd::FileDialog::new().pick_files().unwrap_or_default());
            }
            if ui.button("Choose a folder…").clicked() && !self.picking.is_running() {
                self.picking.start(ui.ctx(), || Vec::from_iter(rfd::FileDialog::new().pick_folder()));
            }
            if ui.button("Open the pets folder").clicked() {
                backend.perform(Action::OpenPetsFolder);
            }
        });
        ui.horizontal(|ui| {
            let edit = TextEdit::singleline(&mut self.typed).hint_text("Or type a path or an https:// address");
            let field = text_field(ui, "Path or address of a pet", ui.available_width() - 60.0, edit);
            let is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter));
            if (main_button(ui, "Add").clicked() || is_entered) && !self.typed.trim().is_empty() {
                self.add(vec![typed_path(&self.typed)]);
            }
        });
    }
}

/// As a shell would read it: file managers copy a path with quotes around it.
fn typed_path(typed: &str) -> PathBuf {
    let path = PathBuf::from(typed.trim().trim_matches('"'));
    let in_home = path.strip_prefix("~").ok().zip(std::env::home_dir()).map(|(rest, home)| home.join(rest));
    in_home.unwrap_or(path)
}

impl Change {
    /// The pet whose button asked for it.
    fn clicked_pet(&self) -> Option<String> {
        match self {
            Self::Install(pet) => Some(pet.selector()),
            Self::Remove { id, .. } => Some(id.clone()),
            Self::Add(_) | Self::Restore { .. } => None,
        }
    }

    fn make(self, library: &Library, galleries: &Galleries, progress: impl FnMut(Progress)) -> Result<Done, PetError> {
        Ok(match self {
            Self::Add(source) => added(library.add_named(&source, galleries, progress)?, false),
            Self::Install(pet) => added(galleries.install(&pet, library, progress)?, true),
            Self::Remove { id, name, is_in_use } => {
                let removed = library.remove(&id)?;
                let chosen = (is_in_use && !library.knows(&id)).then_some(Value::Null);
                Done {
                    message: Message::done(format!("{name} is removed.")).with_undo(removed, is_in_use),
                    arrived: None,
                    chosen,
                }
            }
            Self::Restore { removed, was_in_use } => {
                library.restore(&removed)?;
                let chosen = was_in_use.then(|| removed.id.clone().into());
                let arrived = Some(Arrived { id: removed.id, is_from_gallery_tab: false });
                Done { message: Message::done("The pet is back."), arrived, chosen }
            }
        })
    }
}

fn added(Installed { pet, backup, warnings, .. }: Installed, is_from_gallery_tab: bool) -> Done {
    let replaced = backup.map(|backup| format!("The pet that it replaces is in {}", backup.display()));
    let notes: Vec<_> = replaced.into_iter().chain(warnings.iter().map(ToString::to_string)).collect();
    let text = format!("{} is added.\n{}", pet.name(), notes.join("\n"));
    let message = if notes.is_empty() { Message::done(text) } else { Message::note(text) };
    Done { message, arrived: Some(Arrived { id: pet.id().to_owned(), is_from_gallery_tab }), chosen: None }
}
