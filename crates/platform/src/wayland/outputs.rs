//! Wayland's outputs as monitors: their bounds, their scale and the room that taskbars leave.

use codogotchi_core::geometry::{Desktop, Physical, Rect, Size, size2};
use codogotchi_core::placement::{Monitor, Monitors};
use smithay_client_toolkit::output::{OutputHandler, OutputInfo, OutputState};
use smithay_client_toolkit::reexports::client::protocol::wl_output::{Transform, WlOutput};
use smithay_client_toolkit::reexports::client::{Connection, QueueHandle};
use smithay_client_toolkit::shell::WaylandSurface as _;
use smithay_client_toolkit::shell::wlr_layer::{Anchor, Layer, LayerSurface};

use super::client::Client;
use super::globals::{Globals, SurfaceProtocol};

pub struct Outputs {
    state: OutputState,
    outputs: Vec<Output>,
    monitors: Option<Monitors>,
    is_stale: bool,
}

struct Output {
    wl_output: WlOutput,
    bounds: Rect<i32, Desktop>,
    scale: f64,
    /// A surface that is never shown, and that the compositor stretches over all that taskbars leave free.
    work_area_probe: Option<LayerSurface>,
    free_size: Option<Size<i32, Desktop>>,
}

impl Outputs {
    pub fn new(state: OutputState) -> Self {
        Self { state, outputs: Vec::new(), monitors: None, is_stale: true }
    }

    pub fn monitors(&self) -> Option<Monitors> {
        self.monitors.clone()
    }

    pub fn all(&self) -> impl Iterator<Item = (&WlOutput, Rect<i32, Desktop>)> {
        self.outputs.iter().map(|output| (&output.wl_output, output.bounds))
    }

    pub fn bounds_of(&self, output: &WlOutput) -> Option<Rect<i32, Desktop>> {
        self.all().find(|(other, _)| *other == output).map(|(_, bounds)| bounds)
    }

    /// The output that shows a surface with this frame.
    pub fn output_for(&self, frame: Rect<i32, Desktop>) -> Option<(&WlOutput, Rect<i32, Desktop>)> {
        let bounds = monitor_bounds_for(self.monitors.as_ref()?, frame);
        self.all().find(|(_, other)| *other == bounds)
    }

    /// Takes the size if `surface` is one of the work area probes.
    pub fn configured(&mut self, surface: &LayerSurface, (width, height): (u32, u32)) {
        let Some(output) = self.outputs.iter_mut().find(|output| output.work_area_probe.as_ref() == Some(surface))
        else {
            return;
        };
        let free_size = Some(size2(width as i32, height as i32));
        if output.free_size != free_size {
            output.free_size = free_size;
            self.is_stale = true;
        }
    }

    pub fn refresh(&mut self, globals: &Globals) {
        if !std::mem::take(&mut self.is_stale) {
            return;
        }
        let mut before = std::mem::take(&mut self.outputs);
        for wl_output in self.state.outputs() {
            let Some((bounds, scale)) = self.state.info(&wl_output).as_ref().and_then(geometry) else { continue };
            // Without a viewport, a buffer's pixels are logical ones.
            let scale = if globals.viewporter.is_some() { scale } else { 1.0 };
            self.outputs.push(match before.iter().position(|known| known.wl_output == wl_output) {
                Some(index) => Output { bounds, scale, ..before.remove(index) },
                None => {
                    let work_area_probe = open_work_area_probe(globals, &wl_output);
                    Output { wl_output, bounds, scale, work_area_probe, free_size: None }
                }
            });
        }
        // Wayland has no primary output, and lists them in any order.
        self.outputs.sort_by_key(|output| output.bounds.min_x().abs() + output.bounds.min_y().abs());
        let mut monitors: Vec<_> = self.outputs.iter().map(Output::monitor).collect();
        if let SurfaceProtocol::Window { .. } = globals.protocol {
            // A window is not told where it is, so it has one imagined monitor, as sharp as the sharpest.
            monitors.truncate(1);
            if let Some(monitor) = monitors.first_mut() {
                monitor.pixels_per_unit = self.outputs.iter().map(|output| output.scale).fold(1.0, f64::max);
            }
        }
        self.monitors = Monitors::new(monitors);
    }
}

impl Output {
    fn monitor(&self) -> Monitor {
        let work_area = self.free_size.map_or(self.bounds, |free| work_area(self.bounds, free));
        Monitor { bounds: self.bounds, work_area, units_per_logical: 1.0, pixels_per_unit: self.scale }
    }
}

/// A surface is on the monitor that holds its middle.
pub fn monitor_bounds_for(monitors: &Monitors, frame: Rect<i32, Desktop>) -> Rect<i32, Desktop> {
    monitors.nearest(frame.center().to_f64()).bounds
}

fn open_work_area_probe(globals: &Globals, output: &WlOutput) -> Option<LayerSurface> {
    let SurfaceProtocol::Layer(layer_shell) = &globals.protocol else { return None };
    let probe = globals.layer_surface(layer_shell, Layer::Background, output);
    probe.set_anchor(Anchor::all());
    probe.set_exclusive_zone(0);
    globals.set_input_region(probe.wl_surface(), &[]);
    probe.commit();
    Some(probe)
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

/// The compositor tells how much taskbars take but not on which side, so both sides are kept clear.
fn work_area(bounds: Rect<i32, Desktop>, free: Size<i32, Desktop>) -> Rect<i32, Desktop> {
    let taken = |whole: i32, free: i32| {
        let taken = whole - free;
        // A size outside this range was measured before the output changed size.
        if (0..=whole / 4).contains(&taken) { taken } else { 0 }
    };
    bounds.inflate(-taken(bounds.width(), free.width), -taken(bounds.height(), free.height))
}

impl OutputHandler for Client {
    fn output_state(&mut self) -> &mut OutputState {
        &mut self.outputs.state
    }

    fn new_output(&mut self, _: &Connection, _: &QueueHandle<Self>, _: WlOutput) {
        self.outputs.is_stale = true;
    }

    fn update_output(&mut self, _: &Connection, _: &QueueHandle<Self>, _: WlOutput) {
        self.outputs.is_stale = true;
    }

    fn output_destroyed(&mut self, _: &Connection, _: &QueueHandle<Self>, _: WlOutput) {
        self.outputs.is_stale = true;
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
    fn the_work_area_avoids_a_taskbar_on_either_side() {
        let bounds = rect(-1920, 0, 1920, 1080);
        assert_eq!(work_area(bounds, size2(1920, 1036)), rect(-1920, 44, 1920, 992));
        // A measure from before the output changed size.
        assert_eq!(work_area(bounds, size2(1024, 2000)), bounds);
    }
}
