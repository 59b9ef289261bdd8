//! Parses a pose: an animation made of slots that hang on one another, each with a value for every frame.

use std::collections::BTreeMap;
use std::time::Duration;

use codogotchi_core::clip::Playback;

use crate::ArtError;
use crate::palette::Palette;
use crate::part::{Part, is_pixel_letter};
use crate::pixel_map::Point;
use crate::source_format::{self, Line, Section};

/// Pairs of a letter and the letter that replaces it.
pub type Swaps = Vec<(u8, u8)>;

#[derive(Clone, Default)]
pub struct Pose {
    pub frames: usize,
    pub mirrored: bool,
    pub swaps: Swaps,
    pub times: Vec<Duration>,
    pub playback: Playback,
    /// The frame that stands for it when nothing may move.
    pub still: usize,
    /// Pixels beyond the cell: to each side, and above.
    pub room: Point,
    /// The program may mirror it to face left.
    pub may_mirror: bool,
    /// Its open eyes are drawn at run time.
    pub has_live_eyes: bool,
    /// `common` or `rare`, if it answers a click.
    pub reaction: Option<String>,
    /// From back to front.
    pub slots: Vec<Slot>,
}

#[derive(Clone)]
pub struct PartUse {
    pub name: String,
    pub flipped: bool,
}

#[derive(Clone, Default)]
pub struct Slot {
    pub name: String,
    pub parent: Option<String>,
    /// The part is dragged from this slot to its own position, which draws a limb.
    pub limb_from: Option<String>,
    /// Shares one outline with the next slot.
    pub joined: bool,
    pub mirrored: bool,
    /// Turns when its parent does.
    pub rigid: bool,
    /// A layer of its own, which stays readable when the pose turns.
    pub decoration: bool,
    pub tracks: Tracks,
}

/// A track shorter than the pose repeats.
#[derive(Clone, Default)]
pub struct Tracks {
    pub parts: Vec<Option<PartUse>>,
    pub positions: Vec<Point>,
    pub nudges: Vec<Point>,
    pub rotations: Vec<i32>,
    pub stretches: Vec<Point>,
    pub swaps: Vec<Swaps>,
}

pub fn at_frame<T: Clone + Default>(track: &[T], frame: usize) -> T {
    frame.checked_rem(track.len()).map(|index| track[index].clone()).unwrap_or_default()
}

/// What the names in a pose may refer to.
pub struct Definitions<'a> {
    pub palette: &'a Palette,
    pub parts: &'a BTreeMap<String, Part>,
    pub poses: &'a BTreeMap<String, Pose>,
}

impl Pose {
    pub fn parse(section: &Section, definitions: &Definitions) -> Result<Self, ArtError> {
        let mut pose = Self { frames: 1, ..Self::default() };
        for option in &section.options {
            pose.set(option, definitions).ok_or_else(|| {
                section.heading.error(format!(
                    "cannot use {option:?}; write like=EARLIER_POSE first, then any of frames=1..32, mirrored, \
                     swap=ab:cd, ms=120,240, play=loop|once|reverse, still=2, room=4,8, turns, gazes and \
                     reaction=common|rare"
                ))
            })?;
        }
        for line in &section.lines {
            pose.edit(line, definitions)?;
        }
        Ok(pose)
    }

    fn set(&mut self, option: &str, definitions: &Definitions) -> Option<()> {
        match option.split_once('=').unwrap_or((option, "")) {
            ("like", name) => *self = definitions.poses.get(name)?.clone(),
            ("frames", count) => self.frames = count.parse().ok().filter(|count| (1..=32).contains(count))?,
            ("mirrored", "") => self.mirrored = true,
            ("turns", "") => self.may_mirror = true,
            ("gazes", "") => self.has_live_eyes = true,
            ("still", frame) => self.still = frame.parse().ok().filter(|&frame| frame < self.frames)?,
            ("room", pixels) => self.room = source_format::point(pixels).filter(|&(x, y)| x >= 0 && y >= 0)?,
            ("reaction", chance @ ("common" | "rare")) => self.reaction = Some(chance.to_owned()),
            ("swap", letters) => self.swaps = swaps(letters, definitions.palette)?,
            ("play", playback) => self.playback = playback.parse().ok()?,
            ("ms", times) => {
                self.times =
                    times.split(',').map(|ms| ms.parse().ok().map(Duration::from_millis)).collect::<Option<_>>()?;
            }
            _ => return None,
        }
        Some(())
    }

