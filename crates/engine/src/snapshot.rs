//! What the engine knows at one moment.

use std::sync::Arc;

use codogotchi_core::creature::LeftWait;
use codogotchi_core::health::Vitals;
use codogotchi_core::history::Step;
use codogotchi_core::level::Level;
use codogotchi_core::link_status::LinkStatus;
use codogotchi_core::overview::{Facts, Overview};
use codogotchi_core::situation::Situation;
use codogotchi_core::usage::Gauges;
use codogotchi_store::gates::{GateNotice, GateSource};
use codogotchi_store::{Config, Window};
use jiff::Timestamp;

use crate::sessions::Sessions;

/// Sessions, the gate, health and links, with every name in them.
#[derive(Debug, Clone, PartialEq)]
pub struct Snapshot {
    pub situation: Situation,
    pub gate: Option<GateNotice>,
    pub health: Vitals,
    pub sessions: Sessions,
    /// Every saved link.
    pub links: Vec<LinkStatus>,
    /// When [`crate::Engine::update`] must next be called, if `wake` is not called first.
    pub next_change: Option<Timestamp>,
}

impl Snapshot {
    /// The names of the links that are lost, with or without sessions.
    pub fn lost_links(&self) -> impl Iterator<Item = &str> {
        self.links.iter().filter(|link| link.is_lost()).map(|link| link.name.as_str())
    }

    /// For a command whose very purpose is to list names. Views use [`EngineState::overview`].
    pub fn overview_with_names(&self) -> Overview<'_> {
        Overview::new(self.facts(), false)
    }

    fn facts(&self) -> Facts<'_> {
        Facts {
            situation: self.situation,
            ticket: self.gate.as_ref().and_then(|gate| gate.ticket.as_deref()),
            links: &self.links,
            ..self.sessions.facts()
        }
    }
}

/// A snapshot with the settings that were in force: all that a view needs.
#[derive(Debug, Clone, PartialEq)]
pub struct EngineState {
    pub snapshot: Snapshot,
    pub config: Arc<Config>,
    /// The window that another process runs, if one does.
    pub window: Option<Window>,
    pub gauges: Gauges,
    /// The outcomes in the history that the user has not seen, newest first. None unless the engine keeps the history.
    pub unseen: Arc<[Step]>,
    /// `None` while health is turned off.
    pub level: Option<Level>,
    /// All that are in force, the newest last.
    pub gates: Vec<(GateNotice, GateSource)>,
    /// Of the last request to hide that the window was sent.
    pub hide_ends_at: Option<Timestamp>,
}

impl EngineState {
    /// The sessions, the gate and the links as they may be shown.
    pub fn overview(&self) -> Overview<'_> {
        Overview::new(self.snapshot.facts(), self.config.presenting).with_gauges(&self.gauges).with_unseen(&self.unseen)
    }

    /// For a pet whose longest unacknowledged wait began at `since`.
    pub fn left_wait(&self, since: Timestamp, now: Timestamp) -> LeftWait {
        LeftWait {
            left_for: now.duration_since(since).try_into().unwrap_or_default(),
            may_jump: !self.config.alerts.do_not_disturb.is_on(now),
        }
    }
}
