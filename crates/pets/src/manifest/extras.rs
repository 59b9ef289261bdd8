//! Parses a manifest's `codogotchi` key. An entry that makes no sense costs that entry alone.

use std::collections::BTreeMap;
use std::time::Duration;

use codogotchi_core::clip::{Playback, TIER_FRAME_TIME};
use codogotchi_core::extras::Special;
use codogotchi_core::gate::{Gate, SoaOrder};
use codogotchi_core::geometry::{Point, Sheet};
use codogotchi_core::rows::{Row, Tier};
use codogotchi_files::json::Object;
use serde_json::Value;

use super::keys::{self, same_word};
use super::row_options::{self, RowOptions};
use super::shown_text;
use crate::atlas::Palette;
use crate::limits;
use crate::package::inner_path;

const KEYS: [&str; 7] = ["soaOrder", "animations", "rows", "eyes", "palettes", "poses", "accessories"];
const ANIMATION_KEYS: [&str; 7] = ["image", "frames", "ms", "play", "reaction", "body", "decorations"];
const MOST_DECORATIONS: u32 = 4;

codogotchi_core::named_enum! {
    /// How often a click is answered with an animation.
    pub enum Chance as "reaction" {
        Common = "common",
        Rare = "rare",
    }
}

#[derive(Debug, Default)]
pub struct Extras {
    pub soa_order: SoaOrder,
    /// The rows of [`Tier::Extra`].
    pub animations: Vec<Animation>,
    pub row_options: BTreeMap<Row, RowOptions>,
    pub eyes: Option<EyeStrip>,
    pub palettes: Vec<(String, Palette)>,
    /// The columns of an accessory's image. Empty for one column.
    pub poses: Vec<String>,
    /// Each name with its image.
    pub accessories: Vec<(String, String)>,
}

#[derive(Debug)]
pub struct Animation {
    pub name: String,
    pub image: String,
    /// One for each frame.
    pub times: Vec<Duration>,
    pub playback: Playback,
    pub reaction: Option<Chance>,
    /// The corner of the body's cell within a frame.
    pub body: Option<Point<i32, Sheet>>,
    /// The number of rows under the body's.
    pub decorations: u32,
}

#[derive(Debug)]
pub struct EyeStrip {
    pub image: String,
    pub directions: u32,
}

impl Extras {
    /// `warn` is given the reason for each entry that is left out.
    pub fn parse(ours: &Value, warn: &mut dyn FnMut(String)) -> Self {
        let mut extras = Self::default();
        let Some(ours) = ours.as_object() else {
            warn("\"codogotchi\" is not an object".to_owned());
            return extras;
        };
        let mut warn_if_failed = |what: &str, outcome: Result<(), String>| {
            if let Err(why) = outcome {
                warn(format!("{what} {why}"));
            }
        };
        warn_if_failed("\"codogotchi\"", only_keys(ours, &[&KEYS]));
        if let Some(order) = keys::text(ours, &["soaOrder"]) {
            warn_if_failed("\"soaOrder\":", word(&order).map(|order| extras.soa_order = order));
        }
        if let Some(poses) = keys::get(ours, "poses") {
            warn_if_failed("\"poses\"", pose_names(poses).map(|poses| extras.poses = poses));
        }
        if let Some(eyes) = keys::get(ours, "eyes") {
            warn_if_failed("\"eyes\"", EyeStrip::parse(eyes).map(|eyes| extras.eyes = Some(eyes)));
        }

        type Add = fn(&mut Extras, String, &Value) -> Result<(), String>;
        let tables: [(&str, &str, Add); 4] = [
            ("animations", "animation", Self::add_animation),
            ("rows", "row", Self::add_row),
            ("palettes", "palette", Self::add_palette),
            ("accessories", "accessory", Self::add_accessory),
        ];
        for (key, kind, add) in tables {
            match keys::get(ours, key) {
                None => {}
                Some(Value::Object(table)) if table.len() <= limits::EXTRAS => {
                    for (name, value) in table {
                        let name = shown_text(name, limits::NAME).unwrap_or_else(|| char::REPLACEMENT_CHARACTER.into());
                        warn_if_failed(&format!("the {kind} \"{name}\""), add(&mut extras, name, value));
                    }
                }
                Some(_) => {
                    let why = format!("must be an object of at most {} entries", limits::EXTRAS);
                    warn_if_failed(&format!("\"{key}\""), Err(why));
                }
            }
        }
        extras
    }

    /// Every image that an entry names.
    pub fn images(&self) -> impl Iterator<Item = &String> {
        let animations = self.animations.iter().map(|animation| &animation.image);
        let accessories = self.accessories.iter().map(|(_, image)| image);
        animations.chain(self.eyes.iter().map(|eyes| &eyes.image)).chain(accessories)
    }

    pub fn rows(&self) -> impl Iterator<Item = (Row, &Animation)> {
        self.animations.iter().zip(0..).map(|(animation, index)| (Tier::Extra.row(index), animation))
    }

    fn add_animation(&mut self, name: String, value: &Value) -> Result<(), String> {
        let entry = object(value)?;
        only_keys(entry, &[&ANIMATION_KEYS, &row_options::KEYS])?;
        let animation = Animation::parse(name, entry)?;
        let options = RowOptions::parse(entry, &self.poses, animation.times.len())?;
        self.row_options.insert(Tier::Extra.row(self.animations.len() as u8), options);
        self.animations.push(animation);
        Ok(())
    }

