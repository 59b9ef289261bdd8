//! A pet's atlases together, and the layers that make up one frame.

mod picture;

use codogotchi_core::clip::Clip;
use codogotchi_core::extras::{Eyes, Facing, Look, Reaction, Special};
use codogotchi_core::geometry::{Overhang, Rect, Sheet, Size, rect, vec2};
use codogotchi_core::rows::{Row, Tier};

use crate::atlas::{Anchor, Atlas, Role, Sprite};
use crate::extras::{ACCESSORY_LAYERS, PLAIN_EYES};
use crate::manifest::extras::Chance;
use crate::pet::Pet;

const DIRECTIONS: usize = 16;

/// `A` is an atlas with whatever its user keeps beside it, such as its images on a device.
pub struct SpriteLayers<A> {
    pet: Pet,
    /// The base sheet first.
    atlases: Vec<A>,
}

/// One sprite of a frame.
pub struct Layer<'a, A> {
    pub atlas: &'a A,
    pub sprite: usize,
    pub mirrored: bool,
    /// In the pixels of `cell`.
    place: Rect<f32, Sheet>,
    cell: Size<f32, Sheet>,
}

impl<A: AsRef<Atlas>> Layer<'_, A> {
    pub fn sprite(&self) -> &Sprite {
        &self.atlas.as_ref().sprites[self.sprite]
    }

    /// Where it lies when the body's cell lies at `cell`.
    pub fn target<Unit>(&self, cell: Rect<f32, Unit>) -> Rect<f32, Unit> {
        let scaled = self.place.scale(cell.width() / self.cell.width, cell.height() / self.cell.height);
        scaled.cast_unit().translate(cell.origin.to_vector())
    }
}

impl<A: AsRef<Atlas>> SpriteLayers<A> {
    pub fn new(pet: Pet, base: A) -> Self {
        Self { pet, atlases: vec![base] }
    }

    /// An accessory takes the place of the one that is worn.
    pub fn add(&mut self, atlas: A) {
        if atlas.as_ref().role == Role::Accessory {
            self.take_accessory();
        }
        self.atlases.push(atlas);
    }

    pub fn take_accessory(&mut self) -> Option<A> {
        let index = self.atlases.iter().position(|atlas| atlas.as_ref().role == Role::Accessory)?;
        Some(self.atlases.remove(index))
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
        self.pet.manifest.extras.rigs.get(&row).is_some_and(|rig| rig.mirrors)
    }

    pub fn sprite(&self, row: Row, sprite: usize) -> Option<&Sprite> {
        self.atlas(row)?.sprites.get(sprite)
    }

    pub fn has_live_eyes(&self, row: Row, sprite: usize) -> bool {
        self.sprite(row, sprite).is_some_and(|sprite| sprite.fittings.has_live_eyes) && self.worn(Role::Eyes).is_some()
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
        if row.tier == Tier::Extra { self.reach(self.frames(row, facing)) } else { Overhang::zero() }
    }

    /// How far these frames would reach beyond the cell.
    pub(crate) fn reach(&self, looks: impl Iterator<Item = Look>) -> Overhang {
        let size = self.base().cell.to_f32();
        let cell = Rect::from_size(size);
        let layers = looks.flat_map(|look| self.layers(look, self.base().cell));
        // An accessory on a wild anchor must not make the window huge.
        let most = cell.inflate(size.width, size.height);
        let all = layers.filter_map(|layer| layer.place.intersection(&most)).fold(cell, |all, place| all.union(&place));
        let (before, after) = (cell.min() - all.min(), all.max() - cell.max());
        Overhang::new(before.y / size.height, after.x / size.width, after.y / size.height, before.x / size.width)
    }

    /// From back to front, in a cell shaped like `cell`. Blank ones are left out.
    pub fn layers(&self, look: Look, cell: Size<u32, Sheet>) -> Vec<Layer<'_, A>> {
        let Some(sheet) = self.holder(look.row) else { return Vec::new() };
        let atlas = sheet.as_ref();
        let Some(faces_left) = atlas.sprites.get(look.sprite).map(|sprite| sprite.fittings.faces_left) else {
            return Vec::new();
        };
        let is_turned = self.mirrors(look.row) && (look.facing == Facing::Left) != faces_left;
        // A mirrored look must still face the pointer.
        let opposite =
            |looks: [usize; DIRECTIONS]| Some(looks[across(looks.iter().position(|&at| at == look.sprite)?)]);
        let is_look = |_: &_| is_turned && self.frames(look.row, look.facing).all(|frame| frame.sprite != look.sprite);
        let body = atlas.looks.filter(is_look).and_then(opposite).unwrap_or(look.sprite);
        let fittings = &atlas.sprites[body].fittings;

