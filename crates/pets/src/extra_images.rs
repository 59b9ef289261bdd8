//! Loads the images of a pet's extras: more animations, eyes and accessories.

use codogotchi_core::clip::{Clip, Frame};
use codogotchi_core::geometry::{Point, Rect, Sheet, Size};
use codogotchi_core::rows::Row;

use crate::atlas::{Alpha, Atlas, AtlasBuilder, AtlasRole, ImageIndex, Palette};
use crate::error::{Fault, PetError};
use crate::grid::{Grid, size_text};
use crate::image_file::{ImageFile, too_many_pixels};
use crate::limits;
use crate::manifest::extras::Animation;
use crate::manifest::keys::same_word;
use crate::pet::Pet;

/// Behind the head, in front of it, and over the eyes.
pub const ACCESSORY_LAYERS: u32 = 3;
/// Ahead and closed come before the directions.
pub const PLAIN_EYES: u32 = 2;

impl Pet {
    /// The names of the other colours that it comes in.
    pub fn palettes(&self) -> Vec<String> {
        self.manifest.extras.palettes.iter().map(|(name, _)| name.clone()).collect()
    }

    /// The names of the things that it can wear.
    pub fn accessories(&self) -> Vec<String> {
        self.manifest.extras.accessories.iter().map(|(name, _)| name.clone()).collect()
    }

    pub fn has_palette(&self, name: &str) -> bool {
        named(&self.manifest.extras.palettes, name).is_some()
    }

    /// The same pet, loading in one of its palettes. Without one of that name it has its own colours.
    pub fn in_palette(&self, name: Option<&str>) -> Self {
        let palette = name.and_then(|name| named(&self.manifest.extras.palettes, name));
        Self { palette: palette.cloned().unwrap_or_default(), ..self.clone() }
    }

    /// `None` if it has no accessory of that name. Palettes leave accessories alone.
    pub fn load_accessory(&self, name: &str, alpha: Alpha) -> Option<Result<Atlas, PetError>> {
        let extras = &self.manifest.extras;
        let image = named(&extras.accessories, name)?;
        let poses = extras.poses.len().max(1) as u32;
        let layout = "a column for each pose, and rows for the back, the front and the eyes";
        let opened = self.open_cells(image, poses, ACCESSORY_LAYERS, layout);
        Some(opened.and_then(|(image_file, grid)| {
            anchored_pieces(image_file, grid, AtlasRole::Accessory, AtlasBuilder::new(alpha, Palette::default()))
        }))
    }

    pub(crate) fn load_eyes(&self, alpha: Alpha) -> Option<Result<Atlas, PetError>> {
        let eyes = self.manifest.extras.eyes.as_ref()?;
        let opened =
            self.open_cells(&eyes.image, PLAIN_EYES + eyes.directions, 1, "ahead, closed, then each direction");
        Some(
            opened
                .and_then(|(image_file, grid)| anchored_pieces(image_file, grid, AtlasRole::Eyes, self.builder(alpha))),
        )
    }

    /// All in one atlas, whose warnings say which are left out.
    pub(crate) fn load_animations(&self, alpha: Alpha) -> Option<Atlas> {
        if self.manifest.extras.animations.is_empty() {
            return None;
        }
        let cell = self.base_images().ok()?.cell();
        let mut builder = self.builder(alpha);
        let (mut clips, mut warnings) = (Vec::new(), Vec::new());
        let mut pixels = 0;
        for (row, animation) in self.manifest.extras.rows() {
            let clip = self.open_animation(animation, cell).and_then(|(image_file, grid)| {
                pixels += image_file.pixels();
                if pixels > limits::PIXELS {
                    return Err(too_many_pixels(&image_file.path, "it takes the extra animations together"));
                }
                let source = builder.add(image_file.decode()?);
                let clip = self.cut_animation(&mut builder, source, grid, row, animation);
                clip.ok_or_else(|| blank_error(&image_file))
            });
            match clip {
                Ok(clip) => clips.push((row, clip)),
                Err(error) => warnings.push(error),
            }
        }
        Some(Atlas {
            role: AtlasRole::Animations,
            cell,
            clips: clips.into_iter().collect(),
            warnings,
            ..builder.finish()
        })
    }

