//! The Windows back end. winit makes the windows that are drawn into; windows of our own take the pointer and hear
//! of changes to the desktop.
#![expect(unsafe_code)]

mod conversions;
mod desktop_observer;
mod foreground;
mod input_queue;
mod input_window;
mod monitors;
mod raw_window;
mod styles;
mod surface;

use std::sync::Arc;

use codogotchi_core::geometry::{Desktop, Point, Rect, point2};
use codogotchi_core::placement::Monitors;
use codogotchi_render::{Api, WindowSystem};
use windows_sys::Win32::Foundation::POINT;
use windows_sys::Win32::UI::Input::KeyboardAndMouse::{GetAsyncKeyState, VK_LBUTTON, VK_RBUTTON};
use windows_sys::Win32::UI::WindowsAndMessaging::{GetCursorPos, GetSystemMetrics, SM_SWAPBUTTON};
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop, EventLoopBuilder};
use winit::platform::windows::WindowAttributesWindows;
use winit::window::{Window, WindowAttributes};

use self::desktop_observer::DesktopObserver;
use self::surface::WindowsSurface;
use crate::backend::{Description, Limit};
use crate::error::PlatformError;
use crate::interface::{Input, Surface, SurfaceId, SurfaceSpec, Waker};
use crate::winit_loop::{OsLayer, with_physical_frame};

pub const DESCRIPTION: Description = Description {
    name: "Windows",
    reason: "it is this system's only one",
    limits: &[Limit {
        what: "A game in exclusive full screen covers the pet, even when a session needs you.",
        remedy: "Choose the game's borderless mode.",
    }],
};

pub struct Windows {
    desktop_observer: DesktopObserver,
}

impl OsLayer for Windows {
    const SYSTEM: WindowSystem = WindowSystem::Windows;

    /// winit makes the process aware of each monitor's scale, so every coordinate here is a physical pixel.
    fn configure(_: &mut EventLoopBuilder) {}

    fn connect(_: &EventLoop, waker: Waker) -> Result<Self, PlatformError> {
        input_queue::set_waker(waker);
        Ok(Self { desktop_observer: DesktopObserver::start().map_err(PlatformError::window)? })
    }

    fn monitors(&self, _: &dyn ActiveEventLoop) -> Option<Monitors> {
        Monitors::new(monitors::all())
    }

    fn composites(&self) -> bool {
        true
    }

    fn is_primary_button_down(&self) -> Option<bool> {
        // SAFETY: both calls take and return only integers.
        unsafe {
            // This state is of the physical buttons.
            let button = if GetSystemMetrics(SM_SWAPBUTTON) == 0 { VK_LBUTTON } else { VK_RBUTTON };
            Some(GetAsyncKeyState(button.into()) < 0)
        }
    }

    fn pointer(&self) -> Option<Point<f64, Desktop>> {
        let mut at = POINT::default();
        // SAFETY: it writes one point, into ours.
        (unsafe { GetCursorPos(&mut at) } != 0).then(|| point2(at.x.into(), at.y.into()))
    }

    fn await_pointer(&mut self) {
        self.desktop_observer.await_pointer();
    }

    fn full_screen_app(&self) -> Option<Rect<i32, Desktop>> {
        foreground::full_screen_app()
    }

    fn window_attributes(&self, common: WindowAttributes, frame: Rect<i32, Desktop>, api: Api) -> WindowAttributes {
        let windows = WindowAttributesWindows::default()
            .with_class_name("codogotchi")
            .with_drag_and_drop(false)
            // Otherwise winit asks Explorer for a button, whatever the window's style.
            .with_skip_taskbar(true)
            // DirectComposition would blend against the window's own bitmap, which OpenGL cannot do without.
            .with_no_redirection_bitmap(api == Api::Dx12);
        with_physical_frame(common, frame).with_platform_attributes(Box::new(windows))
    }

    fn wrap_window(&mut self, window: Arc<dyn Window>, spec: SurfaceSpec) -> Result<Box<dyn Surface>, PlatformError> {
        Ok(Box::new(WindowsSurface::new(window, spec)?))
    }

    fn translate(&mut self, _: SurfaceId, _: &WindowEvent) -> Option<Input> {
        None
    }

    fn take_input(&mut self) -> Vec<Input> {
        input_queue::take()
    }
}
