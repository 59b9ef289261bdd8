//! The window server's list of windows. Without their titles, it needs no permission.

use codogotchi_core::geometry::rect;
use objc2_core_foundation::{CFDictionary, CFNumber, CFRetained, CFString, CFType, CGRect};
use objc2_core_graphics::{
    CGRectMakeWithDictionaryRepresentation, CGWindowListCopyWindowInfo, CGWindowListOption, kCGNullWindowID,
    kCGWindowBounds, kCGWindowLayer, kCGWindowNumber, kCGWindowOwnerPID,
};

use crate::desktop::Area;

type Description = CFDictionary<CFString, CFType>;

pub struct Listed {
    pub number: u32,
    pub pid: i32,
    pub level: i32,
    pub frame: Area,
}

/// The one in front first.
pub fn on_screen() -> Vec<Listed> {
    let Some(list) = CGWindowListCopyWindowInfo(CGWindowListOption::OptionOnScreenOnly, kCGNullWindowID) else {
        return Vec::new();
    };
    // SAFETY: it is documented to hold dictionaries with strings for keys.
    let list = unsafe { list.cast_unchecked::<Description>() };
    list.iter().filter_map(read).collect()
}

fn read(description: CFRetained<Description>) -> Option<Listed> {
    // SAFETY: they are constant strings.
    let [number, pid, level, bounds] = unsafe { [kCGWindowNumber, kCGWindowOwnerPID, kCGWindowLayer, kCGWindowBounds] };
    let integer = |key| description.get(key)?.downcast::<CFNumber>().ok()?.as_i32();
    let (bounds, mut frame) = (description.get(bounds)?.downcast::<CFDictionary>().ok()?, CGRect::default());
    // SAFETY: the dictionary is one of a rectangle, and it writes one rectangle, into ours.
    unsafe { CGRectMakeWithDictionaryRepresentation(Some(&bounds), &mut frame) }.then_some(())?;
    let frame = rect(frame.origin.x, frame.origin.y, frame.size.width, frame.size.height).round().try_cast()?;
    Some(Listed { number: integer(number)? as u32, pid: integer(pid)?, level: integer(level)?, frame })
}
