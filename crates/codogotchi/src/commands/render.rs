//! `render`: one frame to a PNG file.

use std::io::Cursor;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Result, anyhow};
use codogotchi_core::showcase::State;
use codogotchi_files::FileError;
use codogotchi_pets::Library;
use codogotchi_store::{Config, Home};

#[derive(clap::Args)]
pub struct Render {
    /// A pet's id or folder [default: the one in use]
    #[arg(long, value_name = "ID|DIR")]
    pet: Option<String>,
    /// An activity, a gate, revive, ghost, idle-impatient, idle-frustrated, hold, drag-left or drag-right
    #[arg(long, value_name = "NAME")]
    state: State,
    /// The time since the state began
    #[arg(long, value_name = "MS", default_value_t = 0)]
    at: u64,
    /// The file to write
    #[arg(short, long, value_name = "FILE.png")]
    output: PathBuf,
}

impl Render {
    pub fn run(self, home: &Home) -> Result<ExitCode> {
        let (config, problems) = Config::load(home);
        for problem in problems {
            log::warn!("{problem}");
        }
        let (library, at) = (Library::new(home.pets()), Duration::from_millis(self.at));
        let image = codogotchi_desktop::render_frame(&library, self.pet.as_deref(), &config, &self.state.cue, at)?;
        let mut png = Cursor::new(Vec::new());
        image.write_to(&mut png, image::ImageFormat::Png)?;
        std::fs::write(&self.output, png.get_ref()).map_err(|error| {
            anyhow!("{}; give -o a file in a folder that you can write to", FileError::new(&self.output, error))
        })?;
        Ok(ExitCode::SUCCESS)
    }
}
