//! Gathers what tells this machine's sessions apart: their titles, checkouts and tmux windows.
//!
//! Nothing is watched for it. Git's files are read at a session's events, and tmux is asked only about sessions that
//! read alike, when one of them opens or calls the user.

mod git;
mod lookups;
mod tmux;

use std::collections::{BTreeMap, BTreeSet};
use std::env;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use codogotchi_core::names::{Checkout, SessionNames, Title};
use codogotchi_core::session::{Liveness, SessionKey};
use codogotchi_process::{ProcessId, lineage};
use jiff::Timestamp;

use self::lookups::Lookups;
use crate::observer::Wake;
use crate::session_table::SessionTable;
use crate::sessions::SessionStatus;

/// How long a new session waits for its name, so that it does not show under another first.
const PATIENCE_WHEN_WATCHING: Duration = Duration::from_millis(25);
const PATIENCE_WHEN_LOOKING_ONCE: Duration = Duration::from_secs(2);

/// What a session's names are worked out from.
struct Named {
    status: SessionStatus,
    title: Option<Title>,
    asked_tool: Option<String>,
}

impl Named {
    /// The socket and the pane's id.
    fn tmux_pane(&self) -> Option<(&str, &str)> {
        self.status.terminal.tmux_socket.as_deref().zip(self.status.terminal.tmux_pane.as_deref())
    }

    /// When this changes, its checkout is read again.
    fn last_event(&self) -> (Option<&str>, Timestamp) {
        (self.status.project_folder.as_deref(), self.status.view.updated_at)
    }

    /// When this changes, its tmux window is asked for again.
    fn last_call(&self) -> (Option<(&str, &str)>, Option<Timestamp>) {
        (self.tmux_pane(), self.status.view.alert)
    }
}

pub struct Naming {
    sessions: BTreeMap<SessionKey, Named>,
    /// By project folder.
    checkouts: Lookups<Option<Checkout>>,
    /// By socket.
    tmux_panes: Lookups<tmux::Panes>,
    is_watching: bool,
}

impl Default for Naming {
    fn default() -> Self {
        Self {
            sessions: BTreeMap::new(),
            checkouts: Lookups::new(|folder| git::checkout_of(Path::new(folder), env::home_dir().as_deref())),
            tmux_panes: Lookups::new(tmux::panes),
            is_watching: false,
        }
    }
}

impl Naming {
    pub fn watch(&mut self, wake: &Wake) {
        self.checkouts.wake = Some(Arc::clone(wake));
        self.tmux_panes.wake = Some(Arc::clone(wake));
        self.is_watching = true;
    }

    /// Gives the table the names of the sessions that have changed, and any that were found since the last call.
    pub fn update(&mut self, table: &mut SessionTable, changed: &BTreeSet<SessionKey>, now: Timestamp) {
        let mut folders = BTreeSet::new();
        let (mut has_new_session, mut has_lost_session, mut must_ask_tmux) = (false, false, false);
        for key in changed {
            let earlier = self.sessions.remove(key);
            let Some((status, title)) = table.status_and_title(key) else {
                has_lost_session |= earlier.is_some();
                continue;
            };
            let newest_request = status.view.is_blocked().then(|| table.open_requests(key).pop()).flatten();
            let named = Named { status, title, asked_tool: newest_request.and_then(|request| request.tool) };
            if earlier.as_ref().is_none_or(|earlier| earlier.last_event() != named.last_event()) {
                folders.extend(named.status.project_folder.clone());
            }
            has_new_session |= earlier.is_none();
            must_ask_tmux |= earlier.is_none_or(|it| it.last_call() != named.last_call() || it.title != named.title);
            self.sessions.insert(key.clone(), named);
        }
        let patience = match (self.is_watching, has_new_session) {
            (false, _) => PATIENCE_WHEN_LOOKING_ONCE,
            (true, true) => PATIENCE_WHEN_WATCHING,
            (true, false) => Duration::ZERO,
        };
        self.checkouts.ask(folders, patience);
        if self.checkouts.take_change() {
            self.name(table, self.sessions.keys());
            must_ask_tmux = true;
        }
        self.name(table, changed.iter());
        if must_ask_tmux {
            self.tmux_panes.ask(self.sockets_of_alike(table, now), patience);
        }
        if self.tmux_panes.take_change() {
            self.name(table, self.sessions.keys());
        }
        if has_lost_session {
            self.forget_unused();
        }
    }

    fn name<'a>(&self, table: &mut SessionTable, keys: impl Iterator<Item = &'a SessionKey>) {
        for key in keys {
            table.set_names(key, self.sessions.get(key).map(|named| self.names_of(named)));
        }
    }

    fn names_of(&self, named: &Named) -> SessionNames {
        let SessionStatus { project_folder, process, .. } = &named.status;
        let pane = named.tmux_pane().and_then(|(socket, id)| self.tmux_panes.read(socket, |it| it.get(id).cloned()));
        // An editor that was started from a pane hands that pane's variables on to its own terminals.
        let runs_in = |pane: &tmux::Pane| {
            process.as_ref().is_none_or(|it| it.liveness() == Liveness::Alive && lineage(it.pid()).contains(&pane.pid))
        };
        SessionNames {
            title: named.title.clone(),
            checkout: project_folder.as_deref().and_then(|folder| self.checkouts.read(folder, Option::clone)),
            tmux_window: pane.filter(runs_in).map(|pane| pane.window),
            started: process.as_ref().map(ProcessId::start_order),
            asked_tool: named.asked_tool.clone(),
        }
    }

    fn sockets_of_alike(&self, table: &SessionTable, now: Timestamp) -> BTreeSet<String> {
        if self.sessions.values().all(|named| named.tmux_pane().is_none()) {
            return BTreeSet::new();
        }
        let shown = table.shown(now);
        let overview = shown.overview(false);
        let alike = overview.sessions().iter().filter(|session| session.reads_like_another());
        alike.filter_map(|session| Some(self.sessions.get(session.key())?.tmux_pane()?.0.to_owned())).collect()
    }

    fn forget_unused(&self) {
        let sessions = || self.sessions.values();
        self.checkouts.forget_all_but(&sessions().filter_map(|it| it.status.project_folder.as_deref()).collect());
        self.tmux_panes.forget_all_but(&sessions().filter_map(|it| Some(it.tmux_pane()?.0)).collect());
    }
}
