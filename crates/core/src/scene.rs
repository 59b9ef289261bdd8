//! What the renderer draws on a surface: a list of rectangles of images.

use crate::geometry::{Physical, Rect, Sheet, Size};

crate::named_enum! {
    #[derive(Default)]
    pub enum Filter as "filter" {
        #[default]
        Nearest = "nearest",
        /// Averages the texels under each pixel, which suits painted art.
        Smooth = "smooth",
    }
}

/// An image that the renderer was given.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct ImageId(pub u64);

/// A part of an image, and where it goes.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Quad {
    pub image: ImageId,
    pub source: Rect<u32, Sheet>,
    /// Not rounded, so that trimmed frames of one cell keep their places at any scale.
    pub target: Rect<f32, Physical>,
    pub mirrored: bool,
    /// Tinted and translucent, as a ghost is.
    pub pale: bool,
    /// From 0 to 1.
    pub opacity: f32,
}

impl Quad {
    pub fn new(image: ImageId, source: Rect<u32, Sheet>, target: Rect<f32, Physical>) -> Self {
        Self { image, source, target, mirrored: false, pale: false, opacity: 1.0 }
    }
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Scene {
    pub size: Size<u32, Physical>,
    /// From back to front.
    pub quads: Vec<Quad>,
    pub filter: Filter,
    /// For a desktop that cannot blend: each pixel is solid or clear, and edges keep their own colour.
    pub hard_edges: bool,
}
