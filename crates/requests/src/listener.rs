//! Follows the settings and the blocked sessions, and starts and stops each source of requests' text.

use std::collections::{BTreeMap, BTreeSet};
use std::thread;

use codogotchi_core::session::{OpenRequest, SessionKey};
use codogotchi_engine::{Engine, EngineState, Listener, sync_request_hooks};
use codogotchi_request_socket::{CallHint, HookConnection, Server, Submission};
use codogotchi_store::{Config, Home};
use jiff::Timestamp;

use crate::Requests;
use crate::table::{Permissions, Reply};

/// With both settings off it keeps no thread and no socket.
pub struct RequestListener {
    requests: Requests,
    /// `show_requests` and `answering`, when the agents' settings were last made to match them.
    synced: Option<(bool, bool)>,
    server: Option<Server>,
    has_failed_to_listen: bool,
    /// Each request whose call was looked for in the agent's file, so that the file is read once.
    looked_for: BTreeSet<(SessionKey, Timestamp, String)>,
    #[cfg(unix)]
    codex: crate::codex::Clients,
}

impl RequestListener {
    pub fn new(requests: Requests) -> Self {
        Self {
            #[cfg(unix)]
            codex: crate::codex::Clients::new(requests.clone()),
            requests,
            synced: None,
            server: None,
            has_failed_to_listen: false,
            looked_for: BTreeSet::new(),
        }
    }

    /// For a settings file that was edited by hand, now or while no pet ran.
    fn sync_hooks(&mut self, home: &Home, config: &Config) {
        let settings = (config.show_requests, config.answering);
        if self.synced.replace(settings) == Some(settings) {
            return;
        }
        self.has_failed_to_listen = false;
        let home = home.clone();
        // It can wait for a lock, which the engine must not.
        let _ = thread::Builder::new().name("request hooks".into()).spawn(move || {
            for problem in sync_request_hooks(&home) {
                log::warn!("{problem}");
            }
        });
    }

    fn listen(&mut self, home: &Home, is_wanted: bool) {
        self.server.take_if(|server| !is_wanted || !server.is_reachable());
        // A folder that the user removed stays removed.
        if is_wanted && self.server.is_none() && !self.has_failed_to_listen && home.path().is_dir() {
            let requests = self.requests.clone();
            match Server::start(home, move |hook| serve(&requests, &hook)) {
                Ok(server) => self.server = Some(server),
                Err(error) => {
                    log::warn!("{error}; requests get no buttons");
                    self.has_failed_to_listen = true;
                }
            }
        }
    }

    /// For a session with no hooks, or one that asked before the pet started.
    fn read_lacking_texts(&mut self, engine: &Engine) {
        let mut looked_for = BTreeSet::new();
        for (session, request) in self.requests.change(|table| table.lacking_text()) {
            let (Some(follower), Some(id)) = (engine.follower(), request.call_id) else { continue };
            let look = (session.clone(), request.since, id.clone());
            if !self.looked_for.contains(&look)
                && let Some(text) = follower.request_text(&session, &id).filter(|text| !text.is_empty())
            {
                let call = CallHint { id: Some(id), fingerprint: None, asked_at: request.since };
                self.requests.change(|table| table.add(Submission::new(session, call, text), None));
            }
            looked_for.insert(look);
        }
        self.looked_for = looked_for;
    }
}

impl Listener for RequestListener {
    fn engine_updated(&mut self, engine: &Engine, state: &EngineState, now: Timestamp) -> Option<Timestamp> {
        let config = &state.config;
        let shows_text = config.shows_request_text();
        let permissions = Permissions { shows_text, answers: config.answering, is_presenting: config.presenting };
        let open = if shows_text { open_requests(engine, state) } else { BTreeMap::new() };
        #[cfg(unix)]
        self.codex.follow(&open, config.answering && config.answering_codex);
        let next_look = self.requests.change(|table| table.update(permissions, open, now));
        self.sync_hooks(engine.home(), config);
        self.listen(engine.home(), shows_text);
        self.read_lacking_texts(engine);
        next_look
    }
}

/// Of this machine's sessions: a link carries no text and no answer.
fn open_requests(engine: &Engine, state: &EngineState) -> BTreeMap<SessionKey, Vec<OpenRequest>> {
    let sessions = &state.snapshot.sessions;
    let blocked = sessions.iter().filter(|session| session.view.is_blocked() && session.host().is_none());
    blocked.map(|session| (session.key.clone(), engine.open_requests(&session.key))).collect()
}

fn serve(requests: &Requests, hook: &HookConnection) {
    let Ok(submission) = hook.read_submission() else { return };
    if !submission.awaits_answer {
        requests.change(|table| table.add(submission, None));
        return;
    }
    let waiting = hook.clone();
    let reply: Reply = Box::new(move |answer| waiting.reply(answer.as_ref()));
    if let Some(id) = requests.change(|table| table.add(submission, Some(reply))) {
        hook.await_end();
        requests.change(|table| table.remove(id));
    }
}
