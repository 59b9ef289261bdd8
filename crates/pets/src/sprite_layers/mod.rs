//! Holds a pet's atlases together, and turns a frame into layers: body, eyes, accessory and decorations.

mod art;
mod compact;
mod draw;

use codogotchi_core::clip::Clip;
use codogotchi_core::extras::{Eyes, Facing, Look, Reaction, Special};
use codogotchi_core::gate::SoaOrder;
use codogotchi_core::geometry::{Overhang, Rect, Sheet, Size, rect, vec2};
use codogotchi_core::rows::{Row, Tier};

pub use self::compact::CompactAtlas;
use crate::atlas::{Anchor, Atlas, AtlasRole, Sprite};
use crate::extra_images::{ACCESSORY_LAYERS, PLAIN_EYES};
use crate::manifest::extras::Chance;
use crate::pet::Pet;

const DIRECTIONS: usize = 16;

// The rows of an accessory's image.
const BEHIND_HEAD: usize = 0;
const IN_FRONT_OF_HEAD: usize = 1;
const OVER_EYES: usize = 2;

/// `A` is an atlas with whatever its user keeps beside it, such as its images on a device.
pub struct SpriteLayers<A> {
    pet: Pet,
    /// The base sheet first.
    atlases: Vec<A>,
    /// The manifest's, until the user's setting replaces it.
    pub soa_order: SoaOrder,
}

/// One sprite of a frame.
pub struct Layer<'a, A> {
    pub atlas: &'a A,
    pub sprite: usize,
    pub mirrored: bool,
    /// In the pixels of `cell`.
    area: Rect<f32, Sheet>,
    cell: Size<f32, Sheet>,
}

impl<A: AsRef<Atlas>> Layer<'_, A> {
    pub fn sprite(&self) -> &Sprite {
        &self.atlas.as_ref().sprites[self.sprite]
    }

    /// Where it lies when the body's cell lies at `cell`.
    pub fn target<Unit>(&self, cell: Rect<f32, Unit>) -> Rect<f32, Unit> {
        let scaled = self.area.scale(cell.width() / self.cell.width, cell.height() / self.cell.height);
        scaled.cast_unit().translate(cell.origin.to_vector())
    }
}

impl<A: AsRef<Atlas>> SpriteLayers<A> {
    pub fn new(pet: Pet, base: A) -> Self {
        Self { soa_order: pet.soa_order(), pet, atlases: vec![base] }
    }

    /// An accessory takes the place of the one that is worn.
    pub fn add(&mut self, atlas: A) {
        if atlas.as_ref().role == AtlasRole::Accessory {
            self.take_accessory();
        }
        self.atlases.push(atlas);
    }

    pub fn take_accessory(&mut self) -> Option<A> {
        let index = self.atlases.iter().position(|atlas| atlas.as_ref().role == AtlasRole::Accessory)?;
        Some(self.atlases.remove(index))
    }

    /// The base sheet first.
    pub fn atlases(&self) -> &[A] {
        &self.atlases
    }

    pub fn pet(&self) -> &Pet {
        &self.pet
    }

    pub fn base(&self) -> &Atlas {
        self.atlases[0].as_ref()
    }

    /// In the order of the tiers.
    pub fn rows(&self) -> impl Iterator<Item = (Row, &Clip)> {
        self.atlases.iter().flat_map(|atlas| &atlas.as_ref().clips).map(|(&row, clip)| (row, clip))
    }

    pub fn clip(&self, row: Row) -> Option<&Clip> {
        self.atlas(row)?.clips.get(&row)
    }

    /// The cell of the sheet that holds this row.
    pub fn cell_of(&self, row: Row) -> Size<u32, Sheet> {
        self.atlas(row).unwrap_or(self.base()).cell
    }

    pub fn special(&self, special: Special) -> Option<Row> {
        let mut rows = self.pet.manifest.extras.rows();
        rows.find(|&(row, animation)| animation.special() == Some(special) && self.clip(row).is_some())
            .map(|(row, _)| row)
    }

