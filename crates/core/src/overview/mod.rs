//! The one place where sessions are worded, ordered and redacted, for every view.
//!
//! [`Overview::new`] leaves out the names that `presenting` hides, so no wording that is built on it can show one.
//! Each view's words are in a file of their own. Names are outside text: pass the result through `plain_text`.

mod bar;
mod blocked;
mod card;
mod command_line;
mod gauges;
mod history;
mod label;
mod notification;
mod one_pet;
pub mod order;
mod remark;
pub mod request;
mod screen_reader;
mod session;
mod tray;
mod whereabouts;
mod words;

use std::collections::BTreeMap;

pub use self::bar::{BarPart, Tone};
pub use self::card::{Ages, CardEntry};
pub use self::gauges::{GaugeText, GaugeWarning, LimitRow, token_amount};
pub use self::history::{AWAY_HEADING, HistoryWords, MissedRow};
use self::label::tag_alike;
pub use self::label::{TagCache, split_tag};
pub use self::notification::NotificationText;
pub use self::one_pet::NameTag;
pub use self::remark::Remark;
pub use self::screen_reader::needs_you_sentence;
pub use self::session::{SessionFacts, SessionState, ShownSession, project_name};
pub use self::tray::TrayLine;
pub use self::whereabouts::{Reached, Whereabouts};
pub use self::words::{counted, short_id};
use crate::history::Step;
use crate::link_status::{LinkState, LinkStatus};
use crate::names::SessionNames;
use crate::session::{SessionKey, Urgency};
use crate::situation::Situation;
use crate::usage::Gauges;

/// All that is known at one moment, with every name in it.
pub struct Facts<'a> {
    pub situation: Situation,
    /// In the order of [`order::by_urgency`].
    pub sessions: Vec<SessionFacts<'a>>,
    /// For these very sessions.
    pub tag_cache: &'a TagCache,
    /// Of the gate.
    pub ticket: Option<&'a str>,
    pub links: &'a [LinkStatus],
}

/// All that a view may show.
pub struct Overview<'a> {
    situation: Situation,
    sessions: Vec<ShownSession<'a>>,
    ticket: Option<&'a str>,
    links: Vec<ShownLink<'a>>,
    gauges: Option<&'a Gauges>,
    missed: Vec<&'a Step>,
    presenting: bool,
}

struct ShownLink<'a> {
    name: Option<&'a str>,
    state: ShownLinkState<'a>,
}

enum ShownLinkState<'a> {
    Off,
    Connecting,
    Up { sessions: usize },
    Lost { since: jiff::Timestamp, reason: Option<&'a str> },
}

impl<'a> Overview<'a> {
    /// With `presenting`, it holds no title, and the name of no project, branch, host or ticket.
    pub fn new(facts: Facts<'a>, presenting: bool) -> Self {
        let redact = |name: Option<&'a str>| name.filter(|_| !presenting);
        let link = |link: &'a LinkStatus| {
            let is_there = |session: &&SessionFacts| session.key.host() == Some(&link.name);
            let state = match &link.state {
                LinkState::Off => ShownLinkState::Off,
                LinkState::Connecting => ShownLinkState::Connecting,
                LinkState::Up => ShownLinkState::Up { sessions: facts.sessions.iter().filter(is_there).count() },
                // The reason often names the host.
                LinkState::Lost { since, reason } => {
                    ShownLinkState::Lost { since: *since, reason: redact(Some(reason)) }
                }
            };
            ShownLink { name: redact(Some(&link.name)), state }
        };
        let tags = facts.tag_cache.tags(presenting);
        let session = |facts: &SessionFacts<'a>| ShownSession {
            key: facts.key,
            project_folder: redact(facts.project_folder),
            host: redact(facts.key.host()),
            names: if presenting { SessionNames::NONE } else { facts.names },
            title: facts.names.title.as_ref().filter(|_| !presenting),
            started: facts.names.started,
            tags,
            hides_generated_title: false,
            view: facts.view,
            link_lost: facts.link_lost,
            remark: facts.remark,
            gauges: None,
        };
        let sessions: Vec<_> = facts.sessions.iter().map(session).collect();
        tags.get_or_init(|| tag_alike(&sessions));
        Self {
            situation: facts.situation,
            sessions,
            ticket: redact(facts.ticket),
            links: facts.links.iter().map(link).collect(),
            gauges: None,
            missed: Vec::new(),
            presenting,
        }
    }

    /// The most urgent first.
    pub fn sessions(&self) -> &[ShownSession<'a>] {
        &self.sessions
    }

    /// In the order of [`order::by_need`].
    pub fn needing_you(&self) -> Vec<ShownSession<'a>> {
        let mut sessions: Vec<_> = self.sessions.iter().filter(|session| session.view.needs_you).copied().collect();
        sessions.sort_by_key(|session| order::by_need(session.view));
        sessions
    }

    /// A session has a bubble for as long as its wait or failure drives the animation; then only its mark remains.
    pub fn in_bubble(&self) -> Vec<ShownSession<'a>> {
        let mut sessions = self.needing_you();
        sessions.retain(|session| session.view.urgency >= Urgency::Errored);
        sessions
    }

    /// The first `count` sessions of the marks and the card, in the order of [`order::by_state`].
    pub fn listed(&self, count: usize) -> Vec<ShownSession<'a>> {
        self.listed_after(&[], count)
    }

    /// As [`Self::listed`], but beginning with whichever of `leading` are still there, in that order.
    pub fn listed_after(&self, leading: &[SessionKey], count: usize) -> Vec<ShownSession<'a>> {
        let positions: BTreeMap<_, _> = leading.iter().zip(0..).collect();
        let rank = |(index, session): (usize, &ShownSession<'a>)| {
            (positions.get(session.key).copied().unwrap_or(usize::MAX), order::by_state(session), index)
        };
        let mut ranks: Vec<_> = self.sessions.iter().enumerate().map(rank).collect();
        if count < ranks.len() {
            ranks.select_nth_unstable(count);
            ranks.truncate(count);
        }
        ranks.sort_unstable();
        ranks.into_iter().map(|(.., index)| self.sessions[index]).collect()
    }

    pub fn has_lost_link(&self) -> bool {
        !self.lost_links().is_empty()
    }

    /// Each one's name, where that may be shown.
    fn lost_links(&self) -> Vec<Option<&'a str>> {
        let lost = self.links.iter().filter(|link| matches!(link.state, ShownLinkState::Lost { .. }));
        lost.map(|link| link.name).collect()
    }
}
