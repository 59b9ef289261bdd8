//! Turns a quad into the numbers that the shader takes.

use codogotchi_core::region::TIE_BREAK;
use codogotchi_core::scene::{Filter, Quad, Scene};

/// In texels: more than a GPU's error in interpolating, so that no pixel reads beyond its sprite.
const GUARD: f32 = TIE_BREAK / 4.0;
const GHOST_OPACITY: f32 = 0.6;

/// The shader's `Quad`.
pub type Parameters = [[f32; 4]; 4];

/// Where a quad begins and ends along one axis.
struct Span {
    /// The edges of the pixels to draw.
    pixels: [f32; 2],
    /// Where those edges fall in the sprite.
    texels: [f32; 2],
}

fn span(start: f32, length: f32, texels: f32, filter: Filter) -> Span {
    let pixels_per_texel = length / texels;
    let (bias, inset) = match filter {
        Filter::Nearest => (TIE_BREAK, GUARD),
        // It blends with the clear texels around the sprite.
        Filter::Smooth => (0.0, -0.5 * pixels_per_texel.recip().max(1.0)),
    };
    let pixels = [inset, texels - inset].map(|texel| (start + (texel - bias) * pixels_per_texel - 0.5).ceil());
    Span { pixels, texels: pixels.map(|edge| (edge - start) / pixels_per_texel + bias) }
}

/// The opacity that a quad is drawn with. A pale one is translucent too.
pub fn opacity(quad: &Quad) -> f32 {
    if quad.pale { quad.opacity * GHOST_OPACITY } else { quad.opacity }
}

/// `zoom` is the texels that one stored pixel of the image stands for.
pub fn parameters(scene: &Scene, quad: &Quad, zoom: u32) -> Parameters {
    let (target, source, size) = (quad.target, quad.source.to_f32(), scene.size.to_f32());
    let across = span(target.min_x(), target.width(), source.width(), scene.filter);
    let down = span(target.min_y(), target.height(), source.height(), scene.filter);

    let [left, right] = across.pixels.map(|x| x / size.width * 2.0 - 1.0);
    let [top, bottom] = down.pixels.map(|y| 1.0 - y / size.height * 2.0);
    let on_screen = [left, top, right, bottom];

    let [left, right] = across.texels.map(|x| if quad.mirrored { source.max_x() - x } else { source.min_x() + x });
    let [top, bottom] = down.texels.map(|y| source.min_y() + y);
    let in_page = [left, top, right, bottom].map(|texel| texel / zoom as f32);

    let sprite = [source.min_x(), source.min_y(), source.max_x(), source.max_y()];
    let style = [quad.pale.into(), opacity(quad), scene.hard_edges.into(), (zoom as f32).recip()];
    [on_screen, in_page, sprite, style]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_pixel_that_is_drawn_reads_its_own_sprite_and_none_is_left_out() {
        for eighths in 2..=64 {
            let (scale, texels) = (eighths as f32 / 8.0, 37.0);
            let Span { pixels: [first, end], texels: [from, to] } =
                span(11.0 * scale, texels * scale, texels, Filter::Nearest);
            let texel_at = |pixel: f32| from + (to - from) * (pixel + 0.5 - first) / (end - first);
            assert!(texel_at(first) > 0.0 && texel_at(end - 1.0) < texels, "at {scale}");
            assert!(texel_at(first - 1.0) < GUARD && texel_at(end) > texels - GUARD, "at {scale}");
        }
    }
}
