//! Windows. Every coordinate is a physical pixel, as it is for the pet.
#![expect(unsafe_code)]

mod backdrop;
mod capture;
mod mouse;
mod taskbar;
mod tray;
mod window_list;

use std::ptr::null_mut;

use image::RgbImage;
use windows_sys::Win32::Foundation::{HWND, POINT};
use windows_sys::Win32::UI::HiDpi::{PROCESS_PER_MONITOR_DPI_AWARE, SetProcessDpiAwareness};
use windows_sys::Win32::UI::WindowsAndMessaging::{GetForegroundWindow, WindowFromPoint};

use self::backdrop::Backdrop;
use crate::desktop::{Answer, Area, Button, Desktop, Owner, Spot, Window, unavailable};

/// The class that Windows gives every menu.
const MENU_CLASS: &str = "#32768";

#[derive(Default)]
struct Windows {
    backdrop: Option<Backdrop>,
    pet: Option<u32>,
    /// The taskbar's buttons for this program just before the pet started, such as a pinned one.
    earlier_buttons: Option<usize>,
}

pub fn connect(_backend: &str) -> Answer<Box<dyn Desktop>> {
    // SAFETY: it takes only a number. It fails only where a manifest has already chosen.
    unsafe { SetProcessDpiAwareness(PROCESS_PER_MONITOR_DPI_AWARE) };
    Ok(Box::new(Windows::default()))
}

impl Windows {
    fn backdrop_handle(&self) -> HWND {
        self.backdrop.as_ref().map_or(null_mut(), Backdrop::handle)
    }

    fn owner_of(&self, window: HWND) -> Owner {
        if window.is_null() {
            Owner::Other
        } else if window == self.backdrop_handle() {
            Owner::Backdrop
        } else if Some(window_list::process_of(window)) == self.pet {
            Owner::Pet
        } else {
            Owner::Other
        }
    }

    fn pet_windows(&self) -> Vec<HWND> {
        window_list::all().into_iter().filter(|&window| self.owner_of(window) == Owner::Pet).collect()
    }
}

impl Desktop for Windows {
    fn show_backdrop(&mut self, frame: Area) -> Answer<()> {
        let backdrop = self.backdrop.take().map_or_else(Backdrop::create, Ok)?;
        self.backdrop.insert(backdrop).show(frame);
        Ok(())
    }

    fn backdrop(&mut self) -> Option<Area> {
        window_list::shown_frame(self.backdrop.as_ref()?.handle())
    }

    fn raise_backdrop(&mut self) {
        if let Some(backdrop) = &self.backdrop {
            backdrop.raise();
        }
    }

    fn backdrop_presses(&mut self) -> u32 {
        backdrop::dispatch_messages();
        backdrop::presses()
    }

    fn handle_events(&mut self) {
        backdrop::dispatch_messages();
    }

    fn before_pet(&mut self, _: &[Spot]) {
        self.earlier_buttons = taskbar::our_buttons();
    }

    fn set_pet(&mut self, pid: u32) {
        self.pet = Some(pid);
    }

    fn windows(&mut self) -> Answer<Vec<Window>> {
        let all = window_list::all();
        let Some(backdrop) = all.iter().position(|&window| window == self.backdrop_handle()) else {
            return unavailable("the backdrop does not show");
        };
        let describe = |&window: &HWND| {
            let frame = window_list::shown_frame(window)?;
            Some(Window { owner: self.owner_of(window), frame, is_menu: window_list::class_of(window) == MENU_CLASS })
        };
        Ok(all[..backdrop].iter().filter_map(describe).collect())
    }

    fn capture(&mut self, area: Area) -> Answer<RgbImage> {
        capture::screen(area)
    }

    fn owner_at(&mut self, spot: Spot) -> Answer<Owner> {
        // SAFETY: it takes only numbers.
        Ok(self.owner_of(unsafe { WindowFromPoint(POINT { x: spot.x, y: spot.y }) }))
    }

    fn keyboard_owner(&mut self) -> Answer<Owner> {
        // SAFETY: it takes nothing.
        Ok(self.owner_of(unsafe { GetForegroundWindow() }))
    }

    fn pointer(&mut self) -> Answer<Spot> {
        mouse::position()
    }

    fn move_pointer(&mut self, to: Spot) -> Answer<()> {
        mouse::move_to(to)
    }

    fn set_button(&mut self, at: Spot, button: Button, is_down: bool) -> Answer<()> {
        mouse::set_button(at, button, is_down)
    }

    /// A window gets a button by its styles, or by asking for one, which only the taskbar itself can tell.
    fn taskbar_entries(&mut self) -> Answer<usize> {
        let by_style = self.pet_windows().into_iter().filter(|&window| taskbar::is_due_a_button(window)).count();
        let added = taskbar::our_buttons().zip(self.earlier_buttons).map(|(now, before)| now.saturating_sub(before));
        Ok(by_style.max(added.unwrap_or(0)))
    }

    fn has_tray_icon(&mut self) -> Answer<bool> {
        tray::has_icon(&self.pet_windows())
    }

    fn open_tray_menu(&mut self) -> Answer<()> {
        tray::open_menu(&self.pet_windows())
    }
}
