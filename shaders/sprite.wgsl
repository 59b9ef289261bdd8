// Draws one rectangle of an atlas page.
//
// Texels are premultiplied in gamma space, where compositors blend, and are read by whole coordinates,
// so no neighbouring sprite can bleed in.

struct Quad {
    // Both are x, y, width, height.
    on_screen: vec4f,
    in_page: vec4f,
    // The surface's width and height, mirrored, hard edges.
    view: vec4f,
    // Paleness, opacity, and the page's stored pixels to a texel.
    tone: vec4f,
}

var<immediate> quad: Quad;
@group(0) @binding(0) var page: texture_2d<f32>;

// Decides a pixel centre that lies on a texel's edge. Hit regions use the same value.
const TIE_BREAK = 1.0 / 256.0;
const GHOST_TINT = vec3f(0.80, 0.88, 1.0);
const GHOST_OPACITY = 0.6;

@vertex
fn corner(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    let unit = vec2f(vec2u(index & 1u, index >> 1u));
    // The smooth filter reaches half a texel past the edge.
    let margin = 1.0 + 0.5 * quad.on_screen.zw / quad.in_page.zw;
    let pixel = quad.on_screen.xy - margin + unit * (quad.on_screen.zw + 2.0 * margin);
    return vec4f((pixel / quad.view.xy * 2.0 - 1.0) * vec2f(1.0, -1.0), 0.0, 1.0);
}

fn texel_position(pixel: vec2f) -> vec2f {
    return (pixel - quad.on_screen.xy) * quad.in_page.zw / quad.on_screen.zw;
}

// Clear outside the sprite.
fn texel(at: vec2f) -> vec4f {
    let inside = clamp(at, vec2f(0.0), quad.in_page.zw - 1.0);
    let x = select(inside.x, quad.in_page.z - 1.0 - inside.x, quad.view.z > 0.0);
    let colour = textureLoad(page, vec2i((quad.in_page.xy + vec2f(x, inside.y) + 0.5) * quad.tone.z), 0);
    return select(vec4f(0.0), colour, all(inside == at));
}

fn finish(colour: vec4f) -> vec4f {
    let light = dot(colour.rgb, vec3f(0.30, 0.59, 0.11));
    let ghost = vec4f(GHOST_TINT * mix(light, colour.a, 0.35), colour.a) * GHOST_OPACITY;
    let toned = mix(colour, ghost, quad.tone.x);
    let hard = select(vec4f(0.0), vec4f(toned.rgb / max(toned.a, 0.001), 1.0), colour.a >= 0.5);
    return select(toned * quad.tone.y, hard, quad.view.w > 0.0);
}

@fragment
fn nearest(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    return finish(texel(floor(texel_position(pixel.xy) + TIE_BREAK)));
}

// The mean of what lies under the pixel. When enlarging this is bilinear.
@fragment
fn averaged(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let footprint = clamp(quad.in_page.zw / quad.on_screen.zw, vec2f(1.0), vec2f(16.0));
    let low = texel_position(pixel.xy) - 0.5 * footprint;
    let high = low + footprint;
    var sum = vec4f(0.0);
    for (var y = floor(low.y); y < high.y; y += 1.0) {
        for (var x = floor(low.x); x < high.x; x += 1.0) {
            let overlap = min(vec2f(x, y) + 1.0, high) - max(vec2f(x, y), low);
            sum += texel(vec2f(x, y)) * overlap.x * overlap.y;
        }
    }
    return finish(sum / (footprint.x * footprint.y));
}
