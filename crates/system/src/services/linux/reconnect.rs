//! Decides when to try a session bus that has gone: a few times at once, and then only when its socket is made again.

use std::ffi::OsString;
use std::mem::MaybeUninit;
use std::os::fd::OwnedFd;
use std::os::unix::ffi::OsStrExt;
use std::thread;
use std::time::Duration;

use rustix::fs::inotify::{self, CreateFlags, WatchFlags};
use zbus::Address;
use zbus::address::transport::{Transport, UnixSocket};

/// A new bus makes its socket a moment before it listens.
const FIRST_PAUSE: Duration = Duration::from_millis(100);
const LONGEST_PAUSE_WITH_A_WATCH: Duration = Duration::from_secs(1);
/// For a socket that has no file, or whose folder has gone too.
const LONGEST_PAUSE: Duration = Duration::from_secs(30);

/// Calls `serve` again whenever it is worth it, for ever. That returns whether there was a bus for a while.
pub fn keep_serving(mut serve: impl FnMut() -> bool) -> ! {
    let mut pause = FIRST_PAUSE;
    loop {
        // Before the attempt, so that no socket is made between the two.
        let watch = (pause > LONGEST_PAUSE_WITH_A_WATCH).then(SocketWatch::start).flatten();
        if serve() || watch.is_some_and(SocketWatch::wait) {
            pause = FIRST_PAUSE;
        }
        thread::sleep(pause);
        pause = (pause * 2).min(LONGEST_PAUSE);
    }
}

struct SocketWatch {
    events: OwnedFd,
    name: OsString,
}

impl SocketWatch {
    fn start() -> Option<Self> {
        let address = Address::session().ok()?;
        let Transport::Unix(socket) = address.transport() else { return None };
        let UnixSocket::File(path) = socket.path() else { return None };
        let events = inotify::init(CreateFlags::CLOEXEC).ok()?;
        let changes = WatchFlags::CREATE | WatchFlags::MOVED_TO | WatchFlags::MOVE_SELF;
        inotify::add_watch(&events, path.parent()?, changes).ok()?;
        Some(Self { events, name: path.file_name()?.to_owned() })
    }

    /// Blocks until the socket is made or its folder goes. False if the watch itself failed.
    fn wait(self) -> bool {
        let mut buffer = [MaybeUninit::uninit(); 1024];
        let mut events = inotify::Reader::new(&self.events, &mut buffer);
        while let Ok(event) = events.next() {
            if event.file_name().is_none_or(|name| name.to_bytes() == self.name.as_bytes()) {
                return true;
            }
        }
        false
    }
}
