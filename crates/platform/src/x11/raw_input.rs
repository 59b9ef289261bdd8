//! Stops winit's connection from hearing of every key and pointer move on the desktop.
//!
//! winit 0.31.0-beta.4 asks for them when it starts, and heeds `DeviceEvents::Never` only when the focus changes,
//! which for us is never.
#![expect(unsafe_code)]

use codogotchi_render::handles::{HasDisplayHandle, RawDisplayHandle};
use x11_dl::xinput2::{XIAllMasterDevices, XIEventMask, XInput2};
use x11rb::protocol::xproto::Window;

/// It takes effect when winit next flushes its connection, which it does before each wait.
pub fn unsubscribe(winit: &impl HasDisplayHandle, root: Window) -> Option<()> {
    let RawDisplayHandle::Xlib(handle) = winit.display_handle().ok()?.as_raw() else { return None };
    let display = handle.display?;
    let library = XInput2::open().ok()?;
    let mut no_events = [0_u8; 4];
    let mut mask = XIEventMask { deviceid: XIAllMasterDevices, mask_len: 4, mask: no_events.as_mut_ptr() };
    // SAFETY: the display is open while `winit` is borrowed, and the one mask has the length that it states. winit
    // keeps libXi loaded, so nothing dangles when our handle to it is dropped.
    unsafe { (library.XISelectEvents)(display.as_ptr().cast(), root.into(), &raw mut mask, 1) };
    Some(())
}
