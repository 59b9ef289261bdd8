//! One Wayland surface that the application draws into: opening it, moving it and pacing its frames.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use codogotchi_core::geometry::{Desktop, Rect, Size};
use codogotchi_core::placement::Monitors;
use codogotchi_core::region::Region;
use smithay_client_toolkit::compositor::FrameCallbackData;
use smithay_client_toolkit::reexports::client::Proxy;
use smithay_client_toolkit::reexports::client::protocol::wl_output::WlOutput;
use smithay_client_toolkit::reexports::client::protocol::wl_subsurface::WlSubsurface;
use smithay_client_toolkit::reexports::client::protocol::wl_surface::WlSurface;
use smithay_client_toolkit::reexports::protocols::wp::viewporter::client::wp_viewport::WpViewport;
use smithay_client_toolkit::shell::WaylandSurface as _;
use smithay_client_toolkit::shell::wlr_layer::{Layer, LayerSurface};
use smithay_client_toolkit::shell::xdg::window::{Window, WindowDecorations};
use smithay_client_toolkit::shell::xdg::{XdgShell, XdgSurface};
use smithay_client_toolkit::subcompositor::SubcompositorState;

use super::APP_ID;
use super::client::Client;
use super::globals::{Globals, SurfaceProtocol, set_layer_geometry};
use super::outputs::monitor_bounds_for;
use super::raw_handles::{DisplayOwner, SurfaceOwner};
use crate::error::PlatformError;
use crate::interface::{Input, Surface, SurfaceSpec, WindowHandle};

/// A `wl_surface` with its Wayland role, shared with the swapchain that must not outlive it.
pub enum RoleSurface {
    Layer(LayerSurface),
    Window(Window),
    Subsurface(WlSubsurface, WlSurface),
}

impl RoleSurface {
    fn window(globals: &Globals, xdg_shell: &XdgShell) -> Self {
        let surface = globals.compositor.create_surface(&globals.queue);
        let window = xdg_shell.create_window(surface, WindowDecorations::RequestClient, &globals.queue);
        window.set_title(APP_ID);
        window.set_app_id(APP_ID);
        Self::Window(window)
    }

    fn subsurface(globals: &Globals, subcompositor: &SubcompositorState, parent: Option<&SurfaceState>) -> Self {
        let parent_surface = match parent {
            Some(parent) => parent.wl_surface().clone(),
            // While its parent is closed, one that is never shown keeps it out of sight.
            None => globals.compositor.create_surface(&globals.queue),
        };
        let (subsurface, surface) = subcompositor.create_subsurface(parent_surface.clone(), &globals.queue);
        subsurface.set_desync();
        if parent.is_none() {
            parent_surface.destroy();
        }
        Self::Subsurface(subsurface, surface)
    }

    pub fn wl_surface(&self) -> &WlSurface {
        match self {
            Self::Layer(layer) => layer.wl_surface(),
            Self::Window(window) => window.wl_surface(),
            Self::Subsurface(_, surface) => surface,
        }
    }
}

impl Drop for RoleSurface {
    fn drop(&mut self) {
        if let Self::Subsurface(subsurface, surface) = self {
            subsurface.destroy();
            surface.destroy();
        }
    }
}

/// The output and the layer that a layer surface is on, for all its life.
#[derive(Debug, Clone, PartialEq)]
pub struct OutputLayer {
    pub output: WlOutput,
    /// Of the output.
    pub bounds: Rect<i32, Desktop>,
    pub layer: Layer,
}

impl OutputLayer {
    fn choose(client: &Client, spec: SurfaceSpec, frame: Rect<i32, Desktop>) -> Option<Self> {
        let (output, bounds) = client.outputs.output_for(frame)?;
        Some(Self { output: output.clone(), bounds, layer: client.layer_for(spec) })
    }
}

/// What the application's [`WaylandSurface`] and the event handlers share.
pub struct SurfaceState {
    pub spec: SurfaceSpec,
    /// Only with layer shell.
    pub output_layer: Option<OutputLayer>,
    pub frame: Cell<Rect<i32, Desktop>>,
    pub clickable: RefCell<Rc<Region>>,
    pub is_visible: Cell<bool>,
    globals: Rc<Globals>,
    monitors: RefCell<Option<Monitors>>,
    viewport: Option<WpViewport>,
    pub role_surface: Arc<RoleSurface>,
    /// It must be replaced: the compositor closed it, or its output, layer or parent is no longer the right one.
    is_obsolete: Cell<bool>,
    pacing: Cell<Pacing>,
    drawn_size: Cell<Option<Size<i32, Desktop>>>,
    needs_commit: Cell<bool>,
    /// A subsurface's position as last sent. It is part of its parent's state.
    offset: Cell<Option<(i32, i32)>>,
}

