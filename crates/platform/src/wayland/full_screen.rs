//! Follows other programs' windows, to know whether the active one is full screen.

use std::sync::Arc;

use smithay_client_toolkit::dispatch2::Dispatch2;
use smithay_client_toolkit::reexports::client::backend::ObjectData;
use smithay_client_toolkit::reexports::client::globals::GlobalList;
use smithay_client_toolkit::reexports::client::protocol::wl_output::WlOutput;
use smithay_client_toolkit::reexports::client::{Connection, QueueHandle};
use smithay_client_toolkit::reexports::protocols_wlr::foreign_toplevel::v1::client::{
    zwlr_foreign_toplevel_handle_v1::{self as handle, ZwlrForeignToplevelHandleV1 as Handle},
    zwlr_foreign_toplevel_manager_v1::{self as manager, ZwlrForeignToplevelManagerV1 as Manager},
};

use super::client::Client;

pub struct Toplevels(Vec<Toplevel>);

struct Toplevel {
    handle: Handle,
    outputs: Vec<WlOutput>,
    is_active_and_full_screen: bool,
}

struct ToplevelEvents;

impl Toplevels {
    /// Stays empty where the compositor does not tell.
    pub fn new(offered: &GlobalList, queue: &QueueHandle<Client>) -> Self {
        let _ = offered.bind::<Manager, _, _>(queue, 2..=3, ToplevelEvents);
        Self(Vec::new())
    }

    /// Only the active window counts, as a full-screen one may lie on a workspace that is out of sight.
    pub fn full_screen_output(&self) -> Option<&WlOutput> {
        self.0.iter().find(|toplevel| toplevel.is_active_and_full_screen)?.outputs.last()
    }
}

impl Dispatch2<Manager, Client> for ToplevelEvents {
    fn event(&self, client: &mut Client, _: &Manager, event: manager::Event, _: &Connection, _: &QueueHandle<Client>) {
        if let manager::Event::Toplevel { toplevel } = event {
            client.toplevels.0.push(Toplevel {
                handle: toplevel,
                outputs: Vec::new(),
                is_active_and_full_screen: false,
            });
        }
    }

    fn event_created_child(_: u16, queue: &QueueHandle<Client>) -> Arc<dyn ObjectData> {
        queue.make_data::<Handle, _>(ToplevelEvents)
    }
}

impl Dispatch2<Handle, Client> for ToplevelEvents {
    fn event(
        &self,
        client: &mut Client,
        source: &Handle,
        event: handle::Event,
        _: &Connection,
        _: &QueueHandle<Client>,
    ) {
        let toplevels = &mut client.toplevels.0;
        let Some(index) = toplevels.iter().position(|toplevel| toplevel.handle == *source) else { return };
        match event {
            handle::Event::OutputEnter { output } => toplevels[index].outputs.push(output),
            handle::Event::OutputLeave { output } => toplevels[index].outputs.retain(|other| *other != output),
            handle::Event::State { state } => {
                let has = |wanted: handle::State| state.as_chunks().0.contains(&u32::from(wanted).to_ne_bytes());
                toplevels[index].is_active_and_full_screen =
                    has(handle::State::Activated) && has(handle::State::Fullscreen) && !has(handle::State::Minimized);
            }
            handle::Event::Closed => toplevels.swap_remove(index).handle.destroy(),
            _ => {}
        }
    }
}
