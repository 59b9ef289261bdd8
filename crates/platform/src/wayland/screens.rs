//! Outputs as monitors: their bounds, their scale and the room that panels leave.

use codogotchi_core::geometry::{Desktop, Physical, Rect, Size, size2};
use codogotchi_core::placement::{Monitor, Monitors};
use smithay_client_toolkit::output::{OutputHandler, OutputInfo, OutputState};
use smithay_client_toolkit::reexports::client::protocol::wl_output::{Transform, WlOutput};
use smithay_client_toolkit::reexports::client::{Connection, QueueHandle};
use smithay_client_toolkit::shell::WaylandSurface;
use smithay_client_toolkit::shell::wlr_layer::{Anchor, Layer, LayerSurface};

use super::client::{Client, Kit, Shell};

pub struct Screens {
    state: OutputState,
    screens: Vec<Screen>,
    monitors: Option<Monitors>,
    is_stale: bool,
}

struct Screen {
    output: WlOutput,
    bounds: Rect<i32, Desktop>,
    scale: f64,
    /// A surface that is never shown, and that the compositor stretches over all that panels leave free.
    ruler: Option<LayerSurface>,
    free: Option<Size<i32, Desktop>>,
}

impl Screens {
    pub fn new(state: OutputState) -> Self {
        Self { state, screens: Vec::new(), monitors: None, is_stale: true }
    }

    pub fn monitors(&self) -> Option<Monitors> {
        self.monitors.clone()
    }

    pub fn outputs(&self) -> impl Iterator<Item = (&WlOutput, Rect<i32, Desktop>)> {
        self.screens.iter().map(|screen| (&screen.output, screen.bounds))
    }

    pub fn bounds_of(&self, output: &WlOutput) -> Option<Rect<i32, Desktop>> {
        self.outputs().find(|(other, _)| *other == output).map(|(_, bounds)| bounds)
    }

    /// The output that shows a surface with this frame.
    pub fn host(&self, frame: Rect<i32, Desktop>) -> Option<(&WlOutput, Rect<i32, Desktop>)> {
        let bounds = host_bounds(self.monitors.as_ref()?, frame);
        self.outputs().find(|(_, other)| *other == bounds)
    }

    pub fn measured(&mut self, surface: &LayerSurface, (width, height): (u32, u32)) {
        if let Some(screen) = self.screens.iter_mut().find(|screen| screen.ruler.as_ref() == Some(surface)) {
            let free = Some(size2(width as i32, height as i32));
            self.is_stale |= std::mem::replace(&mut screen.free, free) != free;
        }
    }

    pub fn refresh(&mut self, kit: &Kit) {
        if !std::mem::take(&mut self.is_stale) {
            return;
        }
        let mut before = std::mem::take(&mut self.screens);
        for output in self.state.outputs() {
            let Some((bounds, scale)) = self.state.info(&output).as_ref().and_then(geometry) else { continue };
            let known = before.iter().position(|screen| screen.output == output).map(|index| before.remove(index));
            let (ruler, free) = known.map_or_else(|| (ruler(kit, &output), None), |known| (known.ruler, known.free));
            // Without a viewport, a buffer's pixels are logical ones.
            let scale = if kit.viewporter.is_some() { scale } else { 1.0 };
            self.screens.push(Screen { output, bounds, scale, ruler, free });
        }
        // Wayland has no primary output, and lists them in any order.
        self.screens.sort_by_key(|screen| screen.bounds.min_x().abs() + screen.bounds.min_y().abs());
        let mut monitors: Vec<_> = self.screens.iter().map(Screen::monitor).collect();
        if let Shell::Window(..) = kit.shell {
            // A window is not told where it is, so it has one imagined monitor, as sharp as the sharpest.
            let sharpest = self.screens.iter().map(|screen| screen.scale).fold(1.0, f64::max);
            monitors.truncate(1);
            monitors.iter_mut().for_each(|monitor| monitor.pixels_per_unit = sharpest);
        }
        self.monitors = Monitors::new(monitors);
    }
}

