// Draws one rectangle of an atlas page.
//
// Texels are premultiplied in gamma space, where compositors blend, and are read by whole coordinates,
// so no neighbouring sprite can bleed in.

struct Quad {
    // All three are left, top, right, bottom: in clip space, in the page's stored pixels, and in its texels.
    on_screen: vec4f,
    in_page: vec4f,
    sprite: vec4f,
    // Paleness, opacity, hard edges, and the page's stored pixels to a texel.
    style: vec4f,
}

struct Varyings {
    @builtin(position) on_screen: vec4f,
    @location(0) in_page: vec2f,
}

var<immediate> quad: Quad;
@group(0) @binding(0) var page: texture_2d<f32>;

const GHOST_TINT = vec3f(0.80, 0.88, 1.0);

@vertex
fn corner(@builtin(vertex_index) index: u32) -> Varyings {
    let far = vec2(index % 2u == 1u, index >= 2u);
    let on_screen = select(quad.on_screen.xy, quad.on_screen.zw, far);
    return Varyings(vec4f(on_screen, 0.0, 1.0), select(quad.in_page.xy, quad.in_page.zw, far));
}

fn apply_style(colour: vec4f) -> vec4f {
    let brightness = dot(colour.rgb, vec3f(0.30, 0.59, 0.11));
    let ghost = vec4f(GHOST_TINT * mix(brightness, colour.a, 0.35), colour.a);
    let tinted = mix(colour, ghost, quad.style.x);
    let hard = select(vec4f(0.0), vec4f(tinted.rgb / max(tinted.a, 0.001), 1.0), colour.a >= 0.5);
    return select(tinted * quad.style.y, hard, quad.style.z > 0.0);
}

// Nearly every frame needs no more than this, and a software GPU pays for each instruction.
@fragment
fn plain(varyings: Varyings) -> @location(0) vec4f {
    return textureLoad(page, vec2i(varyings.in_page), 0);
}

@fragment
fn styled(varyings: Varyings) -> @location(0) vec4f {
    return apply_style(textureLoad(page, vec2i(varyings.in_page), 0));
}

// Clear outside the sprite.
fn texel(at: vec2f) -> vec4f {
    let inside = clamp(at, quad.sprite.xy, quad.sprite.zw - 1.0);
    return select(vec4f(0.0), textureLoad(page, vec2i((inside + 0.5) * quad.style.w), 0), all(inside == at));
}

// The mean of what lies under the pixel. When enlarging this is bilinear.
@fragment
fn averaged(varyings: Varyings) -> @location(0) vec4f {
    let middle = varyings.in_page / quad.style.w;
    let footprint = clamp(fwidth(middle), vec2f(1.0), vec2f(16.0));
    let low = middle - 0.5 * footprint;
    let high = low + footprint;
    var sum = vec4f(0.0);
    for (var y = floor(low.y); y < high.y; y += 1.0) {
        for (var x = floor(low.x); x < high.x; x += 1.0) {
            let overlap = min(vec2f(x, y) + 1.0, high) - max(vec2f(x, y), low);
            sum += texel(vec2f(x, y)) * overlap.x * overlap.y;
        }
    }
    return apply_style(sum / (footprint.x * footprint.y));
}
