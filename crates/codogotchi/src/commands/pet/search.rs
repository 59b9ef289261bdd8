//! `pet search`: the galleries' pets. One gallery's fault does not stop the others.

use std::io::{self, Write};
use std::process::ExitCode;
use std::thread;

use codogotchi::advice;
use codogotchi_core::text::shortened;
use codogotchi_pets::PetError;
use codogotchi_pets::gallery::{Galleries, Gallery, GalleryPet, Index, SearchWords};
use codogotchi_store::Home;
use serde_json::{Value, json};

use crate::commands::output::print_json;
use crate::commands::{one_of, table};

/// Of each gallery, as text. A paged one gives as many.
const PAGE_SIZE: usize = 60;
const WIDEST_CELL: usize = 40;

#[derive(clap::Args)]
pub struct Search {
    /// What a pet's name, maker or description must hold. codex-pets.net is sent them
    words: Vec<String>,
    /// Ask only this gallery
    #[arg(long, value_parser = one_of::<Gallery>(Gallery::NAMES))]
    gallery: Option<Gallery>,
    /// Which 60 of each gallery's pets to list
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    page: u32,
    /// Print JSON, which has every page of a gallery that lists all its pets at once
    #[arg(long)]
    json: bool,
}

type Answer = (Gallery, Result<Index, PetError>);

impl Search {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        let galleries = Galleries::new(Home::locate()?.galleries());
        let asked = Gallery::ALL.iter().copied().filter(|&gallery| self.gallery.is_none_or(|only| only == gallery));
        let (this, galleries) = (&self, &galleries);
        let answers: Vec<Answer> = thread::scope(|scope| {
            let threads: Vec<_> =
                asked.map(|gallery| scope.spawn(move || (gallery, this.ask(galleries, gallery)))).collect();
            threads.into_iter().filter_map(|thread| thread.join().ok()).collect()
        });
        if self.json {
            print_json(to_json(&answers))?;
        } else {
            self.print(&answers)?;
        }
        Ok(if answers.iter().any(|(_, answer)| answer.is_ok()) { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }

    fn ask(&self, galleries: &Galleries, gallery: Gallery) -> Result<Index, PetError> {
        let typed = self.words.join(" ");
        let mut index = galleries.index(gallery, &typed, self.page)?;
        if !gallery.is_paged() {
            let words = SearchWords::new(&typed);
            index.pets.retain(|pet| words.are_in(&pet.search_text));
            index.total = index.pets.len();
            if !self.json {
                let before = (self.page as usize - 1).saturating_mul(PAGE_SIZE);
                index.has_more_pages = index.total > before.saturating_add(PAGE_SIZE);
                index.pets = index.pets.drain(..).skip(before).take(PAGE_SIZE).collect();
            }
        }
        Ok(index)
    }

    fn print(&self, answers: &[Answer]) -> io::Result<()> {
        let pets: Vec<_> = answers.iter().flat_map(|(_, answer)| answer).flat_map(|index| &index.pets).collect();
        let cell = |text: Option<&str>| shortened(text.unwrap_or("-"), WIDEST_CELL);
        let cells = |pet: &&GalleryPet| {
            [pet.selector(), cell(Some(&pet.name)), cell(pet.maker.as_deref()), cell(pet.licence.as_deref())]
        };
        let mut out = io::stdout().lock();
        if !pets.is_empty() {
            let heading = ["PET", "NAME", "MAKER", "LICENCE"].map(str::to_owned);
            writeln!(out, "{}\n", table::aligned([heading].into_iter().chain(pets.iter().map(cells))).join("\n"))?;
        }
        for (gallery, answer) in answers {
            match answer {
                Ok(index) => writeln!(out, "{}: {}", gallery.title(), self.summary(index))?,
                Err(error) => writeln!(io::stderr(), "codogotchi: {error}")?,
            }
        }
        if let Some(first) = pets.first() {
            writeln!(out, "To install one: {}", advice::command_of(&["pet", "add", &first.selector()]))?;
        }
        Ok(())
    }

    fn summary(&self, index: &Index) -> String {
        let (shown, total) = (index.pets.len(), index.total);
        let count = match total {
            0 if self.words.is_empty() => "it lists no pets.".to_owned(),
            0 => "no pet has those words.".to_owned(),
            _ if index.has_more_pages => {
                format!("{shown} of {total}. For more, add words or --page {}.", self.page.saturating_add(1))
            }
            _ => format!("{shown} of {total}."),
        };
        match &index.stale {
            Some((error, at)) => format!("{count} This is its list of {}, because {}.", at.strftime("%F"), error.cause),
            None => count,
        }
    }
}

fn to_json(answers: &[Answer]) -> Value {
    let pet = |pet: &GalleryPet| {
        json!({
            "pet": pet.selector(),
            "gallery": pet.gallery,
            "slug": pet.slug,
            "name": pet.name,
            "maker": pet.maker,
            "licence": pet.licence,
            "description": pet.description,
        })
    };
    let gallery = |(gallery, answer): &Answer| {
        let (index, stale) = (answer.as_ref().ok(), answer.iter().find_map(|index| index.stale.as_ref()));
        json!({
            "gallery": gallery,
            "total": index.map(|index| index.total),
            "more_pages": index.is_some_and(|index| index.has_more_pages),
            "stale_since": stale.map(|(_, at)| format!("{at:.0}")),
            "error": answer.as_ref().err().or(stale.map(|(error, _)| error)).map(ToString::to_string),
        })
    };
    let pets = answers.iter().flat_map(|(_, answer)| answer).flat_map(|index| &index.pets);
    json!({"pets": pets.map(pet).collect::<Value>(), "galleries": answers.iter().map(gallery).collect::<Value>()})
}
