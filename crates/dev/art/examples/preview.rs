//! Draws poses frame by frame, for whoever edits `assets/art`:
//!
//! `cargo run -p codogotchi-art --example preview -- OUT.png [POSE | PALETTE]...`
//!
//! With no pose it draws them all.

use std::path::Path;
use std::process::ExitCode;

use codogotchi_art::{ArtError, Sources, contact_sheet};

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let Some((output, names)) = arguments.split_first() else {
        eprintln!("usage: preview OUT.png [POSE | PALETTE]...");
        return ExitCode::from(2);
    };
    match preview(output, names) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}

fn preview(output: &str, names: &[String]) -> Result<(), ArtError> {
    let sources = Sources::load(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../assets/art"))?;
    let (mut palette, mut poses) = (sources.palette(), Vec::new());
    for name in names {
        if let Some(named) = sources.palettes().iter().find(|palette| palette.name() == name) {
            palette = named;
        } else {
            poses.push(name.as_str());
        }
    }
    if poses.is_empty() {
        poses.extend(sources.pose_names());
    }
    let mut lines = Vec::new();
    for pose in poses {
        lines.push((pose.to_owned(), sources.animation(pose)?.frames.into_iter().map(|frame| frame.picture).collect()));
    }
    Ok(palette.paint(&contact_sheet(&sources, &lines)?, 2).save(output)?)
}
