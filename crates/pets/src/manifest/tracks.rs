//! Parses a manifest's `animations`, which redefine Codex rows: an object or an array, of cell lists or of rows.

use std::time::Duration;

use codogotchi_core::rows::Tier;
use codogotchi_files::json::Object;
use serde_json::Value;

use super::keys::{self, same_word};
use crate::limits;

/// The Codex CLI's rate for a cell list that names none.
const LIST_FPS: f64 = 8.0;
/// The Codex CLI's other names for rows 1 to 5.
const ALIASES: [&str; 5] = ["move_right", "move_left", "wave", "bounce", "sad"];

#[derive(Debug, Clone, PartialEq)]
pub struct Track {
    pub name: String,
    pub cells: Cells,
    /// Without it, a row keeps its published times.
    pub frame_time: Option<Duration>,
    pub loops: bool,
    /// The track that follows one that does not loop.
    pub fallback: Option<String>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Cells {
    /// Counted row by row through the whole sheet.
    List(Vec<u32>),
    /// The whole row, if no columns are given.
    Row { row: u32, columns: Option<Vec<u32>> },
}

/// The Codex row that a track's name stands for.
pub fn codex_row(name: &str) -> Option<u8> {
    let position = |names: &[&str]| names.iter().position(|other| same_word(other, name));
    position(&Tier::Codex.row_names()[..9]).or_else(|| Some(position(&ALIASES)? + 1)).map(|row| row as u8)
}

/// The tracks that make sense. `warn` is given the reason for each other one.
pub fn parse(animations: &Value, mut warn: impl FnMut(String)) -> Vec<Track> {
    let named: Vec<(String, &Value)> = match animations {
        Value::Object(tracks) => tracks.iter().map(|(name, track)| (name.clone(), track)).collect(),
        Value::Array(tracks) => {
            let name = |track: &Value| keys::text(track.as_object()?, &["name", "id", "state"]);
            tracks.iter().filter_map(|track| Some((name(track)?, track))).collect()
        }
        _ => {
            warn("\"animations\" is neither an object nor a list".to_owned());
            Vec::new()
        }
    };
    let parse = |(name, value): (String, &Value)| {
        let track = match value {
            Value::Object(track) => parse_track(&name, track),
            Value::Array(_) => parse_track(&name, &Object::from_iter([("frames".to_owned(), value.clone())])),
            _ => Err("is not an object".to_owned()),
        };
        track.map_err(|why| warn(format!("the animation \"{name}\" {why}"))).ok()
    };
    named.into_iter().take(limits::FRAMES).filter_map(parse).collect()
}

fn parse_track(name: &str, track: &Object) -> Result<Track, String> {
    let too_many = || format!("has more frames than the limit of {}", limits::FRAMES);
    let list = match keys::get(track, "frames") {
        Some(Value::Array(list)) if list.len() > limits::FRAMES => return Err(too_many()),
        Some(Value::Array(list)) => {
            let cells = list.iter().map(keys::whole).collect::<Option<Vec<_>>>().filter(|cells| !cells.is_empty());
            Some(cells.ok_or("needs \"frames\" to be a list of cell numbers")?)
        }
        _ => None,
    };
    let count = keys::count(track, &["frames", "frameCount"]);
    if count.is_some_and(|count| count as usize > limits::FRAMES) {
        return Err(too_many());
    }
    let row = keys::get(track, "row").map(|row| keys::whole(row).ok_or("needs \"row\" to be a number from 0"));
    let cells = match (row.transpose()?, list) {
        (None, Some(list)) => Cells::List(list),
        (row, list) => Cells::Row {
            row: row
                .or_else(|| codex_row(name).map(u32::from))
                .ok_or("has neither \"row\" nor a list of \"frames\"")?,
            columns: list.or_else(|| Some((0..count?).collect())),
        },
    };
    let fps = match keys::get(track, "fps") {
        Some(fps) => Some(keys::number(fps).filter(|&fps| fps > 0.0).ok_or("needs \"fps\" to be a number above 0")?),
        None => matches!(cells, Cells::List(_)).then_some(LIST_FPS),
    };
    Ok(Track {
        name: name.to_owned(),
        cells,
        frame_time: fps.map(|fps| Duration::try_from_secs_f64(fps.recip()).unwrap_or(Duration::MAX)),
        loops: keys::get(track, "loop").and_then(keys::flag).unwrap_or(true),
        fallback: keys::text(track, &["fallback"]),
    })
}