    pub(crate) fn open_animation(
        &self,
        animation: &Animation,
        cell: Size<u32, Sheet>,
    ) -> Result<(ImageFile, Grid), PetError> {
        let layout = "a column for each frame, and a row for the body and for each decoration";
        let (image_file, grid) =
            self.open_cells(&animation.image, animation.times.len() as u32, 1 + animation.decorations, layout)?;
        let body = Rect::new(animation.body.unwrap_or_default(), cell.to_i32());
        let frame = Rect::from_size(grid.cell.to_i32());
        let remedy = if animation.body.is_none() && grid.cell != cell {
            "say with \"body\" where the cell lies in a frame, or correct \"frames\""
        } else if !frame.contains_rect(&body) {
            "keep the whole cell inside the frame, by correcting \"body\" or \"frames\""
        } else if !body.inflate(body.width(), body.height()).contains_rect(&frame) {
            "let a frame reach at most one cell beyond each side of the body"
        } else {
            return Ok((image_file, grid));
        };
        let cause = format!("its frames are {}, and the pet's cell is {}", size_text(grid.cell), size_text(cell));
        Err(PetError::new(Fault::Grid, &image_file.path, cause, remedy))
    }

    fn cut_animation(
        &self,
        builder: &mut AtlasBuilder,
        source: ImageIndex,
        grid: Grid,
        row: Row,
        animation: &Animation,
    ) -> Option<Clip> {
        let cells = grid.row_of(source, 0);
        if grid.cells().all(|(row, column)| builder.is_blank(source, grid.rect(row, column))) {
            return None;
        }
        builder.measure_from(source, animation.body.unwrap_or_default());
        for (column, &cell) in (0..).zip(&cells) {
            let decorations =
                (1..grid.rows).filter_map(|row| builder.visible(source, grid.rect(row, column))).collect();
            builder.decorate(cell, decorations);
        }
        builder.apply_row_options(row, &cells, &self.manifest.extras);
        // A blank frame is meant: the pet may vanish for a moment.
        let frame = |(&(source, cell), &duration)| Frame { sprite: builder.sprite(source, cell), duration };
        Clip::new(cells.iter().zip(&animation.times).map(frame), animation.playback)
    }

    fn open_cells(&self, name: &str, columns: u32, rows: u32, layout: &str) -> Result<(ImageFile, Grid), PetError> {
        let image_file = ImageFile::open(&self.package, self.package.find(name).as_deref().unwrap_or(name))?;
        let grid = Grid::divide(image_file.size, columns, rows).ok_or_else(|| {
            let cause =
                format!("it is {}, which does not divide into {columns}x{rows} cells", size_text(image_file.size));
            PetError::new(Fault::Grid, &image_file.path, cause, format!("lay it out evenly: {layout}"))
        })?;
        Ok((image_file, grid))
    }
}

/// Cells that each hang on an anchor by their centre.
fn anchored_pieces(
    image_file: ImageFile,
    grid: Grid,
    role: AtlasRole,
    mut builder: AtlasBuilder,
) -> Result<Atlas, PetError> {
    let source = builder.add(image_file.decode()?);
    if builder.is_blank(source, builder.whole(source)) {
        return Err(blank_error(&image_file));
    }
    builder.measure_from(source, Point::zero() + grid.cell.to_i32() / 2);
    let pieces = grid.cells().map(|(row, column)| builder.sprite(source, grid.rect(row, column))).collect();
    Ok(Atlas { role, pieces, ..builder.finish() })
}

fn blank_error(image_file: &ImageFile) -> PetError {
    PetError::new(Fault::Blank, &image_file.path, "it shows nothing", "draw it, or take it out of the manifest")
}

/// Settings are typed by hand, so `top_hat` finds `Top Hat`.
fn named<'a, T>(entries: &'a [(String, T)], name: &str) -> Option<&'a T> {
    let exact = entries.iter().find(|(other, _)| other == name);
    exact.or_else(|| entries.iter().find(|(other, _)| same_word(other, name))).map(|(_, entry)| entry)
}
