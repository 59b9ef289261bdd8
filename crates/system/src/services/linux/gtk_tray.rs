//! The tray icon through GTK, for bars that have only the XEmbed tray.

use std::thread;

use async_channel::{Receiver, Sender};
use tao::event::Event as LoopEvent;
use tao::event_loop::{ControlFlow, EventLoopBuilder, EventLoopProxy};
use tao::platform::run_return::EventLoopExtRunReturn;
use tao::platform::unix::EventLoopBuilderExtUnix;

use crate::services::{TrayBadge, TrayState, native_menu};
use crate::{EventSender, SystemEvent};

pub async fn serve(states: Receiver<(TrayState, TrayBadge)>, events: &EventSender) -> zbus::Result<()> {
    let (ready, started) = async_channel::bounded(1);
    native_menu::forward_events(events);
    thread::Builder::new().name("gtk".into()).spawn(move || run(ready))?;
    if let Ok(gtk) = started.recv().await {
        events.send(SystemEvent::TrayAvailable(true));
        while states.recv().await.is_ok_and(|state| gtk.send_event(state).is_ok()) {}
    }
    events.send(SystemEvent::TrayAvailable(false));
    Ok(())
}

/// tao panics if GTK cannot start, and so does the icon without its library. That ends this thread alone.
fn run(ready: Sender<EventLoopProxy<(TrayState, TrayBadge)>>) {
    let mut event_loop = EventLoopBuilder::<(TrayState, TrayBadge)>::with_user_event().with_any_thread(true).build();
    let _ = ready.send_blocking(event_loop.create_proxy());
    let mut tray = native_menu::Tray::default();
    event_loop.run_return(|event, _, flow| {
        *flow = ControlFlow::Wait;
        if let LoopEvent::UserEvent((state, badge)) = event {
            tray.show(&state, badge);
        }
    });
}
