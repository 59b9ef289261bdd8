//! Draws one frame of a pose.

use crate::ArtError;
use crate::part::{PartStyle, Transform};
use crate::pixel_map::{CLEAR, PixelMap, Point};
use crate::pose::{Pose, Slot, at_frame};
use crate::sources::Sources;

/// The cell, in logical pixels.
pub const CELL: Point = (48, 52);
const EYE_SLOTS: [&str; 2] = ["eye.l", "eye.r"];
const CROWN_SLOT: &str = "crown";
const BRIDGE_SLOT: &str = "bridge";
/// A limb has no outline over the body this near to its root, so that it grows out of the body.
const LIMB_ROOT: i32 = 2;

pub struct Frame {
    pub picture: PixelMap,
    /// The picture without its decorations.
    pub body: PixelMap,
    /// Each alone.
    pub decorations: Vec<PixelMap>,
    /// The picture without eyes, for eyes that are drawn at run time.
    pub eyeless: PixelMap,
    /// Where a hat sits. `None` if the pose has no head, or wears something there itself.
    pub crown: Option<Anchor>,
    /// Where glasses sit, between the eyes. `None` likewise.
    pub bridge: Option<Anchor>,
    /// The eyes that show, from the left of the cell.
    pub eyes: Vec<Anchor>,
    /// The pose is another one, mirrored, and so is whatever it wears.
    pub mirrored: bool,
}

/// A point on the body, in logical pixels from the cell's top left corner.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Anchor {
    pub at: Point,
    /// The clockwise tilt of what it is fixed to.
    pub degrees: i32,
    /// The part that the pose draws there.
    pub part: String,
}

#[derive(Clone, Copy)]
struct SlotPosition {
    at: Point,
    transform: Transform,
}

pub struct Composer<'a> {
    sources: &'a Sources,
    pose: &'a Pose,
    frame: usize,
    positioned: Vec<SlotPosition>,
}

impl<'a> Composer<'a> {
    pub fn new(sources: &'a Sources, name: &str, pose: &'a Pose, frame: usize) -> Result<Self, ArtError> {
        let mut composer = Self { sources, pose, frame, positioned: Vec::new() };
        let position = |slot: &Slot| {
            composer
                .position(slot, pose.slots.len())
                .ok_or_else(|| ArtError::Circular { pose: name.to_owned(), slot: slot.name.clone() })
        };
        composer.positioned = pose.slots.iter().map(position).collect::<Result<_, _>>()?;
        Ok(composer)
    }

    pub fn frame(&self) -> Frame {
        let mut eyes: Vec<_> = EYE_SLOTS.iter().filter_map(|slot| self.anchor(slot)).collect();
        eyes.sort_by_key(|eye| eye.at);
        let picture = self.draw(&|_| true);
        let decorations = self.pose.slots.iter().filter(|slot| slot.decoration);
        let decorations: Vec<_> = decorations.map(|alone| self.draw(&|slot| slot.name == alone.name)).collect();
        Frame {
            body: if decorations.is_empty() { picture.clone() } else { self.draw(&|slot| !slot.decoration) },
            decorations,
            picture,
            eyeless: self.draw(&|slot| !EYE_SLOTS.contains(&slot.name.as_str())),
            crown: self.anchor(CROWN_SLOT),
            bridge: self.anchor(BRIDGE_SLOT),
            eyes,
            mirrored: self.pose.mirrored,
        }
    }

    fn position(&self, slot: &Slot, depth_left: usize) -> Option<SlotPosition> {
        let parent = match &slot.parent {
            Some(name) => self.position(&self.pose.slots[self.pose.slot_index(name)?], depth_left.checked_sub(1)?)?,
            None => SlotPosition { at: self.pose.room, transform: Transform::NONE },
        };
        let tracks = &slot.tracks;
        let side = if slot.mirrored { -1 } else { 1 };
        let (position, nudge) = (at_frame(&tracks.positions, self.frame), at_frame(&tracks.nudges, self.frame));
        let offset = parent.transform.apply(((position.0 + nudge.0) * side, position.1 + nudge.1));
        let degrees =
            at_frame(&tracks.rotations, self.frame) * side + if slot.rigid { parent.transform.degrees } else { 0 };
        let (wider, taller) = at_frame(&tracks.stretches, self.frame);
        let ratio = |size: i32, more: i32| f64::from((size + more).max(1)) / f64::from(size);
        let scale = at_frame(&tracks.parts, self.frame).map_or((1.0, 1.0), |used| {
            let pixel_map = &self.sources.parts[&used.name].pixel_map;
            (ratio(pixel_map.width, wider), ratio(pixel_map.height, taller))
        });
        Some(SlotPosition {
            at: (parent.at.0 + offset.0, parent.at.1 + offset.1),
            transform: Transform { degrees, scale },
        })
    }

