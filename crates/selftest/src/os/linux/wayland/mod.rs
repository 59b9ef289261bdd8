//! Wayland with layer shell. Capture, input and the taskbar's list each need a protocol that wlroots began.
//!
//! A compositor never says whose a surface is. So the pet is known by what changes: the backdrop had the pointer and
//! the keyboard until it came.

mod backdrop;
mod capture;
mod events;
mod surfaces;

use codogotchi_core::geometry::vec2;
use image::RgbImage;
use smithay_client_toolkit::reexports::client::globals::{GlobalList, registry_queue_init};
use smithay_client_toolkit::reexports::client::protocol::wl_pointer::{ButtonState, WlPointer};
use smithay_client_toolkit::reexports::client::protocol::wl_seat::WlSeat;
use smithay_client_toolkit::reexports::client::{Connection, EventQueue, Proxy};
use smithay_client_toolkit::reexports::protocols::xdg::xdg_output::zv1::client::zxdg_output_manager_v1::ZxdgOutputManagerV1;
use smithay_client_toolkit::reexports::protocols_wlr::foreign_toplevel::v1::client::zwlr_foreign_toplevel_manager_v1::ZwlrForeignToplevelManagerV1;
use smithay_client_toolkit::reexports::protocols_wlr::virtual_pointer::v1::client::{
    zwlr_virtual_pointer_manager_v1::ZwlrVirtualPointerManagerV1, zwlr_virtual_pointer_v1::ZwlrVirtualPointerV1,
};
use smithay_client_toolkit::seat::pointer::{BTN_LEFT, BTN_RIGHT};

use self::backdrop::Backdrop;
use self::events::{Heard, Ignored, Listen, Output, OutputIndex, Pointer};
use super::tray;
use crate::desktop::{Answer, Area, Button, Desktop, Owner, Spot, Unavailable, Window, unavailable};

pub struct Wayland {
    globals: GlobalList,
    queue: EventQueue<Heard>,
    heard: Heard,
    mouse: Answer<ZwlrVirtualPointerV1>,
    /// Where the user left the pointer, and then where we put it.
    position: Answer<Spot>,
    backdrop: Option<Backdrop>,
    lists_windows: bool,
    /// What was so just before the pet started.
    before: Before,
    pet: Option<u32>,
}

#[derive(Default)]
struct Before {
    backdrop_had_pointer: bool,
    had_keyboard: bool,
    pet_windows: usize,
}

fn refused(cause: impl std::fmt::Display) -> Unavailable {
    Unavailable(format!("the compositor refused: {cause}"))
}

impl Wayland {
    pub fn connect() -> Answer<Self> {
        let connection = Connection::connect_to_env().map_err(refused)?;
        let (globals, queue) = registry_queue_init(&connection).map_err(refused)?;
        let lists_windows = globals.bind::<ZwlrForeignToplevelManagerV1, _, _>(&queue.handle(), 1..=1, Listen).is_ok();
        let not_yet = || Unavailable("there is no pointer".into());
        let mut wayland = Self {
            globals,
            queue,
            heard: Heard::default(),
            mouse: Err(not_yet()),
            position: Err(not_yet()),
            backdrop: None,
            lists_windows,
            before: Before::default(),
            pet: None,
        };
        wayland.find_outputs()?;
        wayland.mouse = wayland.create_mouse();
        wayland.position = wayland.find_pointer();
        Ok(wayland)
    }