impl Screen {
    fn monitor(&self) -> Monitor {
        let work_area = self.free.map_or(self.bounds, |free| work_area(self.bounds, free));
        Monitor { bounds: self.bounds, work_area, units_per_logical: 1.0, pixels_per_unit: self.scale }
    }
}

pub fn host_bounds(monitors: &Monitors, frame: Rect<i32, Desktop>) -> Rect<i32, Desktop> {
    monitors.nearest(frame.center().to_f64()).bounds
}

fn ruler(kit: &Kit, output: &WlOutput) -> Option<LayerSurface> {
    let Shell::Layer(shell) = &kit.shell else { return None };
    let ruler = kit.layer_surface(shell, Layer::Background, output);
    ruler.set_anchor(Anchor::all());
    ruler.set_exclusive_zone(0);
    kit.set_input_region(ruler.wl_surface(), &[]);
    ruler.commit();
    Some(ruler)
}

fn geometry(info: &OutputInfo) -> Option<(Rect<i32, Desktop>, f64)> {
    let (width, height) = info.modes.iter().find(|mode| mode.current)?.dimensions;
    let is_on_its_side =
        matches!(info.transform, Transform::_90 | Transform::_270 | Transform::Flipped90 | Transform::Flipped270);
    let pixels: Size<i32, Physical> = if is_on_its_side { size2(height, width) } else { size2(width, height) };
    let size = info.logical_size.map_or((pixels / info.scale_factor.max(1)).cast_unit(), Size::from);
    let bounds = Rect::new(info.logical_position.unwrap_or(info.location).into(), size);
    (!bounds.is_empty() && !pixels.is_empty()).then(|| (bounds, scale(pixels, size)))
}

/// An output states only a whole scale. The true one is in 120ths, which undoes the rounding of its logical size.
fn scale(pixels: Size<i32, Physical>, size: Size<i32, Desktop>) -> f64 {
    let ratio = f64::from(pixels.width.max(pixels.height)) / f64::from(size.width.max(size.height));
    (ratio * 120.0).round().max(1.0) / 120.0
}

/// The compositor tells how much panels take but not on which side, so both sides are kept clear.
fn work_area(bounds: Rect<i32, Desktop>, free: Size<i32, Desktop>) -> Rect<i32, Desktop> {
    let taken = |whole: i32, free: i32| Some(whole - free).filter(|taken| (0..=whole / 4).contains(taken)).unwrap_or(0);
    bounds.inflate(-taken(bounds.width(), free.width), -taken(bounds.height(), free.height))
}

impl OutputHandler for Client {
    fn output_state(&mut self) -> &mut OutputState {
        &mut self.screens.state
    }

    fn new_output(&mut self, _: &Connection, _: &QueueHandle<Self>, _: WlOutput) {
        self.screens.is_stale = true;
    }

    fn update_output(&mut self, _: &Connection, _: &QueueHandle<Self>, _: WlOutput) {
        self.screens.is_stale = true;
    }

    fn output_destroyed(&mut self, _: &Connection, _: &QueueHandle<Self>, _: WlOutput) {
        self.screens.is_stale = true;
    }
}

#[cfg(test)]
mod tests {
    use codogotchi_core::geometry::rect;

    use super::*;

    #[test]
    fn the_scale_survives_a_rounded_logical_size() {
        assert_eq!(scale(size2(1366, 768), size2(1092, 614)), 1.25);
        assert_eq!(scale(size2(2560, 1600), size2(1707, 1067)), 1.5);
        assert_eq!(scale(size2(1440, 2560), size2(822, 1462)), 1.75);
        assert_eq!(scale(size2(1920, 1080), size2(1920, 1080)), 1.0);
    }

    #[test]
    fn the_work_area_avoids_a_panel_on_either_side() {
        let bounds = rect(-1920, 0, 1920, 1080);
        assert_eq!(work_area(bounds, size2(1920, 1036)), rect(-1920, 44, 1920, 992));
        // A measure from before the output changed size.
        assert_eq!(work_area(bounds, size2(1024, 2000)), bounds);
    }
}
