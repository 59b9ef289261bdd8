//! What a manifest says about the body in one row: where things hang on it, and whether it may be mirrored.

use codogotchi_core::geometry::{Point, Sheet, point2};
use codogotchi_files::json::Object;
use serde_json::Value;

use super::keys;
use crate::atlas::{Anchor, Fittings};
use crate::limits;

pub const KEYS: [&str; 6] = ["mirror", "facesLeft", "still", "head", "eyes", "liveEyes"];

#[derive(Debug, Clone, Default)]
pub struct Rig {
    pub mirrors: bool,
    pub still: Option<usize>,
    faces_left: bool,
    head: Vec<Option<Anchor>>,
    eyes: Vec<Option<Anchor>>,
    live_eyes: Vec<usize>,
}

impl Rig {
    pub fn parse(entry: &Object, poses: &[String], frames: usize) -> Result<Self, String> {
        let flag = |key| {
            let flag = keys::get(entry, key).map_or(Some(false), keys::flag);
            flag.ok_or_else(|| format!("needs \"{key}\" to be true or false"))
        };
        let frame = |value: &Value| keys::whole(value).map(|frame| frame as usize).filter(|&frame| frame < frames);
        let still =
            keys::get(entry, "still").map(|still| frame(still).ok_or("needs \"still\" to be one of its frames"));
        let live_eyes = match keys::get(entry, "liveEyes") {
            None | Some(Value::Bool(false)) => Some(Vec::new()),
            Some(Value::Bool(true)) => Some((0..frames).collect()),
            Some(list) => list.as_array().and_then(|list| list.iter().map(frame).collect()),
        };
        let rig = Self {
            mirrors: flag("mirror")?,
            still: still.transpose()?,
            faces_left: flag("facesLeft")?,
            head: track(entry, "head", poses)?,
            eyes: track(entry, "eyes", poses)?,
            live_eyes: live_eyes.ok_or("needs \"liveEyes\" to be true, or a list of its frames")?,
        };
        if rig.eyes.is_empty() && !rig.live_eyes.is_empty() {
            return Err("has \"liveEyes\", but no \"eyes\" that say where they are".to_owned());
        }
        Ok(rig)
    }

    /// A track that is shorter than its row repeats.
    pub fn fittings(&self, frame: usize) -> Fittings {
        let anchor = |track: &[Option<Anchor>]| track[frame.checked_rem(track.len())?];
        let eyes = anchor(&self.eyes);
        Fittings {
            head: anchor(&self.head),
            eyes,
            has_live_eyes: eyes.is_some() && self.live_eyes.contains(&frame),
            faces_left: self.faces_left,
            decorations: Vec::new(),
        }
    }
}

fn track(entry: &Object, key: &str, poses: &[String]) -> Result<Vec<Option<Anchor>>, String> {
    let malformed = || format!("needs \"{key}\" to be a list of [x, y], [x, y, \"pose\"] and null");
    let anchor = |value: &Value| {
        if value.is_null() {
            return Ok(None);
        }
        let pose = match value.get(2) {
            None => Some(0),
            Some(name) => poses.iter().position(|pose| name.as_str() == Some(pose)),
        };
        let pose = pose.ok_or_else(|| format!("names the pose {}, which is not under \"poses\"", value[2]))?;
        Ok(Some(Anchor { at: point(value).ok_or_else(malformed)?, pose }))
    };
    match keys::get(entry, key) {
        None => Ok(Vec::new()),
        Some(Value::Array(list)) if list.len() <= limits::FRAMES => list.iter().map(anchor).collect(),
        Some(_) => Err(malformed()),
    }
}

/// The first two numbers of a list.
pub fn point(value: &Value) -> Option<Point<i32, Sheet>> {
    let coordinate = |index: usize| {
        let number = keys::number(value.get(index)?)?;
        (number.abs() <= f64::from(limits::SIDE)).then(|| number.round() as i32)
    };
    Some(point2(coordinate(0)?, coordinate(1)?))
}