    fn bind<I: Proxy + 'static>(&self) -> Answer<I> {
        let bound = self.globals.bind(&self.queue.handle(), 1..=1, Ignored);
        bound.map_err(|_| Unavailable(format!("the compositor lacks {}", I::interface().name)))
    }

    fn roundtrip(&mut self) -> Answer<()> {
        self.queue.roundtrip(&mut self.heard).map(drop).map_err(refused)
    }

    fn find_outputs(&mut self) -> Answer<()> {
        let (manager, queue) = (self.bind::<ZxdgOutputManagerV1>()?, self.queue.handle());
        let offered = self.globals.contents().clone_list();
        for (index, global) in offered.iter().filter(|global| global.interface == "wl_output").enumerate() {
            let wl_output = self.globals.registry().bind(global.name, 1, &queue, OutputIndex(index));
            manager.get_xdg_output(&wl_output, &queue, OutputIndex(index));
            self.heard.outputs.push(Output { wl_output, bounds: Area::zero(), is_turned: false });
        }
        self.roundtrip()
    }

    fn output_at(&self, spot: Spot) -> Answer<Output> {
        let output = self.heard.outputs.iter().find(|output| output.bounds.contains(spot));
        output.cloned().ok_or_else(|| Unavailable("the outputs have changed".into()))
    }

    fn create_mouse(&mut self) -> Answer<ZwlrVirtualPointerV1> {
        let queue = self.queue.handle();
        let mouse = self.bind::<ZwlrVirtualPointerManagerV1>()?.create_virtual_pointer(None, &queue, Ignored);
        // Only now is the seat sure to have a pointer.
        self.roundtrip()?;
        let _: WlPointer = self.bind::<WlSeat>()?.get_pointer(&queue, Listen);
        Ok(mouse)
    }

    /// Only a surface under the pointer is told where it is, so clear ones cover every output for an instant.
    fn find_pointer(&mut self) -> Answer<Spot> {
        let mouse = self.mouse.clone()?;
        let mut covers = Vec::new();
        for output in self.heard.outputs.clone() {
            covers.push((self.cover_output(&output)?, output.bounds));
        }
        // Some compositors look for the surface under the pointer only when it moves.
        if self.heard.pointer.is_none() {
            for step in [1.0, -1.0] {
                mouse.motion(0, step, 0.0);
                mouse.frame();
            }
            self.roundtrip()?;
        }
        let found = self.heard.pointer.as_ref().and_then(|Pointer { surface, at }| {
            let (_, bounds) = covers.iter().find(|(cover, _)| cover.wl_surface == *surface)?;
            Some(bounds.origin + vec2(at.0, at.1).floor().to_i32())
        });
        drop(covers);
        self.roundtrip()?;
        found.ok_or_else(|| Unavailable("the compositor does not tell where the pointer is, to put it back".into()))
    }

    fn queue_motion(&mut self, to: Spot) -> Answer<ZwlrVirtualPointerV1> {
        self.position.clone()?;
        let mouse = self.mouse.clone()?;
        let all = self.heard.outputs.iter().fold(Area::zero(), |all, output| all.union(&output.bounds));
        // A quarter into the pixel, where no rounding can put it in another.
        let (at, size) = (((to - all.origin) * 4 + vec2(1, 1)).max(vec2(0, 0)).to_u32(), (all.size * 4).to_u32());
        mouse.motion_absolute(0, at.x, at.y, size.width, size.height);
        mouse.frame();
        self.position = Ok(to);
        Ok(mouse)
    }
}

impl Desktop for Wayland {
    fn show_backdrop(&mut self, frame: Area) -> Answer<()> {
        self.choose_backdrop_frame(frame)
    }

    fn backdrop(&mut self) -> Option<Area> {
        self.backdrop_frame()
    }

    /// A window cannot raise itself, but this one came to the front when it opened.
    fn raise_backdrop(&mut self) {}

    fn backdrop_presses(&mut self) -> u32 {
        self.handle_events();
        self.heard.presses
    }

    fn handle_events(&mut self) {
        let _ = self.roundtrip();
    }

    fn before_pet(&mut self, spots: &[Spot]) {
        let backdrop_had_pointer = spots.iter().all(|&spot| matches!(self.pointer_on_backdrop(spot), Ok(Some(_))));
        self.handle_events();
        let (had_keyboard, pet_windows) = (self.heard.has_keyboard, self.heard.pet_windows.len());
        self.before = Before { backdrop_had_pointer, had_keyboard, pet_windows };
    }

    fn set_pet(&mut self, pid: u32) {
        self.pet = Some(pid);
    }

    fn windows(&mut self) -> Answer<Vec<Window>> {
        unavailable("Wayland does not tell where windows are")
    }

    fn capture(&mut self, area: Area) -> Answer<RgbImage> {
        self.copy_screen(area)
    }

    fn owner_at(&mut self, spot: Spot) -> Answer<Owner> {
        Ok(match (self.pointer_on_backdrop(spot)?.is_some(), self.before.backdrop_had_pointer) {
            (true, _) => Owner::Backdrop,
            (false, true) => Owner::Pet,
            (false, false) => Owner::Other,
        })
    }

    fn keyboard_owner(&mut self) -> Answer<Owner> {
        match (self.before.had_keyboard, self.heard.has_keyboard) {
            (false, _) => unavailable("the compositor did not give the keyboard to the backdrop"),
            (true, true) => Ok(Owner::Backdrop),
            (true, false) => Ok(Owner::Pet),
        }
    }

    fn pointer(&mut self) -> Answer<Spot> {
        self.position.clone()
    }

    fn move_pointer(&mut self, to: Spot) -> Answer<()> {
        self.queue_motion(to)?;
        self.roundtrip()
    }

    fn set_button(&mut self, at: Spot, button: Button, is_down: bool) -> Answer<()> {
        let mouse = self.queue_motion(at)?;
        let code = if button == Button::Primary { BTN_LEFT } else { BTN_RIGHT };
        mouse.button(0, code, if is_down { ButtonState::Pressed } else { ButtonState::Released });
        mouse.frame();
        self.roundtrip()
    }

    fn taskbar_entries(&mut self) -> Answer<usize> {
        if !self.lists_windows {
            return unavailable(
                "the compositor lacks zwlr_foreign_toplevel_manager_v1, which lists a taskbar's windows",
            );
        }
        self.roundtrip()?;
        Ok(self.heard.pet_windows.len().saturating_sub(self.before.pet_windows))
    }

    fn has_tray_icon(&mut self) -> Answer<bool> {
        self.pet.map_or(Ok(false), tray::has_icon)
    }

    fn tray_menu_items(&mut self) -> Option<usize> {
        self.pet.map(tray::menu_items)
    }
}