    pub fn reactions(&self) -> Vec<Reaction> {
        let loaded = self.pet.manifest.extras.rows().filter(|&(row, _)| self.clip(row).is_some());
        loaded
            .filter_map(|(row, animation)| Some(Reaction { row, is_rare: animation.reaction? == Chance::Rare }))
            .collect()
    }

    /// The frame that stands for the row when nothing may move.
    pub fn still(&self, row: Row) -> Option<usize> {
        let first = self.clip(row)?.frames()[0].sprite;
        Some(self.atlas(row)?.stills.get(&row).copied().unwrap_or(first))
    }

    pub fn mirrors(&self, row: Row) -> bool {
        self.pet.manifest.extras.row_options.get(&row).is_some_and(|options| options.mirrors)
    }

    pub fn sprite(&self, row: Row, sprite: usize) -> Option<&Sprite> {
        self.atlas(row)?.sprites.get(sprite)
    }

    pub fn has_live_eyes(&self, row: Row, sprite: usize) -> bool {
        self.sprite(row, sprite).is_some_and(|sprite| sprite.fittings.has_live_eyes)
            && self.atlas_with_role(AtlasRole::Eyes).is_some()
    }

    /// Each different frame of a row, with its eyes ahead.
    pub fn frames(&self, row: Row, facing: Facing) -> impl Iterator<Item = Look> + use<A> {
        let frames = self.clip(row).map_or(&[][..], Clip::frames);
        let mut sprites: Vec<_> = frames.iter().map(|frame| frame.sprite).chain(self.still(row)).collect();
        sprites.sort_unstable();
        sprites.dedup();
        sprites.into_iter().map(move |sprite| Look { row, sprite, facing, eyes: Eyes::default() })
    }

    /// How far a row reaches beyond the cell. A sheet's rows never do: what they wear is cut at its edge.
    pub fn overhang(&self, row: Row, facing: Facing) -> Overhang {
        if row.tier == Tier::Extra { self.overhang_of(self.frames(row, facing)) } else { Overhang::zero() }
    }

    /// How far these frames would reach beyond the cell.
    pub(crate) fn overhang_of(&self, looks: impl Iterator<Item = Look>) -> Overhang {
        let size = self.base().cell.to_f32();
        let cell = Rect::from_size(size);
        let layers = looks.flat_map(|look| self.layers(look, self.base().cell));
        // An accessory on a far anchor must not make the surface huge.
        let limit = cell.inflate(size.width, size.height);
        let all = layers.filter_map(|layer| layer.area.intersection(&limit)).fold(cell, |all, area| all.union(&area));
        let (before, after) = (cell.min() - all.min(), all.max() - cell.max());
        Overhang::new(before.y / size.height, after.x / size.width, after.y / size.height, before.x / size.width)
    }

    /// From back to front, in a cell shaped like `cell`. Blank ones are left out.
    pub fn layers(&self, look: Look, cell: Size<u32, Sheet>) -> Vec<Layer<'_, A>> {
        let Some(sheet) = self.atlas_with_row(look.row) else { return Vec::new() };
        let atlas = sheet.as_ref();
        let Some(faces_left) = atlas.sprites.get(look.sprite).map(|sprite| sprite.fittings.faces_left) else {
            return Vec::new();
        };
        let is_turned = self.mirrors(look.row) && (look.facing == Facing::Left) != faces_left;
        let body = if is_turned { self.sprite_to_mirror(atlas, look) } else { look.sprite };
        let fittings = &atlas.sprites[body].fittings;

