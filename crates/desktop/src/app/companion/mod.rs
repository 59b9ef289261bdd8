//! What stands beside the pet: marks, bubbles, the card and labels, and what a click on them does.

mod board;
mod errands;
mod hover;
mod roll;
mod wording;

use std::time::Duration;

use codogotchi_core::creature::earliest;
use codogotchi_core::geometry::{Desktop, Point};
use codogotchi_core::placement::Place;
use codogotchi_core::showcase::TourStop;
use codogotchi_overlay::{Block, Card, Panel, Tail, Target};
use codogotchi_render::{RenderError, Renderer};
use codogotchi_store::sessions::SessionKey;
use jiff::Timestamp;

pub use self::board::Board;
use self::errands::{Errands, Report};
use self::hover::Hover;
use self::wording::Scribe;
use super::world::World;
use crate::platform::{Button, PointerAction, Waker};

const BUBBLE_WIDTH: f32 = 248.0;
const CARD_WIDTH: f32 = 304.0;
const MOST_ON_THE_CARD: usize = 12;
/// In logical pixels: the marks, a label, and the card's head and foot.
const BESIDE_THE_ENTRIES: f64 = 150.0;
const HEARTS_SHOW: Duration = Duration::from_secs(4);
const NOTE_SHOWS: Duration = Duration::from_secs(8);
const WELCOME_SHOWS: Duration = Duration::from_secs(45);

/// A panel, with the sessions that its targets count.
struct Item {
    panel: Panel,
    sessions: Vec<SessionKey>,
}

/// What the panels depend on, besides the world, the pointer and the clock.
#[derive(Clone, Copy, PartialEq)]
struct Circumstances {
    place: Place,
    tour: Option<TourStop>,
    has_card: bool,
}

pub struct Companion {
    errands: Errands,
    hover: Hover,
    items: Vec<Item>,
    /// `None` once the items must be made again.
    made_for: Option<Circumstances>,
    stale_at: Option<Duration>,
    pointer: Option<Point<f64, Desktop>>,
    pointed: Option<(usize, Option<Target>)>,
    pressed: Option<(SessionKey, Target)>,
    scrolled: f64,
    half_hearts: Option<u8>,
    hearts_until: Option<Duration>,
    /// A bubble of our own words, and until when.
    note: Option<(Vec<Block>, Duration)>,
    is_note_a_welcome: bool,
}

impl Companion {
    /// `welcome` is the command that connects an agent, for a user who has not met the pet.
    pub fn new(waker: Waker, welcome: Option<String>) -> Self {
        Self {
            errands: Errands::new(waker),
            hover: Hover::default(),
            items: Vec::new(),
            made_for: None,
            stale_at: None,
            pointer: None,
            pointed: None,
            pressed: None,
            scrolled: 0.0,
            half_hearts: None,
            hearts_until: None,
            is_note_a_welcome: welcome.is_some(),
            note: welcome.map(|command| (wording::welcome(command), WELCOME_SHOWS)),
        }
    }

    pub fn follow(&mut self, world: &World, has_changed: bool, now: Duration) {
        let snapshot = world.snapshot();
        if has_changed {
            self.made_for = None;
            if !snapshot.sessions.is_empty() && std::mem::take(&mut self.is_note_a_welcome) {
                self.note = None;
            }
            self.errands.follow(&snapshot.sessions);
            let half_hearts = Some(snapshot.health.half_hearts).filter(|_| snapshot.health.enabled);
            let before = std::mem::replace(&mut self.half_hearts, half_hearts);
            if before.zip(half_hearts).is_some_and(|(before, after)| before != after) {
                self.hearts_until = Some(now + HEARTS_SHOW);
            }
        }
        for report in self.errands.take_reports() {
            match report {
                Report::Seen(key) => world.session(&key).into_iter().for_each(|session| world.acknowledge(session)),
                Report::NotFound(whereabouts) => {
                    let sentence = Block::Heading(whereabouts.sentence(world.config().presenting));
                    (self.note, self.made_for) = (Some((vec![sentence], now + NOTE_SHOWS)), None);
                }
            }
        }
    }

    /// The pointer has rested on the pet, so a turn of the wheel is meant for it and not for a page beneath.
    pub fn has_attention(&self) -> bool {
        self.hover.is_open()
    }

    /// Closes the card and any note, as when the pet is moved or hidden or its menu opens.
    pub fn step_back(&mut self) {
        (self.hover, self.pointer, self.note, self.made_for) = (Hover::Closed, None, None, None);
    }

    pub fn pointer_on_pet(&mut self, now: Duration, action: PointerAction) {
        match action {
            PointerAction::Moved => self.hover.enter(now, true),
            PointerAction::Left => self.hover.leave(now),
            _ => {}
        }
    }

