//! The user's idle time on X11, from the server's `IDLETIME` counter, and an alarm for when that starts again.

use std::os::fd::AsFd;
use std::time::Duration;

use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::sync::{ConnectionExt, Counter, CreateAlarmAux, Int64, TESTTYPE, VALUETYPE};
use x11rb::rust_connection::RustConnection;

use super::UserInput;
use crate::desktop::{Subscription, listen_on};

pub struct X11 {
    connection: RustConnection,
    /// In milliseconds.
    idle_counter: Counter,
}

impl X11 {
    pub fn connect() -> Option<Self> {
        let (connection, _) = RustConnection::connect(None).ok()?;
        connection.sync_initialize(3, 1).ok()?.reply().ok()?;
        let counters = connection.sync_list_system_counters().ok()?.reply().ok()?.counters;
        let idle_counter = counters.iter().find(|counter| counter.name == b"IDLETIME")?.counter;
        Some(Self { connection, idle_counter })
    }
}

impl UserInput for X11 {
    fn idle_time(&self) -> Option<Duration> {
        let Int64 { hi, lo } = self.connection.sync_query_counter(self.idle_counter).ok()?.reply().ok()?.counter_value;
        Some(Duration::from_millis(u64::try_from(hi).ok()? << 32 | u64::from(lo)))
    }

    fn subscribe(&self, on_input: Box<dyn FnOnce() + Send>) -> Option<Subscription> {
        let Self { connection, idle_counter } = Self::connect()?;
        let falls_to_one_millisecond = CreateAlarmAux::new()
            .counter(idle_counter)
            .value_type(VALUETYPE::ABSOLUTE)
            .value(Int64 { hi: 0, lo: 1 })
            .test_type(TESTTYPE::NEGATIVE_TRANSITION)
            .delta(Int64 { hi: 0, lo: 0 })
            .events(1);
        connection.sync_create_alarm(connection.generate_id().ok()?, &falls_to_one_millisecond).ok()?.check().ok()?;
        listen_on("user-input", connection.stream().as_fd().try_clone_to_owned().ok()?.into(), move || {
            while let Ok(event) = connection.wait_for_event() {
                if matches!(event, Event::SyncAlarmNotify(_)) {
                    return on_input();
                }
            }
        })
    }
}
