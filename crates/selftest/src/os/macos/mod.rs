//! macOS. Pixels need the permission for Screen Recording, and clicks that for Accessibility. Neither is asked for.
//!
//! Coordinates are points from the top left of the primary screen, for the pet as for Core Graphics.
#![expect(unsafe_code)]

mod backdrop;
mod capture;
mod mouse;
mod window_list;

use image::RgbImage;
use objc2::MainThreadMarker;
use objc2_app_kit::{NSApplicationActivationPolicy, NSRunningApplication, NSWorkspace};
use objc2_foundation::NSProcessInfo;

use self::backdrop::Backdrop;
use self::mouse::Mouse;
use self::window_list::Listed;
use crate::desktop::{Answer, Area, Button, Desktop, Owner, Spot, Unavailable, Window, unavailable};

const MENU_LEVEL: i32 = 101;
/// In points. It is tallest beside a notch.
const TALLEST_MENU_BAR: i32 = 48;
/// From this version of macOS on, the windows of status items belong to Control Center.
const STATUS_ITEMS_ARE_HOSTED: isize = 26;

struct MacOs {
    backdrop: Backdrop,
    mouse: Mouse,
    pet: Option<i32>,
    had_keyboard: bool,
}

pub fn connect(_backend: &str) -> Answer<Box<dyn Desktop>> {
    let main_thread = MainThreadMarker::new().ok_or_else(|| Unavailable("this is not the main thread".into()))?;
    Ok(Box::new(MacOs {
        backdrop: Backdrop::new(main_thread),
        mouse: Mouse::default(),
        pet: None,
        had_keyboard: false,
    }))
}

impl MacOs {
    fn owner_of(&self, window: &Listed) -> Owner {
        if window.number == self.backdrop.number() {
            Owner::Backdrop
        } else if Some(window.pid) == self.pet {
            Owner::Pet
        } else {
            Owner::Other
        }
    }

    fn status_item(&self) -> Option<Listed> {
        let is_in_menu_bar = |frame: Area| frame.min_y() >= 0 && frame.max_y() <= TALLEST_MENU_BAR;
        window_list::on_screen().into_iter().find(|it| self.owner_of(it) == Owner::Pet && is_in_menu_bar(it.frame))
    }
}

impl Desktop for MacOs {
    fn show_backdrop(&mut self, frame: Area) -> Answer<()> {
        self.backdrop.show(frame);
        Ok(())
    }

    fn backdrop(&mut self) -> Option<Area> {
        window_list::on_screen().into_iter().find(|window| window.number == self.backdrop.number()).map(|it| it.frame)
    }

    fn raise_backdrop(&mut self) {
        self.backdrop.raise();
    }

    fn backdrop_presses(&mut self) -> u32 {
        self.backdrop.handle_events();
        self.backdrop.presses
    }

    fn handle_events(&mut self) {
        self.backdrop.handle_events();
    }

    fn before_pet(&mut self, _: &[Spot]) {
        self.had_keyboard = self.backdrop.has_keyboard();
    }

    fn set_pet(&mut self, pid: u32) {
        self.pet = pid.try_into().ok();
    }

    fn windows(&mut self) -> Answer<Vec<Window>> {
        let all = window_list::on_screen();
        let Some(backdrop) = all.iter().position(|window| window.number == self.backdrop.number()) else {
            return unavailable("the backdrop does not show");
        };
        let describe =
            |it: &Listed| Window { owner: self.owner_of(it), frame: it.frame, is_menu: it.level == MENU_LEVEL };
        Ok(all[..backdrop].iter().map(describe).collect())
    }

    fn capture(&mut self, area: Area) -> Answer<RgbImage> {
        let ours = window_list::on_screen().into_iter().filter(|window| self.owner_of(window) != Owner::Other);
        capture::windows(&ours.map(|window| window.number).collect::<Vec<_>>(), area)
    }

    fn captures_other_windows(&self) -> bool {
        false
    }

    /// The pet takes clicks only while the pointer is on a solid pixel, so the pointer must be there first.
    fn owner_at(&mut self, spot: Spot) -> Answer<Owner> {
        self.mouse.rest_at(spot)?;
        let number = self.backdrop.number_at(spot);
        let window = window_list::on_screen().into_iter().find(|window| window.number == number);
        Ok(window.map_or(Owner::Other, |window| self.owner_of(&window)))
    }

    /// A panel can take the keyboard without its app coming to the front. That shows only as our window's loss.
    fn keyboard_owner(&mut self) -> Answer<Owner> {
        let in_front = NSWorkspace::sharedWorkspace().frontmostApplication().map(|app| app.processIdentifier());
        let we_are_in_front = in_front == i32::try_from(std::process::id()).ok();
        Ok(if self.backdrop.has_keyboard() {
            Owner::Backdrop
        } else if in_front.is_some() && in_front == self.pet || we_are_in_front && self.had_keyboard {
            Owner::Pet
        } else {
            Owner::Other
        })
    }

    fn pointer(&mut self) -> Answer<Spot> {
        mouse::position()
    }

    fn move_pointer(&mut self, to: Spot) -> Answer<()> {
        self.mouse.move_to(to)
    }

    fn can_click(&mut self) -> Answer<()> {
        mouse::may_post_events()
    }

    fn set_button(&mut self, at: Spot, button: Button, is_down: bool) -> Answer<()> {
        self.mouse.set_button(at, button, is_down)
    }

    fn taskbar_entries(&mut self) -> Answer<usize> {
        match self.pet.and_then(NSRunningApplication::runningApplicationWithProcessIdentifier) {
            Some(app) => Ok((app.activationPolicy() == NSApplicationActivationPolicy::Regular).into()),
            None => unavailable("macOS does not list the pet among the running apps"),
        }
    }

    fn has_tray_icon(&mut self) -> Answer<bool> {
        let version = NSProcessInfo::processInfo().operatingSystemVersion().majorVersion;
        match self.status_item() {
            None if version >= STATUS_ITEMS_ARE_HOSTED => unavailable("macOS does not tell whose a menu bar icon is"),
            found => Ok(found.is_some()),
        }
    }

    fn open_tray_menu(&mut self) -> Answer<()> {
        let Some(item) = self.status_item() else { return unavailable("the icon went away") };
        let middle = item.frame.center();
        if self.owner_at(middle)? != Owner::Pet {
            return unavailable("something covers the icon");
        }
        self.mouse.set_button(middle, Button::Primary, true)?;
        self.mouse.set_button(middle, Button::Primary, false)
    }
}
