//! A pet's animations as pictures, for a preview to lay out.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;
use std::time::Duration;

use codogotchi_core::extras::{Eyes, Facing, Look};
use codogotchi_core::gate::Gate;
use codogotchi_core::geometry::{STANDARD_CELL, Sheet, Size};
use codogotchi_core::rows::{Row, Tier};
use image::RgbaImage;

use crate::atlas::Atlas;
use crate::outfit::SpriteLayers;
use crate::pet::Pet;
use crate::sheets::row_name;

/// A GIF holds a still this long.
const STILL_TIME: Duration = Duration::from_millis(200);

/// Pictures of one size.
pub struct Reel {
    pub group: &'static str,
    pub name: String,
    pub shots: Vec<Shot>,
}

pub struct Shot {
    pub picture: Rc<RgbaImage>,
    pub time: Duration,
    pub caption: String,
}

type Cue = (Look, Duration, String);

pub struct Camera<'a> {
    pub pet: &'a Pet,
    pub outfit: &'a SpriteLayers<Atlas>,
}

impl Camera<'_> {
    /// Every row with its true times, then the looks and the eyes.
    pub fn reels(&self) -> Vec<Reel> {
        let mut reels = Vec::new();
        for (row, clip) in self.outfit.rows() {
            for facing in self.facings(row) {
                let cue = |(index, frame): (usize, &codogotchi_core::clip::Frame)| {
                    let caption = format!("{index}: {} ms", (frame.duration.as_secs_f64() * 1e4).round() / 10.0);
                    (Look { facing, ..plain(row, frame.sprite) }, frame.duration, caption)
                };
                reels.push(self.reel(
                    row.tier.name(),
                    self.label(row, facing),
                    clip.frames().iter().enumerate().map(cue),
                ));
            }
        }
        let (base, idle) = (self.outfit.base(), Tier::Codex.row(0));
        if let Some(looks) = base.looks {
            let cues = (0..).zip(looks).map(|(look, sprite)| (plain(idle, sprite), STILL_TIME, degrees(look)));
            reels.push(self.reel(Tier::Codex.name(), "looks".to_owned(), cues));
        }
        if let Some(sprite) = base.neutral {
            let cue = (plain(idle, sprite), STILL_TIME, String::new());
            reels.push(self.reel(Tier::Codex.name(), "neutral".to_owned(), [cue].into_iter()));
        }
        let frames = self.outfit.rows().flat_map(|(row, _)| self.outfit.frames(row, Facing::Right));
        let mut frames = frames.chain(base.looks.into_iter().flatten().map(|sprite| plain(idle, sprite)));
        if let Some(look) = frames.find(|look| self.outfit.has_live_eyes(look.row, look.sprite)) {
            let cue = |toward, closed, caption| (Look { eyes: Eyes { toward, closed }, ..look }, STILL_TIME, caption);
            let plain = [cue(None, false, "ahead".to_owned()), cue(None, true, "closed".to_owned())];
            let turned = (0..16).map(|toward| cue(Some(toward), false, degrees(toward)));
            reels.push(self.reel(Tier::Extra.name(), "live eyes".to_owned(), plain.into_iter().chain(turned)));
        }
        reels
    }

    /// The still of every row and a frame for each other pose that it takes, in every facing.
    pub fn fitting(&self, accessory: &str) -> Reel {
        let mut cues = Vec::new();
        for (row, _) in self.outfit.rows() {
            for facing in self.facings(row) {
                let still = self.outfit.still(row).map(|sprite| Look { facing, ..plain(row, sprite) });
                let mut seen = HashSet::new();
                for look in still.into_iter().chain(self.outfit.frames(row, facing)) {
                    let fittings = self.outfit.sprite(row, look.sprite).map(|sprite| &sprite.fittings);
                    let pose = fittings.and_then(|fittings| fittings.head.or(fittings.eyes)).map(|anchor| anchor.pose);
                    if (pose.is_some() || seen.is_empty()) && seen.insert(pose) {
                        cues.push((look, STILL_TIME, self.label(row, facing)));
                    }
                }
            }
        }
        self.reel("accessory", accessory.to_owned(), cues.into_iter())
    }

    /// The stills of the base sheet.
    pub fn swatch(&self, palette: &str) -> Reel {
        let still = |(row, _)| Some((plain(row, self.outfit.still(row)?), STILL_TIME, self.label(row, Facing::Right)));
        self.reel("palette", palette.to_owned(), self.outfit.rows().filter_map(still).take(8))
    }

    /// The size at which a cell is shown. Whole multiples keep small pixel art sharp.
    pub fn cell(&self) -> Size<u32, Sheet> {
        let (cell, room) = (self.outfit.base().cell.to_f64(), STANDARD_CELL.to_f64());
        let zoom = f64::min(room.width / cell.width, room.height / cell.height);
        (cell * if zoom >= 1.0 { zoom.floor() } else { zoom }).ceil().to_u32()
    }

    fn reel(&self, group: &'static str, name: String, cues: impl Iterator<Item = Cue>) -> Reel {
        let cues: Vec<_> = cues.collect();
        let overhang =
            self.outfit.reach(cues.iter().map(|&(look, ..)| look).filter(|look| look.row.tier == Tier::Extra));
        let mut taken = HashMap::new();
        let shot = |(look, time, caption)| {
            let picture =
                taken.entry(look).or_insert_with(|| Rc::new(self.outfit.picture(look, self.cell(), overhang)));
            Shot { picture: Rc::clone(picture), time, caption }
        };
        Reel { group, name, shots: cues.into_iter().map(shot).collect() }
    }

    fn facings(&self, row: Row) -> impl Iterator<Item = Facing> + use<> {
        [Facing::Right, Facing::Left].into_iter().take(1 + usize::from(self.outfit.mirrors(row)))
    }

    fn label(&self, row: Row, facing: Facing) -> String {
        let gate = Gate::ALL.iter().find(|&&gate| row == Tier::Soa.row(self.pet.soa_order().row(gate)));
        let name = match row.tier {
            Tier::Extra => &self.pet.manifest.extras.animations[usize::from(row.index)].name,
            _ => gate.map_or_else(|| row_name(row), |gate| gate.name()),
        };
        if facing == Facing::Left { format!("{name}, left") } else { name.to_owned() }
    }
}

fn plain(row: Row, sprite: usize) -> Look {
    Look { row, sprite, facing: Facing::Right, eyes: Eyes::default() }
}

fn degrees(direction: u8) -> String {
    format!("{} degrees", f64::from(direction) * 22.5)
}