    fn edit(&mut self, line: &Line, definitions: &Definitions) -> Result<(), ArtError> {
        let (head, values) = line.text.split_once(':').ok_or_else(|| line.error("write `slot: values`"))?;
        let (target, options) = head.split_once(' ').unwrap_or((head, ""));
        let names = match target.strip_suffix(".*") {
            Some(pair) => vec![format!("{pair}.l"), format!("{pair}.r")],
            None => vec![target.to_owned()],
        };
        let tracks = Tracks::parse(values, definitions).map_err(|problem| line.error(problem))?;
        for name in names {
            let found = self.slot_index(&name);
            let mut index = found.unwrap_or(self.slots.len());
            let mut slot = found.map_or_else(|| Slot { name, ..Slot::default() }, |index| self.slots.remove(index));
            let mut words = options.split_whitespace();
            while let Some(word) = words.next() {
                let mut other = || {
                    let found = words.next().and_then(|name| self.slot_index(name));
                    found.ok_or_else(|| line.error(format!("follow {word:?} with the name of another, earlier slot")))
                };
                match word {
                    "on" => slot.parent = Some(self.slots[other()?].name.clone()),
                    "from" => slot.limb_from = Some(self.slots[other()?].name.clone()),
                    "behind" => index = other()?,
                    "over" => index = other()? + 1,
                    "front" => index = self.slots.len(),
                    "joined" => slot.joined = true,
                    "mirrored" => slot.mirrored = true,
                    "rigid" => slot.rigid = true,
                    "decoration" => slot.decoration = true,
                    _ => {
                        let options = "on, from, behind, over, front, joined, mirrored, rigid or decoration";
                        return Err(line.error(format!("{word:?} is not an option of a slot; use {options}")));
                    }
                }
            }
            slot.tracks.replace_with(&tracks);
            self.slots.insert(index, slot);
        }
        Ok(())
    }

    pub fn slot_index(&self, slot: &str) -> Option<usize> {
        self.slots.iter().position(|candidate| candidate.name == slot)
    }
}

impl Tracks {
    fn parse(values: &str, definitions: &Definitions) -> Result<Self, String> {
        let mut tracks = Self::default();
        for word in values.split_whitespace() {
            let (value, count) = word.split_once('*').unwrap_or((word, "1"));
            let count: u8 = count.parse().map_err(|_| format!("follow the * of {word:?} with a number of frames"))?;
            for _ in 0..count {
                tracks.push(value, definitions).ok_or_else(|| {
                    format!("{value:?} is neither a part's name nor one of -, x,y, ~x,y, rDEGREES, sW,H and %ab:cd")
                })?;
            }
        }
        Ok(tracks)
    }

    fn push(&mut self, value: &str, definitions: &Definitions) -> Option<()> {
        let name = value.strip_prefix('<').unwrap_or(value);
        if definitions.parts.contains_key(name) {
            self.parts.push(Some(PartUse { name: name.to_owned(), flipped: name != value }));
            return Some(());
        }
        match value.split_at_checked(1)? {
            ("-", "") => self.parts.push(None),
            ("~", offset) => self.nudges.push(source_format::point(offset)?),
            ("r", degrees) => self.rotations.push(degrees.parse::<i16>().ok()?.into()),
            ("s", pixels) => self.stretches.push(source_format::point(pixels)?),
            ("%", "") => self.swaps.push(Swaps::new()),
            ("%", letters) => self.swaps.push(swaps(letters, definitions.palette)?),
            _ => self.positions.push(source_format::point(value)?),
        }
        Some(())
    }

    fn replace_with(&mut self, new: &Self) {
        fn replace<T: Clone>(track: &mut Vec<T>, new: &[T]) {
            if !new.is_empty() {
                *track = new.to_vec();
            }
        }
        replace(&mut self.parts, &new.parts);
        replace(&mut self.positions, &new.positions);
        replace(&mut self.nudges, &new.nudges);
        replace(&mut self.rotations, &new.rotations);
        replace(&mut self.stretches, &new.stretches);
        replace(&mut self.swaps, &new.swaps);
    }
}

fn swaps(letters: &str, palette: &Palette) -> Option<Swaps> {
    let (from, to) = letters.split_once(':')?;
    let valid = from.len() == to.len() && from.chars().chain(to.chars()).all(|letter| is_pixel_letter(letter, palette));
    valid.then(|| from.bytes().zip(to.bytes()).collect())
}