        let cell = cell.to_f32();
        let layer = |atlas, sprite, (place, own_cell), mirrored| {
            let place = fitted(place, own_cell, cell);
            Layer { atlas, sprite, mirrored, place: if is_turned { flipped(place, cell.width) } else { place }, cell }
        };
        let own = |sprite: usize, mirrored| layer(sheet, sprite, (atlas.sprites[sprite].place(), atlas.cell), mirrored);
        let wears_mirrored = is_turned != fittings.faces_left;
        let hung = |role, anchor: Option<Anchor>, piece: &dyn Fn(usize, usize) -> usize| {
            let (anchor, holder) = (anchor?, self.worn(role)?);
            let Atlas { pieces, sprites, .. } = holder.as_ref();
            let sprite = *pieces.get(piece(pieces.len(), anchor.pose))?;
            let place = sprites[sprite].place();
            let place = if fittings.faces_left { flipped(place, 0.0) } else { place };
            Some(layer(
                holder,
                sprite,
                (place.translate(anchor.at.to_f32().to_vector()), self.base().cell),
                wears_mirrored,
            ))
        };
        let accessory = |anchor, row: usize| {
            hung(Role::Accessory, anchor, &|count, pose| row * count / ACCESSORY_LAYERS as usize + pose)
        };
        let eyes = fittings.eyes.filter(|_| fittings.has_live_eyes);

        let mut layers = Vec::from_iter(accessory(fittings.head, 0));
        layers.push(own(body, is_turned));
        layers.extend(hung(Role::Eyes, eyes, &|count, _| eye_piece(look.eyes, count, wears_mirrored)));
        layers.extend(accessory(fittings.eyes, 2));
        layers.extend(accessory(fittings.head, 1));
        layers.extend(fittings.decorations.iter().map(|&sprite| own(sprite, false)));
        layers.retain(|layer| !layer.place.is_empty());
        layers
    }

    fn holder(&self, row: Row) -> Option<&A> {
        let with_clip = self.atlases.iter().find(|atlas| atlas.as_ref().clips.contains_key(&row));
        // The look rows have no clip.
        with_clip.or(self.atlases.first().filter(|_| row.tier == Tier::Codex))
    }

    fn atlas(&self, row: Row) -> Option<&Atlas> {
        self.holder(row).map(A::as_ref)
    }

    fn worn(&self, role: Role) -> Option<&A> {
        self.atlases.iter().find(|atlas| atlas.as_ref().role == role)
    }
}

/// The direction that a mirror turns this one into.
fn across(direction: usize) -> usize {
    (DIRECTIONS - direction % DIRECTIONS) % DIRECTIONS
}

fn eye_piece(eyes: Eyes, pieces: usize, mirrored: bool) -> usize {
    let drawn = pieces - PLAIN_EYES as usize;
    match eyes.toward.map(usize::from) {
        _ if eyes.closed => 1,
        None => 0,
        Some(toward) => {
            let toward = if mirrored { across(toward) } else { toward };
            PLAIN_EYES as usize + (toward * drawn + DIRECTIONS / 2) / DIRECTIONS % drawn
        }
    }
}

/// A place in one cell as a place in another. A cell of another shape stands in the middle of the floor.
fn fitted(place: Rect<f32, Sheet>, from: Size<u32, Sheet>, to: Size<f32, Sheet>) -> Rect<f32, Sheet> {
    let from = from.to_f32();
    let fit = f32::min(to.width / from.width, to.height / from.height);
    let slack = to - from * fit;
    (place * fit).translate(vec2(slack.width / 2.0, slack.height))
}

fn flipped(place: Rect<f32, Sheet>, width: f32) -> Rect<f32, Sheet> {
    rect(width - place.max_x(), place.min_y(), place.width(), place.height())
}
