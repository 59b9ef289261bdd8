//! Reads and checks everything under `assets/art`.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

use codogotchi_core::clip::{Playback, TIER_FRAME_TIME};

use crate::compose::{Composer, Frame};
use crate::font::Font;
use crate::palette::Palette;
use crate::part::Part;
use crate::pixel_map::PixelMap;
use crate::pose::{Definitions, Pose};
use crate::{ArtError, source_format};

pub struct Sources {
    /// Never empty.
    palettes: Vec<Palette>,
    pub(crate) parts: BTreeMap<String, Part>,
    poses: BTreeMap<String, Pose>,
    pub(crate) font: Font,
}

pub struct Animation {
    pub frames: Vec<Frame>,
    /// One for each frame. The sheets' rows play at their format's times instead.
    pub times: Vec<Duration>,
    pub playback: Playback,
}

impl Sources {
    pub fn load(folder: &Path) -> Result<Self, ArtError> {
        let mut palettes = Vec::new();
        for section in source_format::read_file(&folder.join("palette.txt"))? {
            palettes.push(Palette::parse(&section, palettes.first())?);
        }
        let palette = palettes.first().ok_or_else(|| ArtError::unknown("palette", "anything"))?;
        let mut parts = BTreeMap::new();
        for section in source_format::read_folder(&folder.join("parts"))? {
            parts.insert(section.name.clone(), Part::parse(&section, palette)?);
        }
        let mut poses = BTreeMap::new();
        for section in source_format::read_file(&folder.join("rig.txt"))?
            .into_iter()
            .chain(source_format::read_folder(&folder.join("poses"))?)
        {
            let pose = Pose::parse(&section, &Definitions { palette, parts: &parts, poses: &poses })?;
            poses.insert(section.name, pose);
        }
        let font = Font::parse(&source_format::read_file(&folder.join("font.txt"))?)?;
        Ok(Self { palettes, parts, poses, font })
    }

    /// The pet's own colours.
    pub fn palette(&self) -> &Palette {
        &self.palettes[0]
    }

    /// The pet's own colours, then the variants.
    pub fn palettes(&self) -> &[Palette] {
        &self.palettes
    }

    pub fn pose_names(&self) -> impl Iterator<Item = &str> {
        self.poses.keys().map(String::as_str)
    }

    /// The poses that have times of their own, and so are in no sheet.
    pub fn play_names(&self) -> impl Iterator<Item = &str> {
        self.poses.iter().filter(|(_, pose)| !pose.times.is_empty()).map(|(name, _)| name.as_str())
    }

    pub fn animation(&self, name: &str) -> Result<Animation, ArtError> {
        let pose = self.pose(name)?;
        let compose = |frame| Ok::<_, ArtError>(Composer::new(self, name, pose, frame)?.frame());
        let frames = (0..pose.frames).map(compose).collect::<Result<_, _>>()?;
        let times = pose.times.iter().copied().cycle().chain(std::iter::repeat(TIER_FRAME_TIME));
        Ok(Animation { frames, times: times.take(pose.frames).collect(), playback: pose.playback })
    }

    /// The frame of a pose that stands for it when nothing may move.
    pub(crate) fn still(&self, name: &str) -> Result<PixelMap, ArtError> {
        let pose = self.pose(name)?;
        Ok(Composer::new(self, name, pose, pose.still)?.frame().picture)
    }

    pub(crate) fn pose(&self, name: &str) -> Result<&Pose, ArtError> {
        self.poses.get(name).ok_or_else(|| ArtError::unknown("pose", name))
    }
}
