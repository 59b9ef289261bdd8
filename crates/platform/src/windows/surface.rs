//! One Windows surface: a window that is drawn into, with its input window just beneath.
//!
//! It is moved and shown without winit, which would rewrite its styles and could activate it.

use std::cell::RefCell;
use std::ptr::{null, null_mut};
use std::sync::Arc;

use codogotchi_core::geometry::{Desktop, Rect};
use codogotchi_core::region::Region;
use codogotchi_render::handles::{HasWindowHandle, RawWindowHandle};
use windows_sys::Win32::Foundation::{HWND, LPARAM, LRESULT, TRUE, WPARAM};
use windows_sys::Win32::Graphics::Gdi::{DeleteObject, ExtCreateRegion, SetWindowRgn};
use windows_sys::Win32::UI::Shell::{DefSubclassProc, RemoveWindowSubclass, SetWindowSubclass};
use windows_sys::Win32::UI::WindowsAndMessaging::{
    self as win, GWL_EXSTYLE, GWL_STYLE, GetWindowLongW, HWND_TOPMOST, IsWindowVisible, LWA_ALPHA, STYLESTRUCT,
    SWP_FRAMECHANGED, SWP_HIDEWINDOW, SWP_NOACTIVATE, SWP_NOMOVE, SWP_NOSIZE, SWP_NOZORDER, SWP_SHOWWINDOW,
    SetLayeredWindowAttributes, SetWindowLongW, SetWindowPos, WM_DPICHANGED, WM_NCDESTROY, WM_STYLECHANGING,
};
use winit::window::Window;

use super::input_window::InputWindow;
use super::{conversions, input_queue, styles};
use crate::error::PlatformError;
use crate::interface::{Input, Surface, SurfaceId, SurfaceSpec, WindowHandle};

/// `styles` spells these out so that it compiles anywhere.
macro_rules! same_as_windows {
    ($($name:ident)*) => { $(const _: () = assert!(styles::$name == win::$name);)* };
}
same_as_windows!(WS_POPUP WS_VISIBLE WS_CLIPSIBLINGS WS_CLIPCHILDREN WS_CAPTION WS_EX_TOPMOST WS_EX_TRANSPARENT);
same_as_windows!(WS_EX_TOOLWINDOW WS_EX_LAYERED WS_EX_NOREDIRECTIONBITMAP WS_EX_NOACTIVATE);

const KEEP_FRAME: u32 = SWP_NOMOVE | SWP_NOSIZE;

thread_local! {
    static WINDOW_PAIRS: RefCell<Vec<WindowPair>> = const { RefCell::new(Vec::new()) };
}

#[derive(Clone, Copy, PartialEq)]
struct WindowPair {
    spec: SurfaceSpec,
    drawn: HWND,
    input: HWND,
}

impl WindowPair {
    fn raise(self, flags: u32) {
        set_position(self.drawn, HWND_TOPMOST, Rect::zero(), KEEP_FRAME | flags);
        set_position(self.input, self.drawn, Rect::zero(), KEEP_FRAME | flags);
    }
}

/// Among the windows that are always on top, the last one to be activated covers the rest.
pub fn raise_all() {
    // SAFETY: it takes only a handle.
    let is_shown = |pair: &WindowPair| unsafe { IsWindowVisible(pair.drawn) } != 0;
    // A copy, since Windows may call a window procedure in the middle of a move.
    for pair in WINDOW_PAIRS.with_borrow(Vec::clone).into_iter().filter(is_shown) {
        pair.raise(0);
    }
}

pub fn draggable_ids() -> Vec<SurfaceId> {
    WINDOW_PAIRS
        .with_borrow(|pairs| pairs.iter().filter(|pair| pair.spec.is_draggable()).map(|pair| pair.spec.id).collect())
}

pub struct WindowsSurface {
    window: Arc<dyn Window>,
    pair: WindowPair,
    _input_window: InputWindow,
}