/// Whether a frame may be drawn. A driver would block on the compositor, which stops answering when the screen is off.
///
/// `was_refused` is whether the application has asked meanwhile, and so must be told when the wait is over.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Pacing {
    AwaitingConfigure { was_refused: bool },
    Ready,
    AwaitingFrameCallback { was_refused: bool },
}

impl SurfaceState {
    pub fn wl_surface(&self) -> &WlSurface {
        self.role_surface.wl_surface()
    }

    pub fn mark_obsolete(&self) {
        self.is_obsolete.set(true);
    }

    pub fn desktop_changed(&self, client: &Client) {
        self.monitors.replace(client.outputs.monitors());
        if self.output_layer.is_some() && self.output_layer != OutputLayer::choose(client, self.spec, self.frame.get())
        {
            self.mark_obsolete();
        }
    }

    pub fn configured(&self) -> Option<Input> {
        if self.is_configured() { None } else { self.allow_frame() }
    }

    fn is_configured(&self) -> bool {
        !matches!(self.pacing.get(), Pacing::AwaitingConfigure { .. })
    }

    pub fn allow_frame(&self) -> Option<Input> {
        match self.pacing.replace(Pacing::Ready) {
            Pacing::AwaitingConfigure { was_refused: true } | Pacing::AwaitingFrameCallback { was_refused: true } => {
                Some(Input::Covered(self.spec.id, false))
            }
            _ => None,
        }
    }

    /// Applies a move that came without a frame. A new size waits for its picture, or the old one would be stretched.
    pub fn commit(&self, parent: Option<&Self>) {
        if let (RoleSurface::Subsurface(subsurface, _), Some(parent)) = (&*self.role_surface, parent) {
            let (x, y) = (self.frame.get().origin - parent.frame.get().origin).to_tuple();
            if self.offset.replace(Some((x, y))) != Some((x, y)) {
                subsurface.set_position(x, y);
                parent.wl_surface().commit();
            }
        }
        if self.drawn_size.get() == Some(self.frame.get().size) && self.needs_commit.take() {
            self.wl_surface().commit();
        }
    }

    /// Sway 1.7 does not repaint where a layer surface was, on any output but the one at the origin. Compositors new
    /// enough to offer the sixth version of a surface do not get the workaround.
    fn may_leave_a_trail(&self) -> bool {
        self.drawn_size.get().is_some()
            && self.wl_surface().version() < 6
            && self.output_layer.as_ref().is_some_and(|on| on.bounds.origin.to_tuple() != (0, 0))
    }

    fn send_geometry(&self) {
        let frame = self.frame.get();
        let (width, height) = (frame.width().max(1), frame.height().max(1));
        if let Some(viewport) = &self.viewport {
            viewport.set_destination(width, height);
        }
        match (&*self.role_surface, &self.output_layer) {
            (RoleSurface::Layer(layer), Some(on)) => set_layer_geometry(layer, frame, on.bounds),
            (RoleSurface::Window(window), _) => {
                // Tiling compositors float a window of fixed size. The geometry leaves out its subsurfaces.
                window.set_min_size(Some((width as u32, height as u32)));
                window.set_max_size(Some((width as u32, height as u32)));
                window.xdg_surface().set_window_geometry(0, 0, width, height);
            }
            _ => {}
        }
    }
}

impl Drop for SurfaceState {
    fn drop(&mut self) {
        if let Some(viewport) = &self.viewport {
            viewport.destroy();
        }
    }
}

/// The application's handle, and the state's only owner.
pub struct WaylandSurface {
    state: Rc<SurfaceState>,
}

