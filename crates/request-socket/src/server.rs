//! The window's end. It sleeps until a hook connects, and gives each hook a thread for as long as that stays.

use std::hash::{BuildHasher, RandomState};
use std::io::Read;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;
use std::{fs, thread};

use codogotchi_core::request::Answer;
use codogotchi_store::Home;

use crate::message::{self, Submission};
use crate::{ADDRESS_FILE, AddressFile, SocketError, os};

const MOST_CONNECTIONS: usize = 128;
/// As when the process has no descriptors left.
const PAUSE_AFTER_FAILURE: Duration = Duration::from_millis(250);

/// It listens until it is dropped.
pub struct Server {
    home: Home,
    address: String,
    is_stopped: Arc<AtomicBool>,
}

#[derive(Clone)]
pub struct HookConnection(Arc<os::Stream>);

impl Server {
    /// Only the window, which holds the home folder's lock, may call this.
    pub fn start(home: &Home, serve: impl Fn(HookConnection) + Send + Sync + 'static) -> Result<Self, SocketError> {
        if let Some(AddressFile { address }) = home.load(ADDRESS_FILE) {
            os::remove(&address);
        }
        let address = os::address(&format!("{}{:016x}", os::NAME_START, RandomState::new().hash_one(())));
        let cannot_listen = |cause| SocketError::CannotListen { address: address.clone(), cause };
        let listener = os::listen(&address).map_err(cannot_listen)?;
        let server = Self { home: home.clone(), address: address.clone(), is_stopped: Arc::default() };
        let is_stopped = Arc::clone(&server.is_stopped);
        let accept = move || accept_until_stopped(&listener, &is_stopped, &Arc::new(serve));
        thread::Builder::new().name("requests".into()).spawn(accept).map_err(cannot_listen)?;
        home.save(ADDRESS_FILE, &AddressFile { address })?;
        Ok(server)
    }

    /// False once something has removed its socket, or the file that names it.
    pub fn is_reachable(&self) -> bool {
        self.is_named_in_home() && os::exists(&self.address)
    }

    fn is_named_in_home(&self) -> bool {
        self.home.load(ADDRESS_FILE).is_some_and(|file: AddressFile| file.address == self.address)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        if self.is_named_in_home() {
            let _ = fs::remove_file(self.home.path().join(ADDRESS_FILE));
        }
        self.is_stopped.store(true, Ordering::Relaxed);
        // It wakes the thread that accepts.
        let _ = os::connect(&self.address);
        os::remove(&self.address);
    }
}

fn accept_until_stopped(
    listener: &os::Listener,
    is_stopped: &AtomicBool,
    serve: &Arc<impl Fn(HookConnection) + Send + Sync + 'static>,
) {
    loop {
        let accepted = os::accept(listener);
        match accepted {
            _ if is_stopped.load(Ordering::Relaxed) => return,
            // Each connection's thread holds a copy.
            Ok(stream) if Arc::strong_count(serve) <= MOST_CONNECTIONS => {
                let serve = Arc::clone(serve);
                let _ =
                    thread::Builder::new().name("request".into()).spawn(move || serve(HookConnection(stream.into())));
            }
            Ok(_) => {}
            Err(_) => thread::sleep(PAUSE_AFTER_FAILURE),
        }
    }
}

impl HookConnection {
    pub fn read_submission(&self) -> Result<Submission, SocketError> {
        let submission: Submission = message::read(&*self.0)?;
        Ok(Submission { text: submission.text.bounded(), ..submission })
    }

    /// Blocks until the hook has left.
    pub fn await_end(&self) {
        let _ = (&*self.0).read_exact(&mut [0]);
    }

    /// With `None` the hook leaves without a word. The line is short, so this does not wait for the hook.
    pub fn reply(&self, answer: Option<&Answer>) {
        let _ = message::write(&*self.0, &answer);
    }
}