    fn add_row(&mut self, name: String, value: &Value) -> Result<(), String> {
        let entry = object(value)?;
        only_keys(entry, &[&row_options::KEYS])?;
        let options = RowOptions::parse(entry, &self.poses, limits::FRAMES)?;
        let named = |tier: &Tier| {
            let index = tier.row_names().iter().position(|other| same_word(other, &name))?;
            Some(tier.row(if *tier == Tier::Soa { self.soa_order.row(Gate::ALL[index]) } else { index as u8 }))
        };
        let rows: Vec<_> = Tier::ALL.iter().filter_map(named).collect();
        if rows.is_empty() {
            return Err("is in none of the sheets".to_owned());
        }
        self.row_options.extend(rows.into_iter().map(|row| (row, options.clone())));
        Ok(())
    }

    fn add_palette(&mut self, name: String, value: &Value) -> Result<(), String> {
        let swap = |(from, to): (&String, &Value)| {
            let swap = colour(from).zip(to.as_str().and_then(colour));
            swap.ok_or_else(|| format!("needs colours such as \"#ff8800\", and has \"{from}\": {to}"))
        };
        self.palettes.push((name, object(value)?.iter().map(swap).collect::<Result<_, _>>()?));
        Ok(())
    }

    fn add_accessory(&mut self, name: String, value: &Value) -> Result<(), String> {
        self.accessories.push((name, image(Some(value))?));
        Ok(())
    }
}

impl Animation {
    fn parse(name: String, entry: &Object) -> Result<Self, String> {
        let frames = keys::count(entry, &["frames"]).map(|count| count as usize);
        let frames = frames.filter(|&frames| frames <= limits::FRAMES);
        let frames = frames.ok_or_else(|| format!("needs \"frames\" to be a number from 1 to {}", limits::FRAMES))?;
        let time = |ms: &Value| Duration::try_from_secs_f64(keys::number(ms).filter(|&ms| ms > 0.0)? / 1000.0).ok();
        let times = match keys::get(entry, "ms") {
            None => Some(vec![TIER_FRAME_TIME; frames]),
            Some(Value::Array(times)) => times.iter().map(time).collect(),
            Some(ms) => time(ms).map(|time| vec![time; frames]),
        };
        let times = times.filter(|times| times.len() == frames);
        let reaction = keys::text(entry, &["reaction"]).map(|chance| word(&chance)).transpose()?;
        let decorations = keys::get(entry, "decorations").map_or(Some(0), keys::whole);
        let body = keys::get(entry, "body").map(|body| row_options::point(body).ok_or("needs \"body\" to be [x, y]"));
        let animation = Self {
            name,
            image: image(keys::get(entry, "image"))?,
            times: times.ok_or_else(|| format!("needs \"ms\" to be a time above 0, or a list of {frames}"))?,
            playback: match keys::text(entry, &["play"]) {
                Some(playback) => word(&playback)?,
                None if reaction.is_some() => Playback::Once,
                None => Playback::Loop,
            },
            reaction,
            body: body.transpose()?,
            decorations: decorations
                .filter(|&count| count <= MOST_DECORATIONS)
                .ok_or_else(|| format!("needs \"decorations\" to be a number up to {MOST_DECORATIONS}"))?,
        };
        if animation.reaction.is_none() && animation.special().is_none() {
            return Err(format!("would never play: give it a \"reaction\", or call it {}", Special::NAMES.join(", ")));
        }
        Ok(animation)
    }

    pub fn special(&self) -> Option<Special> {
        Special::ALL.iter().copied().find(|special| same_word(special.name(), &self.name))
    }
}

impl EyeStrip {
    fn parse(value: &Value) -> Result<Self, String> {
        let entry = object(value)?;
        only_keys(entry, &[&["image", "directions"]])?;
        let directions = keys::count(entry, &["directions"]).filter(|count| [4, 8, 16].contains(count));
        let directions = directions.ok_or("needs \"directions\" to be 4, 8 or 16")?;
        Ok(Self { image: image(keys::get(entry, "image"))?, directions })
    }
}

fn object(value: &Value) -> Result<&Object, String> {
    value.as_object().ok_or_else(|| "is not an object".to_owned())
}

/// A misspelt key would otherwise do nothing, unnoticed.
fn only_keys(object: &Object, known: &[&[&str]]) -> Result<(), String> {
    let known = known.concat();
    match object.keys().find(|key| !known.iter().any(|other| same_word(key, other))) {
        Some(key) => Err(format!("has the key \"{key}\", which is none of {}", known.join(", "))),
        None => Ok(()),
    }
}

fn word<T: std::str::FromStr<Err = codogotchi_core::UnknownName>>(text: &str) -> Result<T, String> {
    text.to_lowercase().parse().map_err(|error| format!("is wrong: {error}"))
}

fn image(value: Option<&Value>) -> Result<String, String> {
    let path = value.and_then(Value::as_str).map(str::trim).filter(|path| !path.is_empty()).ok_or("names no image")?;
    inner_path(path).map_err(|why| format!("names the image {path}, which {why}"))
}

fn pose_names(value: &Value) -> Result<Vec<String>, String> {
    let names = value.as_array().filter(|names| names.len() <= limits::EXTRAS);
    let names = names.and_then(|names| names.iter().map(|name| name.as_str().map(str::to_owned)).collect());
    names.ok_or_else(|| format!("must be a list of at most {} names", limits::EXTRAS))
}

fn colour(text: &str) -> Option<[u8; 3]> {
    let digits = text.trim().trim_start_matches('#');
    let is_colour = digits.len() == 6 && digits.bytes().all(|digit| digit.is_ascii_hexdigit());
    if !is_colour {
        return None;
    }
    let [_, rgb @ ..] = u32::from_str_radix(digits, 16).ok()?.to_be_bytes();
    Some(rgb)
}
