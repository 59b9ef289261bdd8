//! Asks X11 for the monitors, their work area and the full-screen app.

use codogotchi_core::geometry::{Desktop, Rect, rect};
use codogotchi_core::placement::Monitor;
use winit::event_loop::ActiveEventLoop;
use x11rb::errors::ReplyError;
use x11rb::protocol::randr::ConnectionExt as _;
use x11rb::protocol::xproto::{ChangeWindowAttributesAux, ConnectionExt as _, EventMask};

use super::server::Server;

/// The bounds are RandR's, the work area is the window manager's, and the scale factors are winit's.
pub fn query(server: &Server, event_loop: &dyn ActiveEventLoop) -> Result<Vec<Monitor>, ReplyError> {
    let work_area = work_area(server)?;
    let scale_at = |bounds: Rect<i32, Desktop>| {
        let corner = Some((bounds.min_x(), bounds.min_y()).into());
        let at_corner = event_loop.available_monitors().find(|monitor| monitor.position() == corner);
        at_corner.or_else(|| event_loop.available_monitors().next()).map_or(1.0, |monitor| monitor.scale_factor())
    };
    let monitors = all_bounds(server)?.into_iter().map(|bounds| Monitor {
        bounds,
        work_area: work_area.unwrap_or(bounds),
        units_per_logical: scale_at(bounds),
        pixels_per_unit: 1.0,
    });
    Ok(monitors.collect())
}

/// The primary monitor first. A server that lists none has its whole screen.
fn all_bounds(server: &Server) -> Result<Vec<Rect<i32, Desktop>>, ReplyError> {
    let listed = server.connection.randr_get_monitors(server.root, true).ok().and_then(|cookie| cookie.reply().ok());
    let mut monitors = listed.map(|reply| reply.monitors).unwrap_or_default();
    if monitors.is_empty() {
        let screen = server.connection.get_geometry(server.root)?.reply()?;
        return Ok(vec![rect(0, 0, screen.width.into(), screen.height.into())]);
    }
    monitors.sort_by_key(|monitor| !monitor.primary);
    Ok(monitors
        .iter()
        .map(|monitor| rect(monitor.x.into(), monitor.y.into(), monitor.width.into(), monitor.height.into()))
        .collect())
}

fn work_area(server: &Server) -> Result<Option<Rect<i32, Desktop>>, ReplyError> {
    let workspace = server.property32(server.root, server.atoms._NET_CURRENT_DESKTOP)?.first().copied().unwrap_or(0);
    let areas = server.property32(server.root, server.atoms._NET_WORKAREA)?;
    let Some(area) = areas.as_chunks::<4>().0.get(workspace as usize) else { return Ok(None) };
    // X11 coordinates have 16 bits.
    let [x, y, width, height] = area.map(|value| i32::from(value as i16));
    Ok(Some(rect(x, y, width, height)))
}

/// Brings [`Server::full_screen_app`] up to date.
pub fn refresh_full_screen_app(server: &Server) {
    // The window in front can close between two requests.
    server.set_full_screen_app(query_full_screen_app(server).unwrap_or(None));
}

/// Also asks for an event when the state of the window in front changes.
fn query_full_screen_app(server: &Server) -> Result<Option<Rect<i32, Desktop>>, ReplyError> {
    let Server { connection, root, atoms, .. } = server;
    let Some(&window) = server.property32(*root, atoms._NET_ACTIVE_WINDOW)?.first().filter(|&&id| id != x11rb::NONE)
    else {
        return Ok(None);
    };
    connection
        .change_window_attributes(window, &ChangeWindowAttributesAux::new().event_mask(EventMask::PROPERTY_CHANGE))?;
    if !server.property32(window, atoms._NET_WM_STATE)?.contains(&atoms._NET_WM_STATE_FULLSCREEN) {
        return Ok(None);
    }
    let size = connection.get_geometry(window)?.reply()?;
    let corner = connection.translate_coordinates(window, *root, 0, 0)?.reply()?;
    Ok(Some(rect(corner.dst_x.into(), corner.dst_y.into(), size.width.into(), size.height.into())))
}