impl WindowsSurface {
    pub fn new(window: Arc<dyn Window>, spec: SurfaceSpec) -> Result<Self, PlatformError> {
        let RawWindowHandle::Win32(handle) = window.window_handle().map_err(PlatformError::window)?.as_raw() else {
            return Err(PlatformError::window("the window is not one of Windows"));
        };
        let drawn = handle.hwnd.get() as HWND;
        let input_window = InputWindow::new(spec.id).map_err(PlatformError::window)?;
        // SAFETY: the window is alive and belongs to this thread. The procedure needs no data and removes itself.
        unsafe {
            SetWindowSubclass(drawn, Some(subclass_procedure), 0, 0);
            let style = styles::drawn_style(GetWindowLongW(drawn, GWL_STYLE) as u32);
            let extended_style = styles::drawn_extended_style(GetWindowLongW(drawn, GWL_EXSTYLE) as u32);
            SetWindowLongW(drawn, GWL_STYLE, style as i32);
            SetWindowLongW(drawn, GWL_EXSTYLE, extended_style as i32);
            // A layered window is not shown until it has an opacity.
            SetLayeredWindowAttributes(drawn, 0, u8::MAX, LWA_ALPHA);
        }
        set_position(drawn, null_mut(), Rect::zero(), KEEP_FRAME | SWP_NOZORDER | SWP_FRAMECHANGED);
        set_shape(input_window.handle(), Some(&Region::default()));
        let pair = WindowPair { spec, drawn, input: input_window.handle() };
        WINDOW_PAIRS.with_borrow_mut(|pairs| pairs.push(pair));
        Ok(Self { window, pair, _input_window: input_window })
    }
}

impl Drop for WindowsSurface {
    fn drop(&mut self) {
        // winit closes its window only on a later turn of the loop.
        self.set_visible(false);
        WINDOW_PAIRS.with_borrow_mut(|pairs| pairs.retain(|pair| *pair != self.pair));
    }
}

impl Surface for WindowsSurface {
    fn handle(&self) -> Box<dyn WindowHandle> {
        Box::new(Arc::clone(&self.window))
    }

    fn set_frame(&mut self, frame: Rect<i32, Desktop>) {
        set_position(self.pair.drawn, null_mut(), frame, SWP_NOZORDER);
        set_position(self.pair.input, null_mut(), frame, SWP_NOZORDER);
    }

    fn set_clickable(&mut self, region: &Region) {
        set_shape(self.pair.input, Some(region));
    }

    fn set_outline(&mut self, region: Option<&Region>) {
        set_shape(self.pair.drawn, region);
    }

    fn set_visible(&mut self, visible: bool) {
        self.pair.raise(if visible { SWP_SHOWWINDOW } else { SWP_HIDEWINDOW | SWP_NOZORDER });
    }
}

fn set_position(window: HWND, beneath: HWND, frame: Rect<i32, Desktop>, flags: u32) {
    let (x, y) = frame.origin.to_tuple();
    let (width, height) = frame.size.to_tuple();
    // SAFETY: it takes only handles and numbers.
    unsafe { SetWindowPos(window, beneath, x, y, width, height, flags | SWP_NOACTIVATE) };
}

fn set_shape(window: HWND, region: Option<&Region>) {
    let data = region.map(|region| conversions::region_data(region.rectangles()));
    // SAFETY: the data is a whole `RGNDATA` of the size given. The window owns the region unless it refuses it.
    unsafe {
        let region =
            data.map_or(null_mut(), |data| ExtCreateRegion(null(), 4 * data.len() as u32, data.as_ptr().cast()));
        if SetWindowRgn(window, region, TRUE) == 0 {
            DeleteObject(region);
        }
    }
}

/// Keeps the styles, and the size: the application chooses that for each monitor, and winit would scale it again.
unsafe extern "system" fn subclass_procedure(
    window: HWND,
    message: u32,
    wparam: WPARAM,
    lparam: LPARAM,
    id: usize,
    _: usize,
) -> LRESULT {
    match message {
        WM_STYLECHANGING => {
            // SAFETY: this message comes with the styles, for us to change.
            let proposed = unsafe { &mut (*(lparam as *mut STYLESTRUCT)).styleNew };
            let restrict = if wparam as i32 == GWL_STYLE { styles::drawn_style } else { styles::drawn_extended_style };
            *proposed = restrict(*proposed);
            return 0;
        }
        WM_DPICHANGED => {
            input_queue::post(Input::DesktopChanged);
            return 0;
        }
        WM_NCDESTROY => {
            // SAFETY: this is the procedure and the number that were installed.
            unsafe { RemoveWindowSubclass(window, Some(subclass_procedure), id) };
        }
        _ => {}
    }
    // SAFETY: these are the arguments that Windows gave.
    unsafe { DefSubclassProc(window, message, wparam, lparam) }
}
