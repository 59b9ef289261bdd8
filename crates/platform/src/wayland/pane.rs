//! A surface that the application draws into.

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
use smithay_client_toolkit::shell::WaylandSurface;
use smithay_client_toolkit::shell::wlr_layer::{Layer, LayerSurface};
use smithay_client_toolkit::shell::xdg::XdgSurface;
use smithay_client_toolkit::shell::xdg::window::{Window, WindowDecorations};

use super::APP_ID;
use super::client::{Client, Kit, Shell, place};
use super::handle::{Connected, Drawable};
use super::screens::host_bounds;
use crate::error::PlatformError;
use crate::interface::{Input, Surface, SurfaceSpec, WindowHandle};

/// A `wl_surface` with its role, shared with the swapchain that must not outlive it.
pub enum Canvas {
    Layer(LayerSurface),
    Window(Window),
    Child(WlSubsurface, WlSurface),
}

impl Canvas {
    pub fn surface(&self) -> &WlSurface {
        match self {
            Self::Layer(layer) => layer.wl_surface(),
            Self::Window(window) => window.wl_surface(),
            Self::Child(_, surface) => surface,
        }
    }
}

impl Drop for Canvas {
    fn drop(&mut self) {
        if let Self::Child(role, surface) = self {
            role.destroy();
            surface.destroy();
        }
    }
}

/// Where a layer surface is, for all its life.
#[derive(Debug, Clone, PartialEq)]
pub struct Berth {
    pub output: WlOutput,
    pub bounds: Rect<i32, Desktop>,
    pub layer: Layer,
}

impl Berth {
    fn of(client: &Client, spec: SurfaceSpec, frame: Rect<i32, Desktop>) -> Option<Self> {
        let (output, bounds) = client.screens.host(frame)?;
        Some(Self { output: output.clone(), bounds, layer: client.layer_for(spec) })
    }
}

pub struct Pane {
    pub spec: SurfaceSpec,
    pub berth: Option<Berth>,
    pub frame: Cell<Rect<i32, Desktop>>,
    pub clickable: RefCell<Rc<Region>>,
    pub is_visible: Cell<bool>,
    kit: Rc<Kit>,
    monitors: RefCell<Option<Monitors>>,
    viewport: Option<WpViewport>,
    pub canvas: Arc<Canvas>,
    /// It must be replaced: the compositor closed it, or what it belongs to is gone.
    is_retired: Cell<bool>,
    turn: Cell<Turn>,
    drawn_size: Cell<Option<Size<i32, Desktop>>>,
    needs_commit: Cell<bool>,
    /// A child's place, which belongs to its parent's state.
    offset: Cell<Option<(i32, i32)>>,
}

/// Whether a frame may be drawn. A driver would block on the compositor, which stops answering when the screen is off.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Turn {
    Unconfigured { is_wanted: bool },
    Ours,
    Theirs { is_wanted: bool },
}

pub fn open(client: &mut Client, spec: SurfaceSpec, frame: Rect<i32, Desktop>) -> Result<Opened, PlatformError> {
    let kit = Rc::clone(&client.kit);
    let (canvas, berth) = match (&kit.shell, spec.parent()) {
        (Shell::Layer(shell), _) => {
            let berth = Berth::of(client, spec, frame).ok_or_else(|| PlatformError::window("there is no output"))?;
            (Canvas::Layer(kit.layer_surface(shell, berth.layer, &berth.output)), Some(berth))
        }
        (Shell::Window(shell, _), None) => {
            let surface = kit.compositor.create_surface(&kit.queue);
            let window = shell.create_window(surface, WindowDecorations::RequestClient, &kit.queue);
            window.set_title(APP_ID);
            window.set_app_id(APP_ID);
            (Canvas::Window(window), None)
        }
        (Shell::Window(_, children), Some(parent)) => {
            // While its parent is closed, one that is never shown keeps the child out of sight.
            let parent = client.pane(parent).map(|parent| parent.canvas.surface().clone());
            let nobody = parent.is_none().then(|| kit.compositor.create_surface(&kit.queue));
            let parent = parent.or(nobody.clone()).ok_or_else(|| PlatformError::window("there is no parent"))?;
            let (child, surface) = children.create_subsurface(parent, &kit.queue);
            child.set_desync();
            nobody.iter().for_each(WlSurface::destroy);
            (Canvas::Child(child, surface), None)
        }
    };
    if let Shell::Window(..) = kit.shell {
        // These hang from an earlier surface of this id.
        for child in client.panes().filter(|other| other.spec.parent() == Some(spec.id)) {
            child.retire();
        }
    }
    kit.set_input_region(canvas.surface(), &[]);
    let is_child = matches!(canvas, Canvas::Child(..));
    let pane = Rc::new(Pane {
        spec,
        berth,
        frame: frame.into(),
        clickable: RefCell::default(),
        is_visible: false.into(),
        monitors: client.screens.monitors().into(),
        viewport: kit.viewport(canvas.surface()),
        kit,
        canvas: Arc::new(canvas),
        is_retired: false.into(),
        turn: Cell::new(if is_child { Turn::Ours } else { Turn::Unconfigured { is_wanted: false } }),
        drawn_size: None.into(),
        needs_commit: false.into(),
        offset: None.into(),
    });
    pane.request(frame);
    pane.canvas.surface().commit();
    client.panes.push(Rc::downgrade(&pane));
    Ok(Opened(pane))
}