    fn anchor(&self, name: &str) -> Option<Anchor> {
        let index = self.pose.slot_index(name)?;
        let slot = &self.pose.slots[index];
        let part = at_frame(&slot.tracks.parts, self.frame)?.name;
        let parent = self.pose.slot_index(slot.parent.as_ref()?)?;
        let (x, y) = self.positioned[index].at;
        let degrees = self.positioned[parent].transform.degrees;
        let (x, y) = (x - self.pose.room.0, y - self.pose.room.1);
        let (x, degrees) = if self.pose.mirrored { (CELL.0 - 1 - x, -degrees) } else { (x, degrees) };
        Some(Anchor { at: (x, y), degrees, part })
    }

    fn draw(&self, is_shown: &dyn Fn(&Slot) -> bool) -> PixelMap {
        let mut canvas = PixelMap::clear(CELL.0 + 2 * self.pose.room.0, CELL.1 + self.pose.room.1);
        let mut shape = canvas.clone();
        let mut joining = false;
        for (slot, positioned) in self.pose.slots.iter().zip(&self.positioned) {
            let Some(used) = at_frame(&slot.tracks.parts, self.frame) else { continue };
            if !is_shown(slot) {
                continue;
            }
            let part = &self.sources.parts[&used.name];
            let swaps = at_frame(&slot.tracks.swaps, self.frame);
            let root = slot
                .limb_from
                .as_ref()
                .and_then(|name| self.pose.slot_index(name))
                .map(|index| self.positioned[index].at);
            if part.style == PartStyle::Outlined && !joining {
                shape = PixelMap::clear(canvas.width, canvas.height);
            }
            let pixels = part.pixels(used.flipped != (slot.mirrored && !part.unmirrored), positioned.transform);
            for (left, top) in line(root.unwrap_or(positioned.at), positioned.at) {
                for &((x, y), letter) in &pixels {
                    let point = (left + x, top + y);
                    let letter = swap(swap(letter, &swaps), &self.pose.swaps);
                    match part.style {
                        _ if letter == CLEAR => {}
                        PartStyle::Outlined => shape.set(point, letter),
                        PartStyle::Inlay if shape.get(point) == CLEAR => {}
                        PartStyle::Inlay | PartStyle::Bare => canvas.set(point, letter),
                    }
                }
            }
            if part.style == PartStyle::Outlined {
                joining = slot.joined;
                if !joining {
                    self.outline(&mut canvas, &shape, root);
                }
            }
        }
        canvas.fill_pinholes();
        if self.pose.mirrored { canvas.flipped() } else { canvas }
    }

    fn outline(&self, canvas: &mut PixelMap, shape: &PixelMap, root: Option<Point>) {
        let mut under = canvas.clone();
        under.draw_over(shape, (0, 0));
        for (point, touched) in shape.border() {
            let at_root = root.is_some_and(|(x, y)| (point.0 - x).abs() + (point.1 - y).abs() <= LIMB_ROOT);
            let outline = self.sources.palette().outline_of(touched);
            match (under.is_inside(point), at_root) {
                (false, _) => canvas.set(point, outline.outer),
                (true, false) => canvas.set(point, outline.inner),
                (true, true) => {}
            }
        }
        canvas.draw_over(shape, (0, 0));
    }
}

fn swap(letter: u8, swaps: &[(u8, u8)]) -> u8 {
    swaps.iter().find(|(from, _)| *from == letter).map_or(letter, |(_, to)| *to)
}

fn line(from: Point, to: Point) -> impl Iterator<Item = Point> {
    let steps = (to.0 - from.0).abs().max((to.1 - from.1).abs()).max(1);
    let along =
        move |from: i32, to: i32, step: i32| from + (f64::from((to - from) * step) / f64::from(steps)).round() as i32;
    (0..=steps).map(move |step| (along(from.0, to.0, step), along(from.1, to.1, step)))
}
