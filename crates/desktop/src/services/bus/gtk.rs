//! The tray icon through GTK, for bars that have only the XEmbed tray.

use std::thread;

use async_channel::{Receiver, Sender};
use tao::event::Event as LoopEvent;
use tao::event_loop::{ControlFlow, EventLoopBuilder, EventLoopProxy};
use tao::platform::run_return::EventLoopExtRunReturn;
use tao::platform::unix::EventLoopBuilderExtUnix;

use crate::menu::native;
use crate::services::{Event, Face, Post};

pub async fn serve(faces: Receiver<Face>, post: &Post) -> zbus::Result<()> {
    let (ready, started) = async_channel::bounded(1);
    native::forward_events(post);
    thread::Builder::new().name("gtk".into()).spawn(move || run(ready))?;
    if let Ok(gtk) = started.recv().await {
        post.send(Event::Tray(true));
        while faces.recv().await.is_ok_and(|face| gtk.send_event(face).is_ok()) {}
    }
    post.send(Event::Tray(false));
    Ok(())
}

/// tao panics if GTK cannot start, and so does the icon without its library. That ends this thread alone.
fn run(ready: Sender<EventLoopProxy<Face>>) {
    let mut event_loop = EventLoopBuilder::<Face>::with_user_event().with_any_thread(true).build();
    let _ = ready.send_blocking(event_loop.create_proxy());
    let mut tray = native::Tray::default();
    event_loop.run_return(|event, _, flow| {
        *flow = ControlFlow::Wait;
        if let LoopEvent::UserEvent(face) = event {
            tray.show(&face);
        }
    });
}
