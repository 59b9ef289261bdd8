//! Parses a manifest's options for one row: its anchors, its still, and whether it may be mirrored.

use std::collections::BTreeSet;

use codogotchi_core::geometry::{Point, Sheet, point2};
use codogotchi_files::json::Object;
use serde_json::Value;

use super::keys;
use crate::atlas::{Anchor, Fittings};
use crate::limits;

pub const KEYS: [&str; 6] = ["mirror", "facesLeft", "still", "head", "eyes", "liveEyes"];

#[derive(Debug, Clone, Default)]
pub struct RowOptions {
    pub mirrors: bool,
    pub still: Option<usize>,
    faces_left: bool,
    head: Vec<Option<Anchor>>,
    eyes: Vec<Option<Anchor>>,
    live_eyes: BTreeSet<usize>,
}

impl RowOptions {
    pub fn parse(entry: &Object, poses: &[String], frames: usize) -> Result<Self, String> {
        let flag = |key| {
            let flag = keys::get(entry, key).map_or(Some(false), keys::flag);
            flag.ok_or_else(|| format!("needs \"{key}\" to be true or false"))
        };
        let frame = |value: &Value| keys::whole(value).map(|frame| frame as usize).filter(|&frame| frame < frames);
        let still =
            keys::get(entry, "still").map(|still| frame(still).ok_or("needs \"still\" to be one of its frames"));
        let live_eyes = match keys::get(entry, "liveEyes") {
            None | Some(Value::Bool(false)) => Some(BTreeSet::new()),
            Some(Value::Bool(true)) => Some((0..frames).collect()),
            Some(list) => list.as_array().and_then(|list| list.iter().map(frame).collect()),
        };
        let options = Self {
            mirrors: flag("mirror")?,
            still: still.transpose()?,
            faces_left: flag("facesLeft")?,
            head: anchors(entry, "head", poses)?,
            eyes: anchors(entry, "eyes", poses)?,
            live_eyes: live_eyes.ok_or("needs \"liveEyes\" to be true, or a list of its frames")?,
        };
        if options.eyes.is_empty() && !options.live_eyes.is_empty() {
            return Err("has \"liveEyes\", but no \"eyes\" that say where they are".to_owned());
        }
        Ok(options)
    }

    /// A list of anchors that is shorter than its row repeats.
    pub fn fittings(&self, frame: usize) -> Fittings {
        let anchor = |anchors: &[Option<Anchor>]| anchors[frame.checked_rem(anchors.len())?];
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

fn anchors(entry: &Object, key: &str, poses: &[String]) -> Result<Vec<Option<Anchor>>, String> {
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