    pub fn pointer_on_board(
        &mut self,
        now: Duration,
        at: Point<f64, Desktop>,
        action: PointerAction,
        board: &Board,
        world: &World,
    ) {
        self.pointer = (action != PointerAction::Left).then_some(at);
        self.find_pointer(board);
        let item = self.pointed.and_then(|(index, _)| self.items.get(index));
        let aim = item.zip(self.pointed).and_then(|(item, (_, target))| {
            let (Target::Session(index) | Target::Dismiss(index)) = target?;
            item.sessions.get(index).cloned().zip(target)
        });
        match action {
            PointerAction::Left => self.hover.leave(now),
            PointerAction::Moved => {
                self.hover.enter(now, item.is_some_and(|item| matches!(item.panel, Panel::Marks(_))))
            }
            PointerAction::Scrolled(notches) => (self.scrolled, self.made_for) = (self.scrolled - notches, None),
            PointerAction::Pressed(Button::Primary) => self.pressed = aim,
            PointerAction::Released(Button::Primary) => {
                (self.note, self.made_for) = (None, None);
                let clicked = self.pressed.take().filter(|pressed| Some(pressed) == aim.as_ref());
                match clicked.and_then(|(key, target)| Some((world.session(&key)?, target))) {
                    Some((session, Target::Dismiss(_))) => world.dismiss(session),
                    Some((session, Target::Session(_))) => {
                        self.errands.jump(session);
                        world.acknowledge(session);
                        self.hover = Hover::Closed;
                    }
                    None => {}
                }
            }
            _ => {}
        }
    }

    /// Returns whether the pointer is now on something else.
    pub fn find_pointer(&mut self, board: &Board) -> bool {
        let pointed = self.pointer.and_then(|pointer| board.at(pointer));
        let has_changed = std::mem::replace(&mut self.pointed, pointed) != pointed;
        self.made_for.take_if(|_| has_changed);
        has_changed
    }

    /// The board was made anew, and holds nothing.
    pub fn board_changed(&mut self) {
        self.made_for = None;
    }

    /// Brings the board up to date, and returns when to call again.
    pub fn post(
        &mut self,
        (board, renderer): (&mut Board, &mut Renderer),
        world: &World,
        (place, tour): (Place, Option<TourStop>),
        now: Duration,
    ) -> Result<Option<Duration>, RenderError> {
        let hover_changes = self.hover.advance(now);
        let circumstances = Circumstances { place, tour, has_card: self.hover.is_open() };
        if self.made_for != Some(circumstances) || self.stale_at.is_some_and(|stale_at| stale_at <= now) {
            self.make_items(world, circumstances, now);
            board.post(renderer, self.items.iter().map(|item| &item.panel), place.monitor)?;
            self.made_for = Some(circumstances);
        }
        Ok(earliest([hover_changes, self.stale_at]))
    }

    fn make_items(&mut self, world: &World, Circumstances { place, tour, has_card }: Circumstances, now: Duration) {
        let (snapshot, is_presenting) = (world.snapshot(), world.config().presenting);
        self.hearts_until.take_if(|until| *until <= now);
        self.note.take_if(|(_, until)| *until <= now);
        self.items.clear();
        self.stale_at = None;
        if let Some((marks, sessions)) = roll::marks(&snapshot.sessions) {
            self.add(Panel::Marks(marks), sessions);
        }
        let gate = snapshot.gate.as_ref().map(|gate| wording::gate(gate, is_presenting));
        if let Some(label) = tour.map(wording::tour).or(gate) {
            self.add(Panel::Label(label), Vec::new());
        }
        let has_nothing_to_list =
            snapshot.sessions.is_empty() && !snapshot.health.is_ghost() && snapshot.lost_links().next().is_none();
        let (has_card, has_hearts) = match has_card {
            true => (!has_nothing_to_list, has_nothing_to_list && snapshot.health.enabled),
            false => (false, self.hearts_until.is_some()),
        };
        if has_hearts {
            self.add(Panel::Hearts(wording::hearts(&snapshot.health)), Vec::new());
        }

        let room = (place.headroom() - BESIDE_THE_ENTRIES) / f64::from(Card::ENTRY_HEIGHT);
        let room = (room as usize).clamp(1, MOST_ON_THE_CARD);
        let scribe = &mut Scribe::new(Timestamp::now(), is_presenting, has_card);
        let last_page = if has_card { snapshot.sessions.len().saturating_sub(room) } else { 0 };
        self.scrolled = self.scrolled.clamp(0.0, last_page as f64);
        let (mut blocks, sessions) = match has_card {
            true => roll::card(snapshot, (self.scrolled as usize, room), is_presenting, scribe),
            false => roll::bubble(&snapshot.sessions, room, scribe),
        };
        let accent = match blocks.first() {
            Some(Block::Entry(entry)) if !has_card => Some(entry.mark),
            _ => None,
        };
        if let Some((note, _)) = &self.note {
            blocks.extend((!blocks.is_empty()).then_some(Block::Rule).into_iter().chain(note.iter().cloned()));
        }
        if !blocks.is_empty() {
            let width = if has_card { CARD_WIDTH } else { BUBBLE_WIDTH };
            let tail = Tail { x: place.middle_within(width.into()) as f32, points_up: !place.stacks_upwards() };
            let card = Card { width, blocks, tail: (!has_card).then_some(tail), accent, pointed: None };
            self.add(Panel::Card(card), sessions);
        }
        let note_ends = self.note.as_ref().map(|&(_, until)| until);
        self.stale_at = earliest([scribe.stale_in.map(|wait| now + wait), self.hearts_until, note_ends]);
    }

    fn add(&mut self, mut panel: Panel, sessions: Vec<SessionKey>) {
        let pointed = self.pointed.filter(|&(index, _)| index == self.items.len()).and_then(|(_, target)| target);
        match &mut panel {
            Panel::Marks(marks) => marks.pointed = pointed,
            Panel::Card(card) => card.pointed = pointed,
            Panel::Hearts(_) | Panel::Label(_) | Panel::Menu(_) => {}
        }
        self.items.push(Item { panel, sessions });
    }
}
