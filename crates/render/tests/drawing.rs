//! Tests of the pixels that the shader draws, on a real device.

use codogotchi_core::geometry::{rect, size2};
use codogotchi_core::scene::{Filter, Quad, Scene};
use codogotchi_render::{RenderError, Renderer};

const RED: [u8; 4] = [255, 0, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];
const HALF_WHITE: [u8; 4] = [128; 4];
const CLEAR: [u8; 4] = [0; 4];

/// Draws from a page of red, blue, half white and red into a line of four pixels.
fn draw_line(scene: impl FnOnce(&dyn Fn(u32, u32, f32, f32) -> Quad) -> Scene) -> Vec<[u8; 4]> {
    let mut renderer = Renderer::open(None, &[]).unwrap();
    let image = renderer.upload(size2(4, 1), [RED, BLUE, HALF_WHITE, RED].as_flattened()).unwrap();
    let scene =
        scene(&|from, texels, to, pixels| Quad::new(image.id(), rect(from, 0, texels, 1), rect(to, 0.0, pixels, 1.0)));
    renderer.draw_image(&Scene { size: size2(4, 1), ..scene }).unwrap().as_chunks().0.to_vec()
}

fn scene_of(quads: &[Quad]) -> Scene {
    Scene { quads: quads.to_vec(), ..Scene::default() }
}

#[test]
#[ignore = "needs a graphics driver: cargo xtask test"]
fn nearest_enlarges_mirrors_and_blends_without_bleeding() {
    assert_eq!(draw_line(|quad| scene_of(&[quad(0, 2, 0.0, 4.0)])), [RED, RED, BLUE, BLUE]);
    assert_eq!(
        draw_line(|quad| scene_of(&[Quad { mirrored: true, ..quad(1, 2, 1.0, 2.0) }])),
        [CLEAR, HALF_WHITE, BLUE, CLEAR]
    );
    assert_eq!(
        draw_line(|quad| scene_of(&[quad(1, 1, 0.0, 1.0), quad(2, 1, 0.0, 2.0)]))[..2],
        [[128, 128, 255, 255], HALF_WHITE]
    );
    assert_eq!(
        draw_line(|quad| Scene { hard_edges: true, ..scene_of(&[quad(2, 1, 0.0, 1.0)]) })[..2],
        [[255; 4], CLEAR]
    );
}

#[test]
#[ignore = "needs a graphics driver: cargo xtask test"]
fn opacity_fades_a_quad_and_a_pale_one_further() {
    for filter in [Filter::Nearest, Filter::Smooth] {
        let red = |pale, opacity| {
            draw_line(|quad| Scene { filter, ..scene_of(&[Quad { pale, opacity, ..quad(0, 1, 0.0, 1.0) }]) })[0]
        };
        assert_eq!(red(false, 0.2), [51, 0, 0, 51], "{filter}");
        assert_eq!(red(true, 1.0), [67, 73, 83, 153], "{filter}");
        assert_eq!(red(true, 0.2), [13, 15, 17, 31], "{filter}");
    }
}

#[test]
#[ignore = "needs a graphics driver: cargo xtask test"]
fn smooth_averages_what_is_under_a_pixel() {
    let pixels = draw_line(|quad| Scene { filter: Filter::Smooth, ..scene_of(&[quad(0, 2, 1.0, 1.0)]) });
    assert!(matches!(pixels[..], [CLEAR, [127 | 128, 0, 127 | 128, 255], CLEAR, CLEAR]), "{pixels:?}");
}

#[test]
#[ignore = "needs a graphics driver: cargo xtask test"]
fn a_lost_device_is_an_error_and_a_new_renderer_works() {
    let mut renderer = Renderer::open(None, &[]).unwrap();
    renderer.destroy_device();
    let drawn = renderer.draw_image(&Scene { size: size2(1, 1), ..Scene::default() });
    assert!(matches!(drawn, Err(RenderError::Lost(_))), "{drawn:?}");
    drop(renderer);
    assert_eq!(draw_line(|quad| scene_of(&[quad(0, 1, 0.0, 4.0)])), [RED; 4]);
}
