//! One gallery's pets, as a grid. Nothing is fetched until its tab is chosen.

use codogotchi_core::overview::counted;
use codogotchi_overlay::Mark;
use codogotchi_pets::PetError;
use codogotchi_pets::gallery::{Galleries, Gallery, GalleryPet, Index, SearchWords};
use egui::{Rect, Ui};

use super::installed::InstalledTab;
use super::previews::{Load, Previews};
use super::{Shared, tile};
use crate::backend::Backend;
use crate::task::Task;
use crate::widgets::{card, heading, main_button, marked, named, quiet, row};

pub struct GalleryTab {
    gallery: Gallery,
    galleries: Galleries,
    /// With the pets of every page so far.
    index: Option<Index>,
    /// What a paged gallery was last asked for.
    sent_words: String,
    page: u32,
    fetching: Task<Result<Index, PetError>>,
    error: Option<PetError>,
    /// The words of the search, and the positions in the index of the pets that have them.
    matches: Option<(String, Vec<usize>)>,
    selected: Option<usize>,
}

impl GalleryTab {
    pub fn new(gallery: Gallery, galleries: Galleries) -> Self {
        Self {
            gallery,
            galleries,
            index: None,
            sent_words: String::new(),
            page: 1,
            fetching: Task::default(),
            error: None,
            matches: None,
            selected: None,
        }
    }

    pub fn open(&mut self, backend: &Backend) {
        if self.index.is_none() && !self.fetching.is_running() {
            self.fetch(1, backend);
        }
    }

    /// Only on Enter or a click, so that no gallery is sent each key that is pressed.
    pub fn send_search(&mut self, words: &str, backend: &Backend) {
        if self.gallery.is_paged() {
            (self.sent_words, self.index, self.selected) = (words.trim().to_owned(), None, None);
            self.fetch(1, backend);
        }
    }

    fn fetch(&mut self, page: u32, backend: &Backend) {
        let (galleries, gallery, words) = (self.galleries.clone(), self.gallery, self.sent_words.clone());
        (self.page, self.error) = (page, None);
        self.fetching.start(&backend.context, move || galleries.index(gallery, &words, page));
    }

    fn take_answer(&mut self) {
        match self.fetching.take() {
            Some(Ok(mut index)) => {
                if let Some(earlier) = self.index.take().filter(|_| self.page > 1) {
                    // A pet may have moved to the next page meanwhile.
                    index.pets.retain(|pet| earlier.pets.iter().all(|other| other.slug != pet.slug));
                    index.pets.splice(..0, earlier.pets);
                } else {
                    self.selected = None;
                }
                (self.index, self.matches) = (Some(index), None);
            }
            Some(Err(error)) => self.error = Some(error),
            None => {}
        }
    }

    pub fn grid(&mut self, ui: &mut Ui, installed: &InstalledTab, shared: &mut Shared) {
        self.take_answer();
        self.find_matches(shared.search);
        self.status(ui, shared);
        let (Some(index), Some((_, matches))) = (&self.index, &self.matches) else { return };
        let pet_at = |position: usize| &index.pets[matches[position]];
        let label = |position| {
            let GalleryPet { name, maker, .. } = pet_at(position);
            maker.as_ref().map_or_else(|| name.clone(), |maker| format!("{name}, by {maker}"))
        };
        let selected = self.selected.and_then(|selected| matches.binary_search(&selected).ok());
        let outcome =
            tile::grid(self.gallery.title(), matches.len(), selected).show(ui, label, |ui, position, place| {
                let pet = pet_at(position);
                let badge = installed.with_source(&pet.selector()).map(|_| "Installed");
                let place = tile::paint(ui, place, &pet.name, pet.maker.as_deref().unwrap_or_default(), badge);
                self.paint_preview(ui, place, pet, shared.previews);
            });
        self.selected = outcome.selected.map(|position| matches[position]).or(self.selected);

        if index.has_more_pages && self.error.is_none() {
            let label = if self.fetching.is_running() { "Fetching…" } else { "Show more" };
            if ui.button(label).clicked() && !self.fetching.is_running() {
                self.fetch(self.page + 1, shared.backend);
            }
        }
    }

