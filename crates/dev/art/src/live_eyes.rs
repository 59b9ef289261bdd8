//! Builds the eyes that are drawn at run time. Each is a piece of the face, which covers the eyes that a sheet has.

use std::collections::HashSet;

use crate::pixel_map::{CLEAR, PixelMap, Point, points};
use crate::{ArtError, Frame, Sources};

/// Its frames are ahead, closed, and then the directions.
const POSE: &str = "gaze";
const CLOSED: usize = 1;
/// Odd, so that the middle of the pixel between the eyes is the centre.
const SIZE: Point = (23, 11);

pub struct LiveEyes {
    frames: Vec<Frame>,
    /// Every pixel that an eye ever takes.
    eye_area: HashSet<Point>,
}

impl LiveEyes {
    pub fn new(sources: &Sources) -> Result<Self, ArtError> {
        let frames = sources.animation(POSE)?.frames;
        Ok(Self { eye_area: frames.iter().flat_map(eye_pixels).collect(), frames })
    }

    pub fn directions(&self) -> usize {
        self.frames.len().saturating_sub(CLOSED + 1)
    }

    /// The first cell is clear: looking ahead, the pet shows exactly its sheets.
    pub fn strip(&self) -> PixelMap {
        let patch = |(index, frame): (usize, &Frame)| {
            let face = around_eyes(frame, &frame.picture);
            let letter = |point| if index > 0 && self.eye_area.contains(&point) { face.get(point) } else { CLEAR };
            PixelMap::from_fn(SIZE.0, SIZE.1, letter)
        };
        PixelMap::tiled(&[self.frames.iter().enumerate().map(patch).collect()])
    }

    /// Whether a frame's eyes are open, and a piece would hide them and change nothing else.
    pub fn can_cover(&self, frame: &Frame) -> bool {
        let is_open = |part: &str| self.frames[CLOSED].eyes.iter().all(|eye| eye.part != part);
        let (theirs, ours) =
            (around_eyes(frame, &frame.eyeless), around_eyes(&self.frames[0], &self.frames[0].eyeless));
        let covered: HashSet<_> = eye_pixels(frame).collect();
        frame.eyes.len() == 2
            && frame.eyes.iter().all(|eye| is_open(&eye.part))
            && covered.is_subset(&self.eye_area)
            && self.eye_area.difference(&covered).all(|&point| theirs.get(point) == ours.get(point))
    }
}

fn around_eyes(frame: &Frame, picture: &PixelMap) -> PixelMap {
    match &frame.bridge {
        Some(bridge) => picture.cut((bridge.at.0 - SIZE.0 / 2, bridge.at.1 - SIZE.1 / 2), SIZE),
        None => PixelMap::clear(SIZE.0, SIZE.1),
    }
}

fn eye_pixels(frame: &Frame) -> impl Iterator<Item = Point> + use<> {
    let (with, without) = (around_eyes(frame, &frame.picture), around_eyes(frame, &frame.eyeless));
    points(SIZE.0, SIZE.1).filter(move |&point| with.get(point) != without.get(point))
}
