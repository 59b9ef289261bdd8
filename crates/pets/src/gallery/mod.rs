//! Public galleries of pets: their lists, previews and downloads. Nothing here runs until it is called.

mod cache;
mod client;
mod download;
mod index;
mod recent_sheets;
mod search;

use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use jiff::Timestamp;

use crate::error::{Fault, PetError};
use client::Client;
pub use index::parse as parse_index;
use recent_sheets::RecentSheets;
pub use search::{SearchText, SearchWords};

codogotchi_core::named_enum! {
    pub enum Gallery as "gallery" {
        Petdex = "petdex",
        AwesomeCodexPet = "awesome-codex-pet",
        CodexPets = "codex-pets",
    }
}

impl Gallery {
    pub const fn title(self) -> &'static str {
        match self {
            Self::Petdex => "Petdex",
            Self::AwesomeCodexPet => "awesome-codex-pet",
            Self::CodexPets => "codex-pets.net",
        }
    }

    /// The only site, with its subdomains, that is asked for anything of this gallery.
    pub const fn site(self) -> &'static str {
        match self {
            Self::Petdex => "petdex.dev",
            Self::AwesomeCodexPet => "raw.githubusercontent.com",
            Self::CodexPets => "codex-pets.net",
        }
    }

    /// Whether it lists its pets a page at a time, and so has to be sent the words of a search.
    pub const fn is_paged(self) -> bool {
        matches!(self, Self::CodexPets)
    }

    /// The gallery and the slug in `GALLERY:SLUG`.
    pub fn split(text: &str) -> Option<(Self, &str)> {
        let (name, slug) = text.split_once(':')?;
        let is_named =
            |gallery: &&Self| [gallery.name(), gallery.title()].iter().any(|it| it.eq_ignore_ascii_case(name));
        Some((*Self::ALL.iter().find(is_named)?, slug))
    }
}

/// One entry of a gallery's list. Its texts are single lines that are safe in a terminal.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct GalleryPet {
    pub gallery: Gallery,
    pub slug: String,
    pub name: String,
    pub maker: Option<String>,
    pub licence: Option<String>,
    pub description: Option<String>,
    pub search_text: SearchText,
    sheet_url: Option<String>,
    files: Files,
}

#[derive(Debug, Clone, PartialEq, Eq)]
enum Files {
    Zip {
        url: String,
    },
    /// The sheet goes with it.
    Manifest {
        url: String,
    },
}

impl GalleryPet {
    /// As `pet add` takes it.
    pub fn selector(&self) -> String {
        format!("{}:{}", self.gallery, self.slug)
    }
}

/// A gallery's list, or one page of it.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Index {
    pub pets: Vec<GalleryPet>,
    /// On all its pages.
    pub total: usize,
    pub has_more_pages: bool,
    /// Why an old list stands in, and when that was fetched.
    pub stale: Option<(PetError, Timestamp)>,
}

#[derive(Clone)]
pub struct Galleries {
    client: Client,
    cache_folder: PathBuf,
    recent_sheets: Arc<RecentSheets>,
    /// Held while a preview is decoded, which takes some 30 MB. Their downloads still overlap.
    decoding: Arc<Mutex<()>>,
}

impl Galleries {
    pub fn new(cache_folder: PathBuf) -> Self {
        Self { client: Client::new(), cache_folder, recent_sheets: Arc::default(), decoding: Arc::default() }
    }

    /// `words` and `page`, which counts from 1, matter only to a paged gallery. The others list all their pets.
    pub fn index(&self, gallery: Gallery, words: &str, page: u32) -> Result<Index, PetError> {
        let fetch = || {
            let (bytes, label) = index::fetch(&self.client, gallery, words, page)?;
            Ok::<_, PetError>((index::parse(gallery, &label, &bytes)?, bytes))
        };
        // What the user looks for is not stored.
        if gallery.is_paged() && (page > 1 || !words.trim().is_empty()) {
            return Ok(fetch()?.0);
        }
        let file = self.cache_folder.join(format!("{gallery}.json"));
        let cached = cache::read(&file).and_then(|(bytes, at)| Some((index::parse(gallery, &file, &bytes).ok()?, at)));
        match cached {
            Some((index, at)) if cache::is_fresh(at) => Ok(index),
            cached => match (fetch(), cached) {
                (Ok((index, bytes)), _) => {
                    cache::write(&file, &bytes);
                    Ok(index)
                }
                (Err(error), Some((index, at))) => Ok(Index { stale: Some((error, at)), ..index }),
                (Err(error), None) => Err(error),
            },
        }
    }

    pub fn find(&self, gallery: Gallery, slug: &str) -> Result<GalleryPet, PetError> {
        let listed = self.index(gallery, slug, 1)?.pets.into_iter().find(|pet| pet.slug.eq_ignore_ascii_case(slug));
        // A search of the pages need not find an id, and the download needs no more than that.
        listed.or_else(|| index::unlisted(gallery, slug)).ok_or_else(|| {
            let remedy = format!("{} lists them", crate::advice::command(&["pet", "search"]));
            PetError::new(
                Fault::Missing,
                format!("{gallery}:{slug}"),
                format!("{} has no such pet", gallery.title()),
                remedy,
            )
        })
    }
}
