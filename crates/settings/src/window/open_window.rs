//! The window while it is open: each frame's input, drawing and output.

use std::sync::Arc;
use std::time::{Duration, Instant};

use codogotchi_store::Home;
use codogotchi_store::settings_window::{Page, Raise};
use codogotchi_system::{WindowAdapter, Wish};
use egui::{Context, Key, Modifiers, OutputCommand, PlatformOutput, Rect};
use winit::cursor::CursorIcon;
use winit::dpi::{LogicalSize, PhysicalPosition, PhysicalSize};
use winit::event::WindowEvent;
use winit::event_loop::ActiveEventLoop;
use winit::icon::RgbaIcon;
use winit::window::{ImeCapabilities, ImeEnableRequest, ImeRequest, ImeRequestData, Window, WindowAttributes};

use super::dropping::Dropping;
use super::graphics::Graphics;
use super::input::Input;
use super::{EventSender, SettingsError, ThreadEvent};
use crate::app::SettingsApp;

const TITLE: &str = "codogotchi settings";
const SIZE: LogicalSize<f32> = LogicalSize::new(1060.0, 700.0);
const LEAST_SIZE: LogicalSize<f32> = LogicalSize::new(720.0, 440.0);
/// The swapchain does not wait for the screen, so this is what bounds the rate.
const SHORTEST_FRAME: Duration = Duration::from_millis(16);

pub struct OpenWindow {
    app: SettingsApp,
    context: Context,
    input: Input,
    dropping: Dropping,
    // These two before the window, which they need until they are dropped.
    screen_reader: WindowAdapter,
    graphics: Graphics,
    window: Arc<dyn Window>,
    last_frame: Instant,
    next_frame: Option<Instant>,
    is_covered: bool,
    /// Where the input method was last told that the cursor is.
    ime_cursor: Option<Rect>,
    frame_theme: Option<winit::window::Theme>,
    pub is_closing: bool,
}

impl OpenWindow {
    pub(super) fn new(
        event_loop: &dyn ActiveEventLoop,
        home: Home,
        page: Page,
        sender: &EventSender,
    ) -> Result<Self, SettingsError> {
        let window: Arc<dyn Window> =
            event_loop.create_window(attributes(event_loop)).map_err(SettingsError::no_window)?.into();
        let (for_reader, for_actions, for_repaints) = (sender.clone(), sender.clone(), sender.clone());
        let screen_reader = WindowAdapter::attach(
            &window,
            move || for_reader.send(ThreadEvent::ScreenReader),
            move |request| for_actions.send(ThreadEvent::ReaderAction(request)),
        );
        let graphics = Graphics::open(event_loop, &window)?;
        let context = Context::default();
        context.set_request_repaint_callback(move |request| {
            if let Some(at) = Instant::now().checked_add(request.delay) {
                for_repaints.send(ThreadEvent::RepaintAt(at));
            }
        });
        let app = SettingsApp::new(home, page, &context).map_err(SettingsError::no_window)?;
        window.set_visible(true);
        Ok(Self {
            app,
            context,
            input: Input::new(event_loop.system_theme()),
            dropping: Dropping::default(),
            screen_reader,
            graphics,
            window,
            last_frame: Instant::now(),
            next_frame: Some(Instant::now()),
            is_covered: false,
            ime_cursor: None,
            frame_theme: None,
            is_closing: false,
        })
    }

    pub(super) fn take_in(&mut self, event: ThreadEvent) {
        match event {
            ThreadEvent::RepaintAt(at) => return self.repaint_at(at),
            ThreadEvent::Raise(Raise { page }) => {
                if let Some(page) = page {
                    self.app.show_page(page);
                }
                self.window.set_minimized(false);
                self.window.focus_window();
                // Wayland lets no window raise itself.
                self.window.request_user_attention(Some(winit::window::UserAttentionType::Informational));
            }
            ThreadEvent::Wish(Wish::Dark(is_dark)) => self.input.set_dark(is_dark),
            ThreadEvent::Wish(Wish::LessMotion(reduces)) => self.app.set_system_reduces_motion(reduces),
            ThreadEvent::ScreenReader => self.context.enable_accesskit(),
            ThreadEvent::ReaderAction(request) => self.input.push(egui::Event::AccessKitActionRequest(request)),
        }
        self.repaint_at(Instant::now());
    }

    pub fn handle(&mut self, event_loop: &dyn ActiveEventLoop, event: WindowEvent) -> Result<(), SettingsError> {
        match &event {
            WindowEvent::RedrawRequested => return self.draw(),
            WindowEvent::CloseRequested | WindowEvent::Destroyed => self.is_closing = true,
            WindowEvent::Occluded(is_covered) => self.is_covered = *is_covered,
            WindowEvent::Focused(is_focused) => self.screen_reader.set_focused(*is_focused),
            _ => {}
        }
        if let Some(sources) = self.dropping.handle(event_loop, &event) {
            self.app.add_pets(sources);
        }
        self.input.handle(event, self.pixels_per_point());
        self.repaint_at(Instant::now());
        Ok(())
    }

    /// Returns when the next frame is due, if that is later.
    pub fn ask_for_frame_if_due(&mut self) -> Option<Instant> {
        // Work that was begun still has to be finished, but nothing need move.
        let pause = if self.is_covered { Duration::from_secs(1) } else { SHORTEST_FRAME };
        let due = self.next_frame?.max(self.last_frame + pause);
        if due > Instant::now() {
            return Some(due);
        }
        self.next_frame = None;
        self.window.request_redraw();
        None
    }

