//! `codogotchi pet`.

mod author;
mod collection;
mod list;
mod search;
mod validate;

pub use self::collection::choose;

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use codogotchi_pets::PetError;
use codogotchi_pets::author::Extra;
use codogotchi_pets::validate::Profile;

use super::one_of;
use super::output::shown;

#[derive(clap::Subcommand)]
pub enum Command {
    /// List your pets, with those of Codex, Petdex and pi-sprite
    List {
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Show a pet's name, description, personality, tiers, palettes, accessories and folders
    Info {
        /// The pet's id
        id: String,
    },
    /// Choose the pet; a running window changes at once
    Use {
        /// A pet's id, or its folder
        #[arg(value_name = "ID|DIR")]
        pet: String,
    },
    /// Install a pet; one with the same id moves to a backup
    Add {
        /// A folder, a zip, a lone sheet, a picture, a folder of pictures, an HTTPS address, or a gallery's pet
        #[arg(value_name = "FOLDER|ZIP|SHEET|PICTURE|URL|GALLERY:SLUG")]
        source: PathBuf,
    },
    /// Search the galleries Petdex, awesome-codex-pet and codex-pets.net
    Search(search::Search),
    /// Move an installed pet to the backups
    Remove {
        /// The pet's id
        id: String,
    },
    /// Open the folder of installed pets in the file manager, and print its path
    Folder,
    /// Check a pet against the rules of the app that it is meant for
    Validate {
        /// A folder, a zip, a manifest or one image
        path: PathBuf,
        /// Whose rules to apply; the default asks only whether this program can draw it
        #[arg(long, default_value_t, value_parser = one_of::<Profile>(Profile::NAMES))]
        profile: Profile,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Start a pet from a template whose frames say what belongs there
    New {
        /// A new or empty folder; its name becomes the id
        #[arg(value_name = "DIR")]
        folder: PathBuf,
        /// The name that people see
        #[arg(long)]
        name: Option<String>,
        /// Art beyond the nine Codex rows, separated by commas
        #[arg(long, value_name = "ART", value_delimiter = ',', value_parser = one_of::<Extra>(Extra::NAMES))]
        with: Vec<Extra>,
    },
    /// Compose a pet's sheets from the folders in its frames/
    Build {
        /// The pet's folder
        #[arg(value_name = "DIR")]
        folder: PathBuf,
        /// Make the left run by mirroring the right one
        #[arg(long)]
        mirror: bool,
        /// Accept 1 to 8 frames in a row; other apps want the standard number
        #[arg(long)]
        any_count: bool,
    },
    /// Write a contact sheet, a GIF of each row and a GIF of the whole pet
    Preview {
        /// A pet's id, or its folder
        #[arg(value_name = "ID|DIR")]
        pet: String,
        /// The folder to write into
        #[arg(short, long, value_name = "DIR")]
        output: PathBuf,
    },
    /// Validate a pet, then write a reproducible zip and its SHA-256
    Pack {
        /// The pet's folder
        #[arg(value_name = "DIR")]
        folder: PathBuf,
        /// The zip to write
        #[arg(short, long, value_name = "FILE.zip")]
        output: PathBuf,
        /// Whose rules the pet must pass
        #[arg(long, default_value_t, value_parser = one_of::<Profile>(Profile::NAMES))]
        profile: Profile,
    },
}

impl Command {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        match self {
            Self::List { json } => list::list(json),
            Self::Info { id } => list::info(&id),
            Self::Use { pet } => collection::choose(&pet),
            Self::Add { source } => collection::add(&source),
            Self::Search(command) => command.run(),
            Self::Remove { id } => collection::remove(&id),
            Self::Folder => collection::open_folder(),
            Self::Validate { path, profile, json } => validate::run(&path, profile, json),
            Self::New { folder, name, with } => author::new(&folder, name.as_deref(), &with),
            Self::Build { folder, mirror, any_count } => author::build(&folder, mirror, any_count),
            Self::Preview { pet, output } => author::preview(&pet, &output),
            Self::Pack { folder, output, profile } => author::pack(&folder, &output, profile),
        }
    }
}

/// A path that is not taken for an option.
fn as_argument(path: &Path) -> String {
    let text = shown(path);
    if text.starts_with('-') { format!("./{text}") } else { text }
}

fn warn(warnings: &[PetError]) -> io::Result<()> {
    warnings.iter().try_for_each(|warning| writeln!(io::stderr(), "warning: {warning}"))
}