impl Pane {
    pub fn retire(&self) {
        self.is_retired.set(true);
    }

    pub fn desktop_changed(&self, client: &Client) {
        self.monitors.replace(client.screens.monitors());
        if self.berth.is_some() && self.berth != Berth::of(client, self.spec, self.frame.get()) {
            self.retire();
        }
    }

    pub fn configured(&self) -> Option<Input> {
        matches!(self.turn.get(), Turn::Unconfigured { .. }).then(|| self.frame_used())?
    }

    pub fn frame_used(&self) -> Option<Input> {
        let before = self.turn.replace(Turn::Ours);
        matches!(before, Turn::Unconfigured { is_wanted: true } | Turn::Theirs { is_wanted: true })
            .then_some(Input::Covered(self.spec.id, false))
    }

    /// Applies a move that came without a frame. A new size waits for its picture, or the old one would be stretched.
    pub fn commit(&self, parent: Option<&Self>) {
        if let (Canvas::Child(child, _), Some(parent)) = (&*self.canvas, parent) {
            let (x, y) = (self.frame.get().origin - parent.frame.get().origin).to_tuple();
            if self.offset.replace(Some((x, y))) != Some((x, y)) {
                child.set_position(x, y);
                parent.canvas.surface().commit();
            }
        }
        if self.drawn_size.get() == Some(self.frame.get().size) && self.needs_commit.take() {
            self.canvas.surface().commit();
        }
    }

    /// Sway 1.7 does not repaint where a layer surface was, on any output but the one at the origin. Compositors new
    /// enough to offer the sixth version of a surface are spared the cure.
    fn may_leave_a_trail(&self) -> bool {
        self.drawn_size.get().is_some()
            && self.canvas.surface().version() < 6
            && self.berth.as_ref().is_some_and(|berth| berth.bounds.origin.to_tuple() != (0, 0))
    }

    fn request(&self, frame: Rect<i32, Desktop>) {
        let (width, height) = (frame.width().max(1), frame.height().max(1));
        self.viewport.iter().for_each(|viewport| viewport.set_destination(width, height));
        match (&*self.canvas, &self.berth) {
            (Canvas::Layer(layer), Some(berth)) => place(layer, frame, berth.bounds),
            (Canvas::Window(window), _) => {
                // Tiling compositors float a window of fixed size. The geometry leaves out its children.
                window.set_min_size(Some((width as u32, height as u32)));
                window.set_max_size(Some((width as u32, height as u32)));
                window.xdg_surface().set_window_geometry(0, 0, width, height);
            }
            _ => {}
        }
    }
}

impl Drop for Pane {
    fn drop(&mut self) {
        self.viewport.iter().for_each(WpViewport::destroy);
    }
}

/// The application's hold on a pane.
pub struct Opened(Rc<Pane>);

impl Opened {
    pub fn was_refused(&self) -> bool {
        self.0.is_retired.get() && matches!(self.0.turn.get(), Turn::Unconfigured { .. })
    }
}

impl Surface for Opened {
    fn handle(&self) -> Box<dyn WindowHandle> {
        Box::new(Drawable { canvas: Arc::clone(&self.0.canvas), connection: Connected(self.0.kit.connection.clone()) })
    }

    fn set_frame(&mut self, frame: Rect<i32, Desktop>) {
        let (surface, must_wipe) = (self.0.canvas.surface(), self.0.may_leave_a_trail());
        if must_wipe {
            surface.damage(0, 0, i32::MAX, i32::MAX);
            surface.commit();
        }
        self.0.frame.set(frame);
        self.0.request(frame);
        if must_wipe {
            surface.commit();
        }
        self.0.needs_commit.set(true);
    }

    fn set_clickable(&mut self, region: &Region) {
        self.0.clickable.replace(Rc::new(region.clone()));
        // A layer surface's clicks are taken by its sensor.
        if self.0.berth.is_none() {
            self.0.kit.set_input_region(self.0.canvas.surface(), region.rectangles());
            self.0.needs_commit.set(true);
        }
    }

    /// Wayland always blends.
    fn set_outline(&mut self, _: Option<&Region>) {}

    /// It appears with its first frame.
    fn set_visible(&mut self, visible: bool) {
        self.0.is_visible.set(visible);
    }

    fn can_hide(&self) -> bool {
        false
    }

    fn can_move_to(&self, frame: Rect<i32, Desktop>) -> bool {
        let stays_on = |berth: &Berth| {
            self.0.monitors.borrow().as_ref().is_some_and(|monitors| host_bounds(monitors, frame) == berth.bounds)
        };
        !self.0.is_retired.get() && self.0.berth.as_ref().is_none_or(stays_on)
    }

    fn request_frame(&mut self) -> bool {
        let Pane { turn, canvas, kit, frame, drawn_size, needs_commit, .. } = &*self.0;
        let before = turn.get();
        turn.set(match before {
            Turn::Unconfigured { .. } => Turn::Unconfigured { is_wanted: true },
            Turn::Theirs { .. } => Turn::Theirs { is_wanted: true },
            Turn::Ours => {
                canvas.surface().frame(&kit.queue, FrameCallbackData(canvas.surface().clone()));
                drawn_size.set(Some(frame.get().size));
                // The frame brings a commit of its own.
                needs_commit.set(false);
                Turn::Theirs { is_wanted: false }
            }
        });
        before == Turn::Ours
    }
}