    fn repaint_at(&mut self, at: Instant) {
        self.next_frame = Some(self.next_frame.map_or(at, |next| next.min(at)));
    }

    /// A tiling desktop may give less than the least size, and zooming in leaves less. Then everything shrinks to fit.
    fn pixels_per_point(&self) -> f32 {
        let size = self.window.surface_size();
        let most = f32::min(size.width as f32 / LEAST_SIZE.width, size.height as f32 / LEAST_SIZE.height);
        (self.window.scale_factor() as f32 * self.context.zoom_factor()).min(most.max(0.1))
    }

    fn draw(&mut self) -> Result<(), SettingsError> {
        self.last_frame = Instant::now();
        let size = self.window.surface_size();
        if size.width == 0 || size.height == 0 {
            return Ok(());
        }
        let input = self.input.take(size, self.pixels_per_point(), self.context.zoom_factor());
        if self.input.has_events() {
            self.repaint_at(Instant::now());
        }
        let mut output = self.context.run_ui(input, |ui| {
            self.is_closing |= ui
                .input_mut(|input| [Key::W, Key::Q].into_iter().any(|key| input.consume_key(Modifiers::COMMAND, key)));
            self.app.ui(ui);
            self.dropping.show_hint(ui);
        });
        let primitives = self.context.tessellate(std::mem::take(&mut output.shapes), output.pixels_per_point);
        self.apply(output.platform_output.take(), output.pixels_per_point);
        self.window.pre_present_notify();
        if !self.graphics.draw(size, output.pixels_per_point, primitives, &mut output.textures_delta)? {
            self.repaint_at(Instant::now() + Duration::from_millis(100));
        }
        Ok(())
    }

    fn apply(&mut self, output: PlatformOutput, pixels_per_point: f32) {
        for command in output.commands {
            if let OutputCommand::CopyText(text) = command {
                self.input.copy(text);
            }
        }
        let cursor = if output.cursor_icon == egui::CursorIcon::Text { CursorIcon::Text } else { CursorIcon::Default };
        self.window.set_cursor(cursor.into());
        self.place_ime(output.ime.map(|ime| ime.cursor_rect * pixels_per_point));
        if let Some(mut tree) = output.accesskit_update {
            let root = tree.tree.as_ref().map(|tree| tree.root);
            tree.nodes.iter_mut().filter(|(id, _)| Some(*id) == root).for_each(|(_, node)| node.set_label(TITLE));
            self.screen_reader.update(tree);
        }
        self.match_frame_to_theme();
    }

    /// Where the OS knows its own theme, the title bar is left to it, or the window would hear of no change.
    fn match_frame_to_theme(&mut self) {
        use winit::window::Theme::{Dark, Light};
        let follows_system = self.context.options(|options| options.theme_preference == egui::ThemePreference::System);
        let shown = if self.context.theme() == egui::Theme::Dark { Dark } else { Light };
        let wanted = (!follows_system || cfg!(target_os = "linux")).then_some(shown);
        if std::mem::replace(&mut self.frame_theme, wanted) != wanted {
            self.window.set_theme(wanted);
        }
    }

    /// An input method is on only while a field has the keyboard, or it would swallow Space and the arrows.
    fn place_ime(&mut self, cursor: Option<Rect>) {
        let data = |cursor: Rect| {
            let (corner, size) = (
                PhysicalPosition::new(cursor.left(), cursor.top()),
                PhysicalSize::new(cursor.width(), cursor.height()),
            );
            ImeRequestData::default().with_cursor_area(corner.into(), size.into())
        };
        let request = match (std::mem::replace(&mut self.ime_cursor, cursor), cursor) {
            (before, now) if before == now => None,
            (None, Some(cursor)) => {
                ImeEnableRequest::new(ImeCapabilities::new().with_cursor_area(), data(cursor)).map(ImeRequest::Enable)
            }
            (Some(_), Some(cursor)) => Some(ImeRequest::Update(data(cursor))),
            (_, None) => Some(ImeRequest::Disable),
        };
        if let Some(Err(error)) = request.map(|request| self.window.request_ime_update(request)) {
            log::debug!("the input method was not told: {error}");
        }
    }
}

/// Hidden at first, since a screen reader must be attached before it shows.
fn attributes(event_loop: &dyn ActiveEventLoop) -> WindowAttributes {
    let icon = crate::sidebar::app_icon();
    let icon = RgbaIcon::new(icon.to_vec(), icon.width(), icon.height()).ok().map(Into::into);
    let attributes = WindowAttributes::default().with_title(TITLE).with_window_icon(icon).with_visible(false);
    with_app_id(attributes.with_surface_size(SIZE).with_min_surface_size(LEAST_SIZE), event_loop)
}

/// Not the pet's, so that a compositor's rule for the pet leaves this window alone.
#[cfg(all(unix, not(target_os = "macos")))]
fn with_app_id(attributes: WindowAttributes, event_loop: &dyn ActiveEventLoop) -> WindowAttributes {
    use winit::platform::wayland::{ActiveEventLoopExtWayland, WindowAttributesWayland};
    use winit::platform::x11::WindowAttributesX11;
    const APP_ID: &str = "codogotchi-settings";
    attributes.with_platform_attributes(if event_loop.is_wayland() {
        Box::new(WindowAttributesWayland::default().with_name(APP_ID, APP_ID))
    } else {
        Box::new(WindowAttributesX11::default().with_name(APP_ID, APP_ID))
    })
}

#[cfg(not(all(unix, not(target_os = "macos"))))]
fn with_app_id(attributes: WindowAttributes, _: &dyn ActiveEventLoop) -> WindowAttributes {
    attributes
}