    fn find_matches(&mut self, search: &str) {
        let Some(index) = &self.index else { return };
        if self.matches.as_ref().is_none_or(|(words, _)| words != search) {
            // The gallery may have matched them in a way of its own.
            let words = SearchWords::new(if search.trim() == self.sent_words { "" } else { search });
            let positions: Vec<_> =
                (0..index.pets.len()).filter(|&at| words.are_in(&index.pets[at].search_text)).collect();
            self.selected =
                self.selected.filter(|at| positions.binary_search(at).is_ok()).or(positions.first().copied());
            self.matches = Some((search.to_owned(), positions));
        }
    }

    fn status(&mut self, ui: &mut Ui, shared: &mut Shared) {
        let title = self.gallery.title();
        let stale = self.index.as_ref().and_then(|index| index.stale.as_ref());
        let problem = match (&self.error, stale) {
            (Some(error), _) => Some((Mark::Failed, sentence(error))),
            (None, Some((error, at))) => {
                Some((Mark::Waiting, format!("This list is from {}. {}", at.strftime("%F"), sentence(error))))
            }
            (None, None) => None,
        };
        if let Some((mark, words)) = problem.filter(|_| !self.fetching.is_running()) {
            card(ui, |ui| {
                row(
                    ui,
                    |ui| marked(ui, mark, |ui| _ = ui.label(words)),
                    |ui| {
                        if ui.button("Try again").clicked() {
                            shared.previews.forget_failures();
                            self.fetch(self.page, shared.backend);
                        }
                    },
                );
            });
        }
        let (Some(index), Some((_, matches))) = (&self.index, &self.matches) else {
            if self.fetching.is_running() {
                marked(ui, Mark::Working, |ui| _ = ui.label(format!("Asking {title}…")));
            }
            return;
        };
        let is_searching = !shared.search.trim().is_empty();
        let count = match matches.len() {
            0 if is_searching || !self.sent_words.is_empty() => "No pet here has those words.".to_owned(),
            0 => format!("{title} lists no pets."),
            all if all == index.total => format!("{}. Their art belongs to their makers.", counted(all, "pet")),
            some => format!("{some} of {}.", counted(index.total, "pet")),
        };
        row(
            ui,
            |ui| _ = quiet(ui, count),
            |ui| {
                let label = if is_searching { format!("Search all of {title}") } else { "Show all".to_owned() };
                if self.gallery.is_paged() && shared.search.trim() != self.sent_words && ui.button(label).clicked() {
                    self.send_search(shared.search, shared.backend);
                }
            },
        );
    }

    pub fn panel(&mut self, ui: &mut Ui, installed: &InstalledTab, shared: &mut Shared) {
        let Some(pet) = self.index.as_ref().zip(self.selected).and_then(|(index, at)| index.pets.get(at)) else {
            quiet(
                ui,
                format!("Pets of {} show here. Only {} is contacted.", self.gallery.title(), self.gallery.site()),
            );
            return;
        };
        let place = tile::large_preview(ui);
        let why_no_preview = self.paint_preview(ui, place, pet, shared.previews);
        heading(ui, &pet.name);
        let licence = pet.licence.as_deref().unwrap_or("none is given");
        let credits = super::credits(pet.maker.as_deref(), Some(licence));
        for text in pet.description.iter().chain(&credits).chain(&why_no_preview) {
            quiet(ui, text);
        }
        named(ui, "action", |ui| match installed.with_source(&pet.selector()) {
            Some(installed) => super::use_button(ui, installed, shared.backend),
            None if main_button(ui, "Add this pet").clicked() => shared.changes.install(pet),
            None => {}
        });
    }

    /// Returns why there is none.
    fn paint_preview(&self, ui: &Ui, place: Rect, pet: &GalleryPet, previews: &mut Previews) -> Option<String> {
        let load = || -> Load {
            let (galleries, pet) = (self.galleries.clone(), pet.clone());
            Box::new(move |room| galleries.preview(&pet, room))
        };
        previews.paint(ui, place, pet.selector(), true, load).map(str::to_owned)
    }
}

/// Without the address, which says little to someone who has only clicked a tab.
fn sentence(error: &PetError) -> String {
    match error.cause.strip_prefix("it ") {
        Some(rest) => format!("The gallery's list {rest}; {}.", error.remedy),
        None => format!("{}; {}.", error.cause, error.remedy),
    }
}