        let cell = cell.to_f32();
        let layer = |atlas, sprite, area, own_cell, mirrored| {
            let area = fitted(area, own_cell, cell);
            Layer { atlas, sprite, mirrored, area: if is_turned { flipped(area, cell.width) } else { area }, cell }
        };
        let own = |sprite: usize, mirrored| layer(sheet, sprite, atlas.sprites[sprite].area(), atlas.cell, mirrored);
        let wears_mirrored = is_turned != fittings.faces_left;
        let anchored = |role, anchor: Option<Anchor>, piece: &dyn Fn(usize, usize) -> usize| {
            let (anchor, owner) = (anchor?, self.atlas_with_role(role)?);
            let Atlas { pieces, sprites, .. } = owner.as_ref();
            let sprite = *pieces.get(piece(pieces.len(), anchor.pose))?;
            let area = sprites[sprite].area();
            let area = if fittings.faces_left { flipped(area, 0.0) } else { area };
            Some(layer(owner, sprite, area.translate(anchor.at.to_f32().to_vector()), self.base().cell, wears_mirrored))
        };
        let accessory = |anchor, row: usize| {
            anchored(AtlasRole::Accessory, anchor, &|count, pose| row * count / ACCESSORY_LAYERS as usize + pose)
        };
        let eyes = if fittings.has_live_eyes { fittings.eyes } else { None };

        let mut layers = Vec::from_iter(accessory(fittings.head, BEHIND_HEAD));
        layers.push(own(body, is_turned));
        layers.extend(anchored(AtlasRole::Eyes, eyes, &|count, _| eye_piece(look.eyes, count, wears_mirrored)));
        layers.extend(accessory(fittings.eyes, OVER_EYES));
        layers.extend(accessory(fittings.head, IN_FRONT_OF_HEAD));
        layers.extend(fittings.decorations.iter().map(|&sprite| own(sprite, false)));
        layers.retain(|layer| !layer.area.is_empty());
        layers
    }

    /// A look cell must still face the pointer when it is mirrored, so the opposite one is drawn.
    fn sprite_to_mirror(&self, atlas: &Atlas, look: Look) -> usize {
        if let Some(looks) = atlas.looks
            && let Some(direction) = looks.iter().position(|&sprite| sprite == look.sprite)
            && self.frames(look.row, look.facing).all(|frame| frame.sprite != look.sprite)
        {
            return looks[mirror_direction(direction)];
        }
        look.sprite
    }

    fn atlas_with_row(&self, row: Row) -> Option<&A> {
        let with_clip = self.atlases.iter().find(|atlas| atlas.as_ref().clips.contains_key(&row));
        // The look rows have no clip.
        if with_clip.is_none() && row.tier == Tier::Codex { self.atlases.first() } else { with_clip }
    }

    fn atlas(&self, row: Row) -> Option<&Atlas> {
        self.atlas_with_row(row).map(A::as_ref)
    }

    fn atlas_with_role(&self, role: AtlasRole) -> Option<&A> {
        self.atlases.iter().find(|atlas| atlas.as_ref().role == role)
    }
}

/// The direction that a mirror turns this one into.
fn mirror_direction(direction: usize) -> usize {
    (DIRECTIONS - direction % DIRECTIONS) % DIRECTIONS
}

fn eye_piece(eyes: Eyes, pieces: usize, mirrored: bool) -> usize {
    const AHEAD: usize = 0;
    const CLOSED: usize = 1;
    let drawn = pieces - PLAIN_EYES as usize;
    if eyes.closed {
        return CLOSED;
    }
    let Some(toward) = eyes.toward.map(usize::from) else { return AHEAD };
    let toward = if mirrored { mirror_direction(toward) } else { toward };
    let nearest_drawn = (toward * drawn + DIRECTIONS / 2) / DIRECTIONS % drawn;
    PLAIN_EYES as usize + nearest_drawn
}

/// An area of one cell as an area of another. A cell of another shape stands in the middle of the floor.
fn fitted(area: Rect<f32, Sheet>, from: Size<u32, Sheet>, to: Size<f32, Sheet>) -> Rect<f32, Sheet> {
    let from = from.to_f32();
    let fit = f32::min(to.width / from.width, to.height / from.height);
    let slack = to - from * fit;
    (area * fit).translate(vec2(slack.width / 2.0, slack.height))
}

fn flipped(area: Rect<f32, Sheet>, width: f32) -> Rect<f32, Sheet> {
    rect(width - area.max_x(), area.min_y(), area.width(), area.height())
}