impl WaylandSurface {
    pub fn open(client: &mut Client, spec: SurfaceSpec, frame: Rect<i32, Desktop>) -> Result<Self, PlatformError> {
        let globals = Rc::clone(&client.globals);
        let (role_surface, output_layer) = match &globals.protocol {
            SurfaceProtocol::Layer(layer_shell) => {
                let on = OutputLayer::choose(client, spec, frame);
                let on = on.ok_or_else(|| PlatformError::window("there is no output"))?;
                (RoleSurface::Layer(globals.layer_surface(layer_shell, on.layer, &on.output)), Some(on))
            }
            SurfaceProtocol::Window { xdg_shell, subcompositor } => {
                // These are subsurfaces of an earlier surface of this id, or of none.
                for child in client.surfaces().filter(|other| other.spec.parent() == Some(spec.id)) {
                    child.mark_obsolete();
                }
                let role_surface = match spec.parent() {
                    None => RoleSurface::window(&globals, xdg_shell),
                    Some(id) => RoleSurface::subsurface(&globals, subcompositor, client.surface(id).as_deref()),
                };
                (role_surface, None)
            }
        };
        globals.set_input_region(role_surface.wl_surface(), &[]);
        let pacing = match role_surface {
            // A subsurface is never configured.
            RoleSurface::Subsurface(..) => Pacing::Ready,
            _ => Pacing::AwaitingConfigure { was_refused: false },
        };
        let state = Rc::new(SurfaceState {
            spec,
            output_layer,
            frame: frame.into(),
            clickable: RefCell::default(),
            is_visible: false.into(),
            monitors: client.outputs.monitors().into(),
            viewport: globals.viewport(role_surface.wl_surface()),
            globals,
            role_surface: Arc::new(role_surface),
            is_obsolete: false.into(),
            pacing: pacing.into(),
            drawn_size: None.into(),
            needs_commit: false.into(),
            offset: None.into(),
        });
        state.send_geometry();
        state.wl_surface().commit();
        client.surfaces.push(Rc::downgrade(&state));
        Ok(Self { state })
    }

    pub fn was_closed_unconfigured(&self) -> bool {
        self.state.is_obsolete.get() && !self.state.is_configured()
    }
}

impl Surface for WaylandSurface {
    fn handle(&self) -> Box<dyn WindowHandle> {
        Box::new(SurfaceOwner {
            role_surface: Arc::clone(&self.state.role_surface),
            display: DisplayOwner(self.state.globals.connection.clone()),
        })
    }

    fn set_frame(&mut self, frame: Rect<i32, Desktop>) {
        let state = &self.state;
        let must_damage = state.may_leave_a_trail();
        if must_damage {
            state.wl_surface().damage(0, 0, i32::MAX, i32::MAX);
            state.wl_surface().commit();
        }
        state.frame.set(frame);
        state.send_geometry();
        if must_damage {
            state.wl_surface().commit();
        }
        state.needs_commit.set(true);
    }

    fn set_clickable(&mut self, region: &Region) {
        let state = &self.state;
        state.clickable.replace(Rc::new(region.clone()));
        // A layer surface's clicks are taken by its input surface.
        if state.output_layer.is_none() {
            state.globals.set_input_region(state.wl_surface(), region.rectangles());
            state.needs_commit.set(true);
        }
    }

    /// Wayland always blends.
    fn set_outline(&mut self, _: Option<&Region>) {}

    /// It appears with its first frame.
    fn set_visible(&mut self, visible: bool) {
        self.state.is_visible.set(visible);
    }

    fn can_hide(&self) -> bool {
        false
    }

    fn can_move_to(&self, frame: Rect<i32, Desktop>) -> bool {
        if self.state.is_obsolete.get() {
            return false;
        }
        let Some(on) = &self.state.output_layer else { return true };
        self.state.monitors.borrow().as_ref().is_some_and(|monitors| monitor_bounds_for(monitors, frame) == on.bounds)
    }

    fn request_frame(&mut self) -> bool {
        let state = &self.state;
        let before = state.pacing.get();
        state.pacing.set(match before {
            Pacing::AwaitingConfigure { .. } => Pacing::AwaitingConfigure { was_refused: true },
            Pacing::AwaitingFrameCallback { .. } => Pacing::AwaitingFrameCallback { was_refused: true },
            Pacing::Ready => {
                state.wl_surface().frame(&state.globals.queue, FrameCallbackData(state.wl_surface().clone()));
                state.drawn_size.set(Some(state.frame.get().size));
                // The frame brings a commit of its own.
                state.needs_commit.set(false);
                Pacing::AwaitingFrameCallback { was_refused: false }
            }
        });
        before == Pacing::Ready
    }
}
