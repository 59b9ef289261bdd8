//! Joins each blocked session of Codex's daemon as a second client, for only as long as it is blocked.

mod client;
mod messages;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{self, JoinHandle};

use codogotchi_agents::AgentFolders;
use codogotchi_core::agent::AnswerRoute;
use codogotchi_core::session::{OpenRequest, SessionKey, Source};
use jiff::Timestamp;

use crate::Requests;

const SOCKET: &str = "app-server-control/app-server-control.sock";

pub struct Clients {
    requests: Requests,
    clients: BTreeMap<SessionKey, Client>,
}

/// Dropping it makes its thread leave the daemon.
struct Client {
    /// The session's newest request when it was started. One that has given up tries again only for a newer one.
    asked_at: Option<Timestamp>,
    is_stopped: Arc<AtomicBool>,
    thread: Option<JoinHandle<()>>,
}

impl Drop for Client {
    fn drop(&mut self) {
        self.is_stopped.store(true, Ordering::Relaxed);
    }
}

impl Clients {
    pub fn new(requests: Requests) -> Self {
        Self { requests, clients: BTreeMap::new() }
    }

    pub fn follow(&mut self, open: &BTreeMap<SessionKey, Vec<OpenRequest>>, is_on: bool) {
        let newest = |session: &SessionKey| Some(open.get(session).filter(|_| is_on)?.last()?.since);
        self.clients.retain(|session, client| {
            let is_running = client.thread.as_ref().is_some_and(|thread| !thread.is_finished());
            newest(session).is_some() && (is_running || newest(session) == client.asked_at)
        });
        for session in open.keys().filter(|session| newest(session).is_some()) {
            if !self.clients.contains_key(session)
                && let Some(socket) = daemon_socket(session)
            {
                self.clients.insert(session.clone(), self.start(socket, session.clone(), newest(session)));
            }
        }
    }

    fn start(&self, socket: PathBuf, session: SessionKey, asked_at: Option<Timestamp>) -> Client {
        let is_stopped = Arc::<AtomicBool>::default();
        let (requests, stop) = (self.requests.clone(), Arc::clone(&is_stopped));
        let run = move || {
            if let Err(error) = client::run(&socket, &session, &requests, &stop) {
                log::warn!("{}: {error}; this request gets no buttons", socket.display());
            }
        };
        Client { asked_at, is_stopped, thread: thread::Builder::new().name("codex".into()).spawn(run).ok() }
    }
}

fn daemon_socket(session: &SessionKey) -> Option<PathBuf> {
    let Source::Agent(agent) = session.source() else { return None };
    let has_daemon = agent.spec().answered_through == Some(AnswerRoute::CodexDaemon);
    has_daemon.then(AgentFolders::of_user).flatten().map(|folders| folders.of(agent).join(SOCKET))
}
