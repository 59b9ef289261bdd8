//! Draws a pet's rows, palettes and accessories as sequences of captioned pictures, for a preview to lay out.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;
use std::time::Duration;

use codogotchi_core::clip::Frame;
use codogotchi_core::extras::{Eyes, Facing, Look};
use codogotchi_core::gate::Gate;
use codogotchi_core::geometry::{STANDARD_CELL, Sheet, Size};
use codogotchi_core::rows::{Row, Tier};
use image::RgbaImage;

use crate::atlas::Atlas;
use crate::pet::Pet;
use crate::sheets::row_name;
use crate::sprite_layers::SpriteLayers;

/// A GIF holds a still this long.
const STILL_TIME: Duration = Duration::from_millis(200);

/// Pictures of one size.
pub struct Sequence {
    pub group: &'static str,
    pub name: String,
    pub frames: Vec<PreviewFrame>,
}

pub struct PreviewFrame {
    pub picture: Rc<RgbaImage>,
    pub time: Duration,
    pub caption: String,
}

/// A frame that is still to be drawn.
struct FrameRequest {
    look: Look,
    time: Duration,
    caption: String,
}

impl FrameRequest {
    fn still(look: Look, caption: String) -> Self {
        Self { look, time: STILL_TIME, caption }
    }
}

pub struct SequenceMaker<'a> {
    pub pet: &'a Pet,
    pub sprite_layers: &'a SpriteLayers<Atlas>,
}

impl SequenceMaker<'_> {
    /// Every row with its true times, then the looks and the eyes.
    pub fn sequences(&self) -> Vec<Sequence> {
        let mut sequences = Vec::new();
        for (row, clip) in self.sprite_layers.rows() {
            for &facing in self.facings(row) {
                let request = |(index, frame): (usize, &Frame)| {
                    let caption = format!("{index}: {} ms", (frame.duration.as_secs_f64() * 1e4).round() / 10.0);
                    FrameRequest {
                        look: Look { facing, ..plain_look(row, frame.sprite) },
                        time: frame.duration,
                        caption,
                    }
                };
                sequences.push(self.sequence(
                    row.tier.name(),
                    self.label(row, facing),
                    clip.frames().iter().enumerate().map(request),
                ));
            }
        }
        let (base, idle) = (self.sprite_layers.base(), Tier::Codex.row(0));
        if let Some(looks) = base.looks {
            let requests =
                (0..).zip(looks).map(|(look, sprite)| FrameRequest::still(plain_look(idle, sprite), degrees(look)));
            sequences.push(self.sequence(Tier::Codex.name(), "looks".to_owned(), requests));
        }
        if let Some(sprite) = base.neutral {
            let request = FrameRequest::still(plain_look(idle, sprite), String::new());
            sequences.push(self.sequence(Tier::Codex.name(), "neutral".to_owned(), [request].into_iter()));
        }
        let frames = self.sprite_layers.rows().flat_map(|(row, _)| self.sprite_layers.frames(row, Facing::Right));
        let mut frames = frames.chain(base.looks.into_iter().flatten().map(|sprite| plain_look(idle, sprite)));
        if let Some(look) = frames.find(|look| self.sprite_layers.has_live_eyes(look.row, look.sprite)) {
            let request =
                |toward, closed, caption| FrameRequest::still(Look { eyes: Eyes { toward, closed }, ..look }, caption);
            let unturned = [request(None, false, "ahead".to_owned()), request(None, true, "closed".to_owned())];
            let turned = (0..16).map(|toward| request(Some(toward), false, degrees(toward)));
            sequences.push(self.sequence(
                Tier::Extra.name(),
                "live eyes".to_owned(),
                unturned.into_iter().chain(turned),
            ));
        }
        sequences
    }

    /// The still of every row and a frame for each other pose that it takes, in every facing.
    pub fn accessory_sequence(&self, accessory: &str) -> Sequence {
        let mut requests = Vec::new();
        for (row, _) in self.sprite_layers.rows() {
            for &facing in self.facings(row) {
                let still = self.sprite_layers.still(row).map(|sprite| Look { facing, ..plain_look(row, sprite) });
                let mut seen = HashSet::new();
                for look in still.into_iter().chain(self.sprite_layers.frames(row, facing)) {
                    let fittings = self.sprite_layers.sprite(row, look.sprite).map(|sprite| &sprite.fittings);
                    let pose = fittings.and_then(|fittings| fittings.head.or(fittings.eyes)).map(|anchor| anchor.pose);
                    if (pose.is_some() || seen.is_empty()) && seen.insert(pose) {
                        requests.push(FrameRequest::still(look, self.label(row, facing)));
                    }
                }
            }
        }
        self.sequence("accessory", accessory.to_owned(), requests.into_iter())
    }

    /// The stills of the base sheet.
    pub fn palette_sequence(&self, palette: &str) -> Sequence {
        let still = |(row, _)| {
            Some(FrameRequest::still(plain_look(row, self.sprite_layers.still(row)?), self.label(row, Facing::Right)))
        };
        self.sequence("palette", palette.to_owned(), self.sprite_layers.rows().filter_map(still).take(8))
    }

    /// The size at which a cell is shown. Whole multiples keep small pixel art sharp.
    pub fn cell(&self) -> Size<u32, Sheet> {
        let (cell, room) = (self.sprite_layers.base().cell.to_f64(), STANDARD_CELL.to_f64());
        let zoom = f64::min(room.width / cell.width, room.height / cell.height);
        (cell * if zoom >= 1.0 { zoom.floor() } else { zoom }).ceil().to_u32()
    }

    fn sequence(&self, group: &'static str, name: String, requests: impl Iterator<Item = FrameRequest>) -> Sequence {
        let requests: Vec<_> = requests.collect();
        let overhang = self
            .sprite_layers
            .overhang_of(requests.iter().map(|request| request.look).filter(|look| look.row.tier == Tier::Extra));
        let mut drawn = HashMap::new();
        let preview_frame = |FrameRequest { look, time, caption }| {
            let picture =
                drawn.entry(look).or_insert_with(|| Rc::new(self.sprite_layers.picture(look, self.cell(), overhang)));
            PreviewFrame { picture: Rc::clone(picture), time, caption }
        };
        Sequence { group, name, frames: requests.into_iter().map(preview_frame).collect() }
    }

    fn facings(&self, row: Row) -> &'static [Facing] {
        if self.sprite_layers.mirrors(row) { &[Facing::Right, Facing::Left] } else { &[Facing::Right] }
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

fn plain_look(row: Row, sprite: usize) -> Look {
    Look { row, sprite, facing: Facing::Right, eyes: Eyes::default() }
}

fn degrees(direction: u8) -> String {
    format!("{} degrees", f64::from(direction) * 22.5)
}
