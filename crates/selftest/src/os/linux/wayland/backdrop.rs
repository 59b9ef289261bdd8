//! The backdrop on Wayland: a part of a large ordinary window, which is found with the pointer.
//!
//! A window can be neither placed nor told where it is. A layer surface could be, but it would share the pet's layer,
//! within which each compositor has its own order.

use std::time::{Duration, Instant};

use codogotchi_core::geometry::{Desktop, Size, Vector, size2, vec2};
use smithay_client_toolkit::reexports::client::protocol::wl_surface::WlSurface;

use super::Wayland;
use crate::desktop::{Answer, Area, Spot};

/// It has room for the backdrop to keep away from the user's own pet.
const LARGEST_WINDOW: Size<i32, Desktop> = size2(1280, 840);
/// For a window that cannot be found, and only holds the keyboard.
const SMALLEST_WINDOW: Size<i32, Desktop> = size2(200, 200);
/// A window that stays in one place for this long is no longer sliding in.
const AT_REST_AFTER: Duration = Duration::from_millis(200);

pub struct Backdrop {
    wl_surface: WlSurface,
    size: Size<i32, Desktop>,
    /// The part of the window that is on its output, and since when.
    found: Option<(Area, Instant)>,
    is_at_rest: bool,
    wanted: Area,
}

impl Wayland {
    pub(super) fn choose_backdrop_frame(&mut self, wanted: Area) -> Answer<()> {
        if let Some(backdrop) = &mut self.backdrop {
            backdrop.wanted = wanted;
            return Ok(());
        }
        // First, since the window opens on the pointer's output.
        let has_pointer = self.queue_motion(wanted.center()).map(drop);
        let room = self.output_at(wanted.center())?.bounds.size;
        let size = if has_pointer.is_ok() { LARGEST_WINDOW.min(room) } else { SMALLEST_WINDOW };
        let wl_surface = self.open_window(size.to_tuple())?;
        self.backdrop = Some(Backdrop { wl_surface, size, found: None, is_at_rest: false, wanted });
        has_pointer
    }

    /// As near to the wanted frame as the window allows.
    pub(super) fn backdrop_frame(&mut self) -> Option<Area> {
        if !self.backdrop.as_ref()?.is_at_rest {
            let window = self.find_window()?;
            let backdrop = self.backdrop.as_mut()?;
            let since = backdrop.found.filter(|&(earlier, _)| earlier == window).map_or_else(Instant::now, |it| it.1);
            (backdrop.found, backdrop.is_at_rest) = (Some((window, since)), since.elapsed() >= AT_REST_AFTER);
        }
        let backdrop = self.backdrop.as_ref().filter(|backdrop| backdrop.is_at_rest)?;
        let (window, _) = backdrop.found?;
        let size = backdrop.wanted.size.min(window.size);
        Some(Area::new(backdrop.wanted.origin.min(window.max() - size.to_vector()).max(window.min()), size))
    }

    fn find_window(&mut self) -> Option<Area> {
        let size = self.backdrop.as_ref()?.size;
        for output in self.heard.outputs.clone().into_iter().map(|output| output.bounds) {
            // The middle, and around it in case the user's own pet is there.
            for (across, down) in [(3, 3), (2, 2), (4, 2), (2, 4), (4, 4)] {
                let spot = output.origin + vec2(output.width() * across / 6, output.height() * down / 6);
                if let Some(within) = self.pointer_on_backdrop(spot).ok()? {
                    return Area::new(spot - within, size).intersection(&output);
                }
            }
        }
        None
    }

    /// Moves the pointer, and tells where in the window it then is, unless something else has it.
    pub(super) fn pointer_on_backdrop(&mut self, spot: Spot) -> Answer<Option<Vector<i32, Desktop>>> {
        // A pointer that is already there must move to be noticed.
        self.queue_motion(spot + vec2(1, 0))?;
        self.queue_motion(spot)?;
        self.roundtrip()?;
        let backdrop = self.backdrop.as_ref().map(|backdrop| &backdrop.wl_surface);
        let pointer = self.heard.pointer.as_ref().filter(|pointer| Some(&pointer.surface) == backdrop);
        Ok(pointer.and_then(|pointer| vec2(pointer.at.0, pointer.at.1).floor().try_cast()))
    }
}
