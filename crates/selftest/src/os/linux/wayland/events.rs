//! What the compositor tells us of outputs, the pointer and other programs' windows.

use codogotchi_core::geometry::{point2, size2};
use smithay_client_toolkit::dispatch2::Dispatch2;
use smithay_client_toolkit::reexports::client::backend::ObjectData;
use smithay_client_toolkit::reexports::client::globals::GlobalListContents;
use smithay_client_toolkit::reexports::client::protocol::wl_output::{self, Transform, WlOutput};
use smithay_client_toolkit::reexports::client::protocol::wl_pointer::{self, ButtonState, WlPointer};
use smithay_client_toolkit::reexports::client::protocol::wl_registry::{self, WlRegistry};
use smithay_client_toolkit::reexports::client::protocol::wl_surface::WlSurface;
use smithay_client_toolkit::reexports::client::{Connection, Proxy, QueueHandle, WEnum};
use smithay_client_toolkit::reexports::protocols::xdg::xdg_output::zv1::client::zxdg_output_v1::{self, ZxdgOutputV1};
use smithay_client_toolkit::reexports::protocols_wlr::foreign_toplevel::v1::client::{
    zwlr_foreign_toplevel_handle_v1::{self as toplevel, ZwlrForeignToplevelHandleV1 as Toplevel},
    zwlr_foreign_toplevel_manager_v1::{self as toplevels, ZwlrForeignToplevelManagerV1 as Toplevels},
};

use super::capture::Copying;
use crate::desktop::Area;

pub type Queue = QueueHandle<Heard>;

#[derive(Default)]
pub struct Heard {
    pub outputs: Vec<Output>,
    /// While it is over a surface of ours.
    pub pointer: Option<Pointer>,
    pub presses: u32,
    pub has_keyboard: bool,
    /// Those in a taskbar's list that have the pet's app id.
    pub pet_windows: Vec<Toplevel>,
    pub copying: Copying,
}

#[derive(Clone)]
pub struct Output {
    pub wl_output: WlOutput,
    pub bounds: Area,
    pub is_turned: bool,
}

pub struct Pointer {
    pub surface: WlSurface,
    pub at: (f64, f64),
}

/// Marks an object whose events go into [`Heard`].
pub struct Listen;

pub struct Ignored;

pub struct OutputIndex(pub usize);

impl Dispatch2<WlOutput, Heard> for OutputIndex {
    fn event(&self, heard: &mut Heard, _: &WlOutput, event: wl_output::Event, _: &Connection, _: &Queue) {
        if let wl_output::Event::Geometry { transform, .. } = event {
            heard.outputs[self.0].is_turned = transform != WEnum::Value(Transform::Normal);
        }
    }
}

impl Dispatch2<ZxdgOutputV1, Heard> for OutputIndex {
    fn event(&self, heard: &mut Heard, _: &ZxdgOutputV1, event: zxdg_output_v1::Event, _: &Connection, _: &Queue) {
        let bounds = &mut heard.outputs[self.0].bounds;
        match event {
            zxdg_output_v1::Event::LogicalPosition { x, y } => bounds.origin = point2(x, y),
            zxdg_output_v1::Event::LogicalSize { width, height } => bounds.size = size2(width, height),
            _ => {}
        }
    }
}

impl Dispatch2<WlPointer, Heard> for Listen {
    fn event(&self, heard: &mut Heard, _: &WlPointer, event: wl_pointer::Event, _: &Connection, _: &Queue) {
        use wl_pointer::Event::{Button, Enter, Leave, Motion};
        match (event, &mut heard.pointer) {
            (Enter { surface, surface_x, surface_y, .. }, pointer) => {
                *pointer = Some(Pointer { surface, at: (surface_x, surface_y) });
            }
            (Motion { surface_x, surface_y, .. }, Some(pointer)) => pointer.at = (surface_x, surface_y),
            (Leave { .. }, pointer) => *pointer = None,
            (Button { state: WEnum::Value(ButtonState::Pressed), .. }, _) => heard.presses += 1,
            _ => {}
        }
    }
}

impl Dispatch2<Toplevels, Heard> for Listen {
    fn event(&self, _: &mut Heard, _: &Toplevels, _: toplevels::Event, _: &Connection, _: &Queue) {}

    fn event_created_child(_: u16, queue: &Queue) -> std::sync::Arc<dyn ObjectData> {
        queue.make_data::<Toplevel, _>(Listen)
    }
}

impl Dispatch2<Toplevel, Heard> for Listen {
    fn event(&self, heard: &mut Heard, window: &Toplevel, event: toplevel::Event, _: &Connection, _: &Queue) {
        match event {
            toplevel::Event::AppId { app_id } if app_id == "codogotchi" && !heard.pet_windows.contains(window) => {
                heard.pet_windows.push(window.clone());
            }
            toplevel::Event::Closed => heard.pet_windows.retain(|other| other != window),
            _ => {}
        }
    }
}

impl<I: Proxy> Dispatch2<I, Heard> for Ignored {
    fn event(&self, _: &mut Heard, _: &I, _: I::Event, _: &Connection, _: &Queue) {}
}

impl Dispatch2<WlRegistry, Heard> for GlobalListContents {
    fn event(&self, _: &mut Heard, _: &WlRegistry, _: wl_registry::Event, _: &Connection, _: &Queue) {}
}

smithay_client_toolkit::delegate_dispatch2!(Heard);
