//! A window that is drawn into, with its sensor just beneath. It is moved and shown without winit, which would rewrite
//! its styles and could activate it.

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

use super::sensor::Sensor;
use super::{inbox, rules};
use crate::error::PlatformError;
use crate::interface::{Input, Surface, SurfaceId, SurfaceSpec, WindowHandle};

/// The rules spell these out so that they compile anywhere.
macro_rules! same_as_windows {
    ($($name:ident)*) => { $(const _: () = assert!(rules::$name == win::$name);)* };
}
same_as_windows!(WS_POPUP WS_VISIBLE WS_CLIPSIBLINGS WS_CLIPCHILDREN WS_CAPTION WS_EX_TOPMOST WS_EX_TRANSPARENT);
same_as_windows!(WS_EX_TOOLWINDOW WS_EX_LAYERED WS_EX_NOREDIRECTIONBITMAP WS_EX_NOACTIVATE);

const IN_PLACE: u32 = SWP_NOMOVE | SWP_NOSIZE;

thread_local! {
    static PAIRS: RefCell<Vec<Pair>> = const { RefCell::new(Vec::new()) };
}

#[derive(Clone, Copy, PartialEq)]
struct Pair {
    spec: SurfaceSpec,
    picture: HWND,
    sensor: HWND,
}

impl Pair {
    fn raise(self, flags: u32) {
        position(self.picture, HWND_TOPMOST, Rect::zero(), IN_PLACE | flags);
        position(self.sensor, self.picture, Rect::zero(), IN_PLACE | flags);
    }
}

/// Among the windows that are always on top, the last one to be activated covers the rest.
pub fn raise_all() {
    // SAFETY: it takes only a handle.
    let is_shown = |pair: &Pair| unsafe { IsWindowVisible(pair.picture) } != 0;
    PAIRS.with_borrow(Vec::clone).into_iter().filter(is_shown).for_each(|pair| pair.raise(0));
}

pub fn draggable_ids() -> Vec<SurfaceId> {
    PAIRS.with_borrow(|pairs| pairs.iter().filter(|pair| pair.spec.is_draggable()).map(|pair| pair.spec.id).collect())
}

pub struct WindowsSurface {
    window: Arc<dyn Window>,
    pair: Pair,
    _sensor: Sensor,
}

impl WindowsSurface {
    pub fn new(window: Arc<dyn Window>, spec: SurfaceSpec) -> Result<Self, PlatformError> {
        let RawWindowHandle::Win32(handle) = window.window_handle().map_err(PlatformError::window)?.as_raw() else {
            return Err(PlatformError::window("the window is not one of Windows"));
        };
        let (picture, sensor) = (handle.hwnd.get() as HWND, Sensor::new(spec.id).map_err(PlatformError::window)?);
        // SAFETY: the window is alive and belongs to this thread. The procedure needs no data and removes itself.
        unsafe {
            SetWindowSubclass(picture, Some(guard), 0, 0);
            let style = rules::picture_style(GetWindowLongW(picture, GWL_STYLE) as u32);
            let extended_style = rules::picture_extended_style(GetWindowLongW(picture, GWL_EXSTYLE) as u32);
            SetWindowLongW(picture, GWL_STYLE, style as i32);
            SetWindowLongW(picture, GWL_EXSTYLE, extended_style as i32);
            // A layered window is not shown until it has an opacity.
            SetLayeredWindowAttributes(picture, 0, u8::MAX, LWA_ALPHA);
        }
        position(picture, null_mut(), Rect::zero(), IN_PLACE | SWP_NOZORDER | SWP_FRAMECHANGED);
        shape(sensor.handle(), Some(&Region::default()));
        let pair = Pair { spec, picture, sensor: sensor.handle() };
        PAIRS.with_borrow_mut(|pairs| pairs.push(pair));
        Ok(Self { window, pair, _sensor: sensor })
    }
}

impl Drop for WindowsSurface {
    fn drop(&mut self) {
        // winit closes its window only on a later turn of the loop.
        self.set_visible(false);
        PAIRS.with_borrow_mut(|pairs| pairs.retain(|pair| *pair != self.pair));
    }
}

impl Surface for WindowsSurface {
    fn handle(&self) -> Box<dyn WindowHandle> {
        Box::new(Arc::clone(&self.window))
    }

    fn set_frame(&mut self, frame: Rect<i32, Desktop>) {
        position(self.pair.picture, null_mut(), frame, SWP_NOZORDER);
        position(self.pair.sensor, null_mut(), frame, SWP_NOZORDER);
    }

    fn set_clickable(&mut self, region: &Region) {
        shape(self.pair.sensor, Some(region));
    }

    fn set_outline(&mut self, region: Option<&Region>) {
        shape(self.pair.picture, region);
    }

    fn set_visible(&mut self, visible: bool) {
        self.pair.raise(if visible { SWP_SHOWWINDOW } else { SWP_HIDEWINDOW | SWP_NOZORDER });
    }
}

fn position(window: HWND, beneath: HWND, frame: Rect<i32, Desktop>, flags: u32) {
    let ((x, y), (width, height)) = (frame.origin.to_tuple(), frame.size.to_tuple());
    // SAFETY: it takes only handles and numbers.
    unsafe { SetWindowPos(window, beneath, x, y, width, height, flags | SWP_NOACTIVATE) };
}

fn shape(window: HWND, region: Option<&Region>) {
    let data = region.map(|region| rules::region_data(region.rectangles()));
    // SAFETY: the data is a whole `RGNDATA` of the size given. The window owns the region unless it refuses it.
    unsafe {
        let region = data.map_or(null_mut(), |it| ExtCreateRegion(null(), 4 * it.len() as u32, it.as_ptr().cast()));
        if SetWindowRgn(window, region, TRUE) == 0 {
            DeleteObject(region);
        }
    }
}

/// Keeps the styles, and the size: the application chooses that for each monitor, and winit would scale it again.
unsafe extern "system" fn guard(
    window: HWND,
    message: u32,
    word: WPARAM,
    long: LPARAM,
    id: usize,
    _: usize,
) -> LRESULT {
    match message {
        WM_STYLECHANGING => {
            // SAFETY: this message comes with the styles, for us to change.
            let proposed = unsafe { &mut (*(long as *mut STYLESTRUCT)).styleNew };
            let rule = if word as i32 == GWL_STYLE { rules::picture_style } else { rules::picture_extended_style };
            *proposed = rule(*proposed);
            return 0;
        }
        WM_DPICHANGED => {
            inbox::post(Input::DesktopChanged);
            return 0;
        }
        WM_NCDESTROY => {
            // SAFETY: this is the procedure and the number that were installed.
            unsafe { RemoveWindowSubclass(window, Some(guard), id) };
        }
        _ => {}
    }
    // SAFETY: these are the arguments that Windows gave.
    unsafe { DefSubclassProc(window, message, word, long) }
}
