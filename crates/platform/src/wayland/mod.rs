//! The Wayland back end, with layer shell or as plain windows, and the connection to the compositor.
//!
//! winit has no layer shell, so this back end has an event loop of its own.

mod client;
mod event_loop;
mod full_screen;
mod globals;
mod input_surfaces;
mod keyboard;
mod outputs;
mod pointer;
mod raw_handles;
mod surface;

use smithay_client_toolkit::reexports::client::globals::{GlobalList, registry_queue_init};
use smithay_client_toolkit::reexports::client::{Connection, EventQueue};

use self::client::Client;
pub use self::event_loop::run;
use crate::error::PlatformError;

/// The name that compositors' rules match.
const APP_ID: &str = "codogotchi";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Style {
    /// Each surface is a layer surface, positioned by its margins.
    Layer,
    /// A draggable surface is a window that the compositor positions, and the others are its subsurfaces.
    Window,
}

/// A compositor that has said what it offers.
pub struct Compositor {
    connection: Connection,
    globals: GlobalList,
    queue: EventQueue<Client>,
}

pub fn connect() -> Result<Compositor, PlatformError> {
    let no_display = |cause: &dyn std::fmt::Display| PlatformError::NoDisplay(format!("Wayland: {cause}"));
    let connection = Connection::connect_to_env().map_err(|error| no_display(&error))?;
    let (globals, queue) = registry_queue_init(&connection).map_err(|error| no_display(&error))?;
    Ok(Compositor { connection, globals, queue })
}

impl Compositor {
    pub fn best_style(&self) -> Style {
        if self.offers("zwlr_layer_shell_v1") && self.offers("wp_viewporter") { Style::Layer } else { Style::Window }
    }

    pub fn reports_full_screen(&self) -> bool {
        self.offers("zwlr_foreign_toplevel_manager_v1")
    }

    fn offers(&self, interface: &str) -> bool {
        self.globals.contents().with_list(|globals| globals.iter().any(|global| global.interface == interface))
    }
}
