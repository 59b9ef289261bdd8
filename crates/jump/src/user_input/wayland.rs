//! The user's next input on Wayland, where no program may ask for the idle time.
//!
//! A compositor says when input resumes after a pause, so this asks about the shortest pause there is. Sway before 1.8
//! has only KDE's older protocol for that.

use std::thread;

use smithay_client_toolkit::reexports::client::globals::{GlobalList, GlobalListContents, registry_queue_init};
use smithay_client_toolkit::reexports::client::protocol::wl_callback::{self, WlCallback};
use smithay_client_toolkit::reexports::client::protocol::wl_registry::{self, WlRegistry};
use smithay_client_toolkit::reexports::client::protocol::wl_seat::WlSeat;
use smithay_client_toolkit::reexports::client::{Connection, Dispatch, EventQueue, Proxy, QueueHandle, delegate_noop};
use smithay_client_toolkit::reexports::protocols::ext::idle_notify::v1::client::{
    ext_idle_notification_v1::{self, ExtIdleNotificationV1},
    ext_idle_notifier_v1::ExtIdleNotifierV1,
};
use wayland_protocols_plasma::idle::client::org_kde_kwin_idle::OrgKdeKwinIdle;
use wayland_protocols_plasma::idle::client::org_kde_kwin_idle_timeout::{self, OrgKdeKwinIdleTimeout};

use super::UserInput;
use crate::desktop::Subscription;

const PAUSE_IN_MILLISECONDS: u32 = 1;

pub struct Wayland;

impl Wayland {
    /// `None` unless the compositor has one of the two protocols.
    pub fn connect() -> Option<Self> {
        ask_for_next_input().map(|_| Self)
    }
}

impl UserInput for Wayland {
    fn subscribe(&self, on_input: Box<dyn FnOnce() + Send>) -> Option<Subscription> {
        let (connection, mut queue) = ask_for_next_input()?;
        let subscription = CancelOnDrop { connection, queue: queue.handle() };
        let listen = move || {
            let mut wait = Wait::Pending;
            while wait == Wait::Pending && queue.blocking_dispatch(&mut wait).is_ok() {}
            if wait == Wait::InputResumed {
                on_input();
            }
        };
        thread::Builder::new().name("user-input".into()).spawn(listen).ok()?;
        Some(Box::new(subscription))
    }
}

fn ask_for_next_input() -> Option<(Connection, EventQueue<Wait>)> {
    let connection = Connection::connect_to_env().ok()?;
    let (globals, queue) = registry_queue_init(&connection).ok()?;
    start_timer(&globals, &queue.handle())?;
    Some((connection, queue))
}

fn start_timer(globals: &GlobalList, queue: &QueueHandle<Wait>) -> Option<()> {
    let seat: WlSeat = globals.bind(queue, 1..=1, ()).ok()?;
    match globals.bind::<ExtIdleNotifierV1, _, _>(queue, 1..=2, ()) {
        // Only this one goes on while a video keeps the screen awake.
        Ok(notifier) if notifier.version() >= 2 => {
            notifier.get_input_idle_notification(PAUSE_IN_MILLISECONDS, &seat, queue, ());
        }
        Ok(notifier) => _ = notifier.get_idle_notification(PAUSE_IN_MILLISECONDS, &seat, queue, ()),
        Err(_) => {
            let idle: OrgKdeKwinIdle = globals.bind(queue, 1..=1, ()).ok()?;
            idle.get_idle_timeout(&seat, PAUSE_IN_MILLISECONDS, queue, ());
        }
    }
    Some(())
}

#[derive(PartialEq)]
enum Wait {
    Pending,
    InputResumed,
    Cancelled,
}

struct CancelOnDrop {
    connection: Connection,
    queue: QueueHandle<Wait>,
}

impl Drop for CancelOnDrop {
    /// The answer ends the thread. Shutting the socket down would make the library print an error.
    fn drop(&mut self) {
        self.connection.display().sync(&self.queue, ());
        let _ = self.connection.flush();
    }
}

type Queue = QueueHandle<Wait>;

impl Dispatch<WlCallback, ()> for Wait {
    fn event(wait: &mut Self, _: &WlCallback, _: wl_callback::Event, _: &(), _: &Connection, _: &Queue) {
        *wait = Self::Cancelled;
    }
}

impl Dispatch<ExtIdleNotificationV1, ()> for Wait {
    fn event(
        wait: &mut Self,
        _: &ExtIdleNotificationV1,
        event: ext_idle_notification_v1::Event,
        _: &(),
        _: &Connection,
        _: &Queue,
    ) {
        if matches!(event, ext_idle_notification_v1::Event::Resumed) {
            *wait = Self::InputResumed;
        }
    }
}

impl Dispatch<OrgKdeKwinIdleTimeout, ()> for Wait {
    fn event(
        wait: &mut Self,
        _: &OrgKdeKwinIdleTimeout,
        event: org_kde_kwin_idle_timeout::Event,
        _: &(),
        _: &Connection,
        _: &Queue,
    ) {
        if matches!(event, org_kde_kwin_idle_timeout::Event::Resumed) {
            *wait = Self::InputResumed;
        }
    }
}

impl Dispatch<WlRegistry, GlobalListContents> for Wait {
    fn event(_: &mut Self, _: &WlRegistry, _: wl_registry::Event, _: &GlobalListContents, _: &Connection, _: &Queue) {}
}

delegate_noop!(Wait: ignore WlSeat);
delegate_noop!(Wait: ExtIdleNotifierV1);
delegate_noop!(Wait: OrgKdeKwinIdle);
