//! Which panels the overlay has, and what each holds. The words and the order come from `core::overview`.

use std::time::Duration;

use codogotchi_core::health::Vitals;
use codogotchi_core::overview::{Ages, Overview, SessionState, ShownSession};
use codogotchi_core::placement::Place;
use codogotchi_core::session::SessionKey;
use codogotchi_core::showcase::{State, TourStop};
use codogotchi_engine::EngineState;
use codogotchi_overlay::{Block, Card, Emphasis, Entry, Label, Mark, Marks, Panel, Tail};
use jiff::Timestamp;

use super::health;

const BUBBLE_WIDTH: f32 = 248.0;
const CARD_WIDTH: f32 = 304.0;
const MOST_IN_A_BUBBLE: usize = 3;
const MOST_ON_THE_CARD: usize = 12;
/// In logical pixels: the marks, a label, and the card's head and foot.
const HEIGHT_BESIDES_ENTRIES: f64 = 150.0;

/// A panel, with the sessions that its hit targets count.
pub struct SessionPanel {
    pub panel: Panel,
    pub emphasis: Emphasis,
    pub sessions: Vec<SessionKey>,
}

/// What the panels depend on, besides the engine's state, the pointer and the clock.
#[derive(PartialEq)]
pub struct Layout {
    pub place: Place,
    pub tour_stop: Option<TourStop>,
    pub is_card_open: bool,
    /// Health has just changed.
    pub shows_hearts: bool,
    pub notice: Vec<Block>,
}

pub struct Panels {
    /// From the pet outwards.
    pub panels: Vec<SessionPanel>,
    /// When an age on them would read differently.
    pub changes_in: Option<Duration>,
}

impl Layout {
    /// `scrolled` is kept within the card's list.
    pub fn panels(&self, state: &EngineState, now: Timestamp, scrolled: &mut f64) -> Panels {
        let (overview, vitals) = (state.overview(), &state.snapshot.health);
        let mut panels = Vec::from_iter(marks(&overview));
        if let Some(label) = self.label(&overview) {
            panels.push(SessionPanel::new(Panel::Label(label), &[]));
        }
        // With nothing to list, hovering shows only the hearts.
        let has_list = !overview.sessions().is_empty() || vitals.is_ghost() || overview.has_lost_link();
        let has_card = self.is_card_open && has_list;
        let has_hearts = if self.is_card_open { !has_list && vitals.enabled } else { self.shows_hearts };
        if has_hearts {
            panels.push(SessionPanel::new(Panel::Hearts(health::hearts(vitals)), &[]));
        }

        let last_page = if has_card { overview.sessions().len().saturating_sub(self.rows()) } else { 0 };
        *scrolled = scrolled.clamp(0.0, last_page as f64);
        let mut ages = if has_card { Ages::for_card(now) } else { Ages::for_bubble(now) };
        if has_card {
            panels.push(self.card(&overview, vitals, *scrolled as usize, &mut ages));
        } else {
            panels.extend(self.bubble(&overview, &mut ages));
        }
        Panels { panels, changes_in: ages.changes_in() }
    }

    fn label(&self, overview: &Overview) -> Option<Label> {
        if let Some(stop) = self.tour_stop {
            let progress = format!("{} of {}", stop.number, State::all().len());
            return Some(Label { title: stop.state.name.into(), detail: Some(progress) });
        }
        overview.gate_label().map(|(title, detail)| Label { title, detail })
    }

    /// How many sessions there is room for.
    fn rows(&self) -> usize {
        let rows = (self.place.headroom() - HEIGHT_BESIDES_ENTRIES) / f64::from(Card::ENTRY_HEIGHT);
        (rows as usize).clamp(1, MOST_ON_THE_CARD)
    }

    /// Lists the sessions from the one numbered `first`.
    fn card(&self, overview: &Overview, vitals: &Vitals, first: usize, ages: &mut Ages) -> SessionPanel {
        let sessions = overview.listed(first + self.rows()).split_off(first.min(overview.sessions().len()));
        let footer = overview.card_footer(first, sessions.len()).into_iter().map(Block::Text).collect();
        let blocks = ruled([health::card_head(vitals), entries(&sessions, ages), footer, self.notice.clone()]);
        let card = Card { width: CARD_WIDTH, blocks, tail: None, accent: None, pointed: None };
        SessionPanel::new(Panel::Card(card), &sessions)
    }

    fn bubble(&self, overview: &Overview, ages: &mut Ages) -> Option<SessionPanel> {
        let mut sessions = overview.in_bubble();
        sessions.truncate(self.rows().min(MOST_IN_A_BUBBLE));
        let mut listed = entries(&sessions, ages);
        listed.extend(overview.bubble_footer(sessions.len()).map(Block::Text));
        let blocks = ruled([listed, self.notice.clone()]);
        if blocks.is_empty() {
            return None;
        }
        let x = self.place.middle_within(BUBBLE_WIDTH.into()) as f32;
        let tail = Some(Tail { x, points_up: !self.place.stacks_upwards() });
        let accent = sessions.first().map(|first| mark(first.state()));
        Some(SessionPanel::new(
            Panel::Card(Card { width: BUBBLE_WIDTH, blocks, tail, accent, pointed: None }),
            &sessions,
        ))
    }
}

impl SessionPanel {
    fn new(panel: Panel, sessions: &[ShownSession]) -> Self {
        let mut emphasis = Emphasis::default();
        emphasis.acknowledged = (0..sessions.len()).filter(|&index| sessions[index].is_still_blocked()).collect();
        Self { panel, emphasis, sessions: sessions.iter().map(|session| session.key().clone()).collect() }
    }
}

fn marks(overview: &Overview) -> Option<SessionPanel> {
    let count = overview.sessions().iter().filter(|session| session.state() != SessionState::Resting).count();
    if count == 0 {
        return None;
    }
    let sessions = overview.listed(count.min(Marks::MOST + 1));
    let marks: Vec<_> = sessions.iter().map(|session| mark(session.state())).collect();
    Some(SessionPanel::new(Panel::Marks(Marks::fitting(&marks, count)), &sessions))
}

fn entries(sessions: &[ShownSession], ages: &mut Ages) -> Vec<Block> {
    let block = |session: &ShownSession| {
        let entry = session.card_entry(ages);
        let mark = mark(entry.state);
        Block::Entry(Entry { mark, title: entry.title, host: entry.host, detail: entry.detail, time: entry.age })
    };
    sessions.iter().map(block).collect()
}

/// The sections that hold anything, with a rule between each two.
fn ruled<const N: usize>(sections: [Vec<Block>; N]) -> Vec<Block> {
    let filled: Vec<_> = sections.into_iter().filter(|section| !section.is_empty()).collect();
    filled.join(&Block::Rule)
}

fn mark(state: SessionState) -> Mark {
    match state {
        SessionState::Waiting => Mark::Waiting,
        SessionState::Failed => Mark::Failed,
        SessionState::Done => Mark::Done,
        SessionState::LinkLost => Mark::LinkLost,
        SessionState::Working => Mark::Working,
        SessionState::Quiet => Mark::Quiet,
        SessionState::Resting => Mark::Resting,
    }
}
