//! Asks the window server where the front app's windows are. Unlike their titles, that needs no permission.

use codogotchi_core::geometry::{Desktop, Rect, rect};
use objc2_app_kit::NSWorkspace;
use objc2_core_foundation::{CFArray, CFDictionary, CFNumber, CFRetained, CFString, CFType, CGRect};
use objc2_core_graphics::{
    CGRectMakeWithDictionaryRepresentation, CGWindowListCopyWindowInfo, CGWindowListOption, kCGNullWindowID,
    kCGWindowBounds, kCGWindowOwnerPID,
};

type WindowInfo = CFDictionary<CFString, CFType>;

/// Those on screen, from front to back. The window server's coordinates are the desktop's.
pub fn windows() -> Vec<Rect<i32, Desktop>> {
    let options = CGWindowListOption::OptionOnScreenOnly | CGWindowListOption::ExcludeDesktopElements;
    let app = NSWorkspace::sharedWorkspace().frontmostApplication();
    let (Some(app), Some(list)) = (app, CGWindowListCopyWindowInfo(options, kCGNullWindowID)) else {
        return Vec::new();
    };
    // SAFETY: the list is documented to hold dictionaries whose keys are strings.
    let list: CFRetained<CFArray<WindowInfo>> = unsafe { CFRetained::cast_unchecked(list) };
    let pid = app.processIdentifier();
    list.iter().filter(|window| owner(window) == Some(pid)).filter_map(|window| bounds(&window)).collect()
}

fn owner(window: &WindowInfo) -> Option<i32> {
    // SAFETY: the key is a constant of the framework.
    window.get(unsafe { kCGWindowOwnerPID })?.downcast::<CFNumber>().ok()?.as_i32()
}

fn bounds(window: &WindowInfo) -> Option<Rect<i32, Desktop>> {
    // SAFETY: the key is a constant of the framework.
    let fields = window.get(unsafe { kCGWindowBounds })?.downcast::<CFDictionary>().ok()?;
    let mut area = CGRect::default();
    // SAFETY: the dictionary is the window server's form of a rectangle, which is written into ours.
    let is_read = unsafe { CGRectMakeWithDictionaryRepresentation(Some(&fields), &mut area) };
    is_read.then(|| rect(area.origin.x, area.origin.y, area.size.width, area.size.height).round().try_cast())?
}
