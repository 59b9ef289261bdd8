//! Chooses the session to jump to, and raises its terminal. Repeated jumps go round the sessions.

use codogotchi_core::names::SessionNames;
use codogotchi_core::overview::{Reached, order};
use codogotchi_core::session::{SessionKey, Source};
use codogotchi_files::plain_text;
use codogotchi_store::{Config, Home, links};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{ActionResult, DesktopActions, Outcome, Selection, acknowledge};
use crate::sessions::SessionStatus;
use crate::snapshot::EngineState;

/// Each press of a hot key is a process of its own, so the round is kept in a file.
const FILE: &str = "jumped.json";

/// A session, with all that may help to find its terminal.
#[derive(Debug, Clone)]
pub struct JumpTarget {
    pub session: SessionStatus,
    pub names: SessionNames,
    /// The saved command of the link that it comes through.
    pub link_command: Option<Vec<String>>,
    /// Its agent's own files are read, so its process is known if it can be.
    pub is_followed: bool,
}

impl JumpTarget {
    pub fn new(session: &SessionStatus, state: &EngineState, home: &Home) -> Self {
        Self {
            session: session.clone(),
            names: state.snapshot.sessions.names(&session.key).clone(),
            link_command: session.host().and_then(|host| links::saved(home).ok()??.remove(host)),
            is_followed: matches!(session.key.source(), Source::Agent(agent) if state.config.follows(agent)),
        }
    }
}

#[derive(Default, Serialize, Deserialize)]
struct Visits {
    /// The oldest first, whether or not the terminal was raised.
    visits: Vec<Visit>,
}

#[derive(PartialEq, Serialize, Deserialize)]
struct Visit {
    session: SessionKey,
    alert: Option<Timestamp>,
}

impl Visit {
    fn to(session: &SessionStatus) -> Self {
        Self { session: session.key.clone(), alert: session.view.alert }
    }
}

impl Visits {
    /// Those that have had no visit since their alert come first, and then the one that was visited longest ago.
    fn next_of<'a>(&self, sessions: &[&'a SessionStatus]) -> Option<&'a SessionStatus> {
        let turn = |session: &&SessionStatus| {
            let visit = Visit::to(session);
            (self.visits.iter().position(|earlier| *earlier == visit), order::by_turn(&session.view))
        };
        sessions.iter().copied().filter(|session| session.view.is_blocked_or_needs_you()).min_by_key(turn)
    }

    /// Forgets the sessions that no longer have a turn.
    fn add(&mut self, visited: &SessionStatus, state: &EngineState) {
        let others = state.snapshot.sessions.iter().filter(|session| session.key != visited.key);
        let with_a_turn: Vec<_> = others.filter(|it| it.view.is_blocked_or_needs_you()).map(Visit::to).collect();
        self.visits.retain(|visit| with_a_turn.contains(visit));
        self.visits.push(Visit::to(visited));
    }
}

pub(super) fn jump(
    home: &Home,
    desktop: &dyn DesktopActions,
    state: &EngineState,
    selection: &Selection,
) -> ActionResult {
    let selected = selection.of(&state.snapshot.sessions)?;
    let mut visits: Visits = home.load(FILE).unwrap_or_default();
    // One that was picked out will do, whatever its state.
    let picked_out = selected.first().copied().filter(|_| *selection != Selection::All);
    let Some(session) = visits.next_of(&selected).or(picked_out) else {
        // A session that was clicked may have ended since, which says nothing of the others.
        return Ok(if *selection == Selection::All { Outcome::NothingNeedsYou } else { Outcome::Done });
    };
    // Before the search, which can take seconds, so that a second press goes on to the next.
    visits.add(session, state);
    if let Err(error) = home.save(FILE, &visits) {
        log::warn!("{error}");
    }
    let result = desktop.raise_terminal(&JumpTarget::new(session, state, home));
    if matches!(result, Ok(Reached::Session | Reached::Window)) {
        acknowledge(home, [session])?;
    }
    // It may have been turned on during the search.
    let presenting = state.config.presenting || Config::load(home).0.presenting;
    Ok(match result.map(|reached| reached.sentence(session.host(), presenting)) {
        Ok(None) => Outcome::Done,
        Ok(Some(sentence)) => Outcome::TerminalPartlyRaised(plain_text(&sentence)),
        Err(whereabouts) => Outcome::TerminalNotRaised(plain_text(&whereabouts.sentence(presenting))),
    })
}
