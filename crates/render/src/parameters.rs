//! A quad as the shader takes it.

use codogotchi_core::region::TIE_BREAK;
use codogotchi_core::scene::{Filter, Quad, Scene};

/// In texels: more than a GPU's error in interpolating, so that no pixel reads beyond its sprite.
const GUARD: f32 = TIE_BREAK / 4.0;

/// The shader's `Quad`.
pub type Parameters = [[f32; 4]; 4];

/// Along one axis: the edges of the pixels to draw, and the places in the sprite, in texels, that they fall on.
fn span(start: f32, length: f32, texels: f32, filter: Filter) -> [[f32; 2]; 2] {
    let pixels_per_texel = length / texels;
    let (bias, inset) = match filter {
        Filter::Nearest => (TIE_BREAK, GUARD),
        // It blends with the clear texels around the sprite.
        Filter::Smooth => (0.0, -0.5 * pixels_per_texel.recip().max(1.0)),
    };
    let edges = [inset, texels - inset].map(|texel| (start + (texel - bias) * pixels_per_texel - 0.5).ceil());
    [edges, edges.map(|edge| (edge - start) / pixels_per_texel + bias)]
}

/// `zoom` is the texels that one stored pixel of the image stands for.
pub fn parameters(scene: &Scene, quad: &Quad, zoom: u32) -> Parameters {
    let (target, source, size) = (quad.target, quad.source.to_f32(), scene.size.to_f32());
    let [columns, across] = span(target.min_x(), target.width(), source.width(), scene.filter);
    let [rows, down] = span(target.min_y(), target.height(), source.height(), scene.filter);
    let across = across.map(|texel| if quad.mirrored { source.max_x() - texel } else { source.min_x() + texel });
    let ([left, right], [top, bottom]) =
        (columns.map(|x| x / size.width * 2.0 - 1.0), rows.map(|y| 1.0 - y / size.height * 2.0));
    [
        [left, top, right, bottom],
        [across[0], source.min_y() + down[0], across[1], source.min_y() + down[1]].map(|texel| texel / zoom as f32),
        [source.min_x(), source.min_y(), source.max_x(), source.max_y()],
        [quad.pale.into(), quad.opacity, scene.hard_edges.into(), (zoom as f32).recip()],
    ]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_pixel_that_is_drawn_reads_its_own_sprite_and_none_is_left_out() {
        for eighths in 2..=64 {
            let (scale, texels) = (eighths as f32 / 8.0, 37.0);
            let [[first, end], [from, to]] = span(11.0 * scale, texels * scale, texels, Filter::Nearest);
            let texel_at = |pixel: f32| from + (to - from) * (pixel + 0.5 - first) / (end - first);
            assert!(texel_at(first) > 0.0 && texel_at(end - 1.0) < texels, "at {scale}");
            assert!(texel_at(first - 1.0) < GUARD && texel_at(end) > texels - GUARD, "at {scale}");
        }
    }
}
