//! The sessions and gates of other machines, from the mirrors that the links' runners write.

use std::collections::BTreeMap;

use codogotchi_core::activity::Activity;
use codogotchi_core::link_status::{LinkState, LinkStatus};
use codogotchi_core::names::SessionNames;
use codogotchi_core::remote::{NamesBySession, RemoteGate, lost_view};
use codogotchi_core::session::Terminal;
use codogotchi_core::time::later;
use codogotchi_store::Home;
use codogotchi_store::acknowledgements::Acknowledgements;
use codogotchi_store::gates::GateNotice;
use codogotchi_store::links::{self, Connection, Mirror, Saved};
use codogotchi_store::sessions::SessionKey;
use jiff::{SignedDuration, Timestamp};

use crate::sessions::SessionStatus;

/// After this only the link itself shows as lost.
const LOST_SESSIONS_SHOW: SignedDuration = SignedDuration::from_hours(1);

#[derive(Default)]
pub struct Links {
    pub are_ignored: bool,
    pub saved: Saved,
    /// Of the links that somebody runs.
    mirrors: BTreeMap<String, Mirror>,
    names: BTreeMap<String, NamesBySession>,
}

impl Links {
    pub fn read_mirrors(&mut self, home: &Home) {
        let running = self.saved.keys().filter(|name| links::is_running(home, name));
        let read = |name: &String| {
            let (mirror, names) = links::mirror_with_names(home, name)?;
            Some(((name.clone(), mirror), (name.clone(), names)))
        };
        (self.mirrors, self.names) = running.filter_map(read).unzip();
    }

    pub fn statuses(&self, now: Timestamp) -> Vec<LinkStatus> {
        let state = |name| self.mirrors.get(name).map_or(LinkState::Off, |mirror| state(mirror, now));
        self.saved.keys().map(|name| LinkStatus { name: name.clone(), state: state(name) }).collect()
    }

    pub fn sessions(&self, acknowledgements: &Acknowledgements, now: Timestamp) -> Vec<(SessionStatus, SessionNames)> {
        let mut sessions = Vec::new();
        for (name, mirror) in &self.mirrors {
            let lost_at = match state(mirror, now) {
                LinkState::Up => None,
                LinkState::Lost { since, .. } if now < later(since, LOST_SESSIONS_SHOW) => Some(since),
                _ => continue,
            };
            sessions.extend(mirror.sessions.iter().map(|mirrored| {
                let session = &mirrored.session;
                let key = SessionKey::new(&session.agent, &session.id).on(name);
                let names = self.names.get(name).and_then(|names| names.get(&session.agent_and_id()));
                let status = SessionStatus {
                    view: lost_at.map_or_else(|| session.view(acknowledgements.get(&key).copied()), lost_view),
                    key,
                    project_folder: session.project_folder.clone(),
                    process: None,
                    terminal: Terminal::default(),
                    link_lost: lost_at.is_some(),
                };
                (status, names.cloned().unwrap_or_default().into())
            }));
        }
        sessions
    }

    /// When a session on the far side of a link that is up last showed work.
    pub fn worked_at(&self, now: Timestamp) -> Option<Timestamp> {
        let up = self.mirrors.values().filter(|mirror| state(mirror, now) == LinkState::Up);
        let sessions = up.flat_map(|mirror| &mirror.sessions).map(|mirrored| &mirrored.session);
        sessions.filter(|session| session.activity != Activity::Idle).map(|session| session.updated_at).max()
    }

    pub fn gates(&self, now: Timestamp) -> impl Iterator<Item = GateNotice> {
        let up = self.mirrors.values().filter(move |mirror| state(mirror, now) == LinkState::Up);
        up.filter_map(|mirror| mirror.gate.clone()).map(|RemoteGate { gate, since, expires_at, ticket }| GateNotice {
            gate,
            since,
            expires_at,
            ticket,
        })
    }

    pub fn next_change(&self, now: Timestamp) -> Option<Timestamp> {
        let moments = self.mirrors.values().filter_map(|mirror| match mirror.connection {
            Connection::Connecting => None,
            Connection::Up { until } if now < until => Some(until),
            Connection::Up { until: since } | Connection::Lost { since, .. } => Some(later(since, LOST_SESSIONS_SHOW)),
        });
        moments.filter(|&moment| now < moment).min()
    }
}

fn state(mirror: &Mirror, now: Timestamp) -> LinkState {
    match &mirror.connection {
        Connection::Connecting => LinkState::Connecting,
        Connection::Up { until } if now < *until => LinkState::Up,
        Connection::Up { until } => LinkState::Lost { since: *until, reason: "the far side fell silent".to_owned() },
        Connection::Lost { since, reason } => LinkState::Lost { since: *since, reason: reason.clone() },
    }
}
