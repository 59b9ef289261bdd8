//! Takes events and the time, and gives the bytes that bring the terminal up to date.

use std::time::Duration;

use codogotchi_core::animator::Cue;
use codogotchi_core::creature::{BehaviourSettings, Body, Creature, FrameState, earliest};
use codogotchi_core::showcase::{Tour, TourStop};
use codogotchi_engine::{ActionResult, EngineState, HistoryReport, Outcome, SessionStatus};
use jiff::Timestamp;
use ratatui_core::layout::Size;

use crate::capabilities::{CELL_SIZE_QUESTION, Capabilities, Graphics, Reply};
use crate::escapes::{BEGIN_FRAME, END_FRAME};
use crate::graphics::Placement;
use crate::input::{Input, Key};
use crate::navigation::{Command, Navigation, Page};
use crate::pet::{PetArt, Sizing};
use crate::screen::Screen;
use crate::tty::TtySize;
use crate::view::{self, Content, NOTHING_NEEDS_YOU};

/// The pet waits this long for the terminal to say how it can be drawn. A later reply still counts.
const REPLY_TIMEOUT: Duration = Duration::from_millis(400);
const NOTICE_SHOWS: Duration = Duration::from_secs(12);

#[derive(Debug, Clone, Default)]
pub struct Options {
    /// An id or a folder, in place of the pet in the settings.
    pub pet: Option<String>,
    /// In place of the best that the terminal says it has.
    pub graphics: Option<Graphics>,
    /// Shows every state for this long, and then ends.
    pub tour_step: Option<Duration>,
    /// Why there is no window. It stays on the screen.
    pub reason: Option<String>,
    /// The command that connects agents, if none is connected.
    pub connect_command: Option<String>,
}

#[derive(Debug, Clone, Copy)]
pub struct Now {
    /// Since the start, for animation and timers.
    pub elapsed: Duration,
    /// For the ages of sessions.
    pub wall: Timestamp,
}

pub struct Step {
    /// Empty if nothing has changed.
    pub output: String,
    /// When to take the next step, if no event comes first.
    pub next_change: Option<Duration>,
}

struct Notice {
    text: String,
    until: Duration,
}

pub struct App {
    options: Options,
    state: EngineState,
    history: Option<HistoryReport>,
    art: Box<PetArt>,
    creature: Creature,
    tour: Option<Tour>,
    tour_stop: Option<TourStop>,
    navigation: Navigation,
    notice: Option<Notice>,
    capabilities: Capabilities,
    awaits_replies_until: Option<Duration>,
    system_reduces_motion: bool,
    size: Size,
    screen: Screen,
    /// What the next step begins with.
    output: String,
    /// When the text must be laid out again. Most steps change only the pet.
    text_changes_at: Option<Duration>,
}

impl App {
    pub fn new(options: Options, capabilities: Capabilities, state: EngineState, art: Box<PetArt>) -> Self {
        Self {
            tour: options.tour_step.map(|step| Tour::new(Duration::ZERO, step)),
            tour_stop: None,
            options,
            state,
            history: None,
            art,
            // The seed only picks reactions to clicks.
            creature: Creature::new(Body::default(), 0),
            navigation: Navigation::default(),
            notice: None,
            output: capabilities.questions(),
            capabilities,
            awaits_replies_until: Some(REPLY_TIMEOUT),
            system_reduces_motion: false,
            size: Size::default(),
            screen: Screen::default(),
            text_changes_at: Some(Duration::ZERO),
        }
    }

    pub fn set_state(&mut self, state: EngineState) {
        // It may hold a name.
        self.notice.take_if(|_| state.config.presenting && !self.state.config.presenting);
        self.state = state;
        self.text_changed();
    }

    pub fn set_art(&mut self, art: Box<PetArt>) {
        self.art = art;
        self.creature.change_art();
        self.forget_screen();
    }

    pub fn set_history(&mut self, history: HistoryReport) {
        self.history = Some(history);
        self.text_changed();
    }

    pub fn set_system_reduces_motion(&mut self, reduces: bool) {
        self.system_reduces_motion = reduces;
    }

    /// All is drawn afresh, since a terminal may drop or move what it showed.
    pub fn set_size(&mut self, size: TtySize) {
        self.size = size.cells;
        match size.cell_pixels {
            Some(cell) => self.capabilities.learn(Reply::CellSize(cell)),
            // The font may have changed.
            None if self.capabilities.graphics() != Graphics::Blocks => self.output.push_str(CELL_SIZE_QUESTION),
            None => {}
        }
        self.forget_screen();
    }

    pub fn input(&mut self, input: Input) -> Option<Command> {
        self.text_changed();
        match input {
            Input::Key(key) => self.press(key),
            Input::Reply(reply) => {
                self.awaits_replies_until.take_if(|_| matches!(reply, Reply::Attributes { .. }));
                self.capabilities.learn(reply);
                None
            }
        }
    }

    fn press(&mut self, key: Key) -> Option<Command> {
        self.notice = None;
        let command = self.navigation.press(key);
        if !self.wants_history() {
            self.history = None;
        }
        command
    }

    pub fn wants_history(&self) -> bool {
        self.navigation.page() == Page::History
    }

    pub fn action_done(&mut self, result: ActionResult, now: Now) {
        match result {
            Ok(Outcome::TerminalNotRaised(sentence) | Outcome::TerminalPartlyRaised(sentence)) => {
                self.show_notice(sentence, now);
            }
            Ok(Outcome::NothingNeedsYou) => self.show_notice(format!("{NOTHING_NEEDS_YOU}."), now),
            Ok(_) => {}
            Err(error) => self.show_notice(error.to_string(), now),
        }
    }

    /// A warning may name a folder or a host, so it does not show while presenting.
    pub fn logged(&mut self, message: String, now: Now) {
        if !self.state.config.presenting {
            self.show_notice(message, now);
        }
    }

    fn show_notice(&mut self, text: String, now: Now) {
        self.notice = Some(Notice { text, until: now.elapsed + NOTICE_SHOWS });
        self.text_changed();
    }

    /// What to write before the terminal is given back. A later step draws everything.
    pub fn leave(&mut self) -> String {
        self.forget_screen();
        std::mem::take(&mut self.output)
    }

    fn forget_screen(&mut self) {
        self.screen.forget(&mut self.output);
        self.text_changed();
    }

    fn text_changed(&mut self) {
        self.text_changes_at = Some(Duration::ZERO);
    }

    /// `None` once the tour is over.
    pub fn step(&mut self, now: Now) -> Option<Step> {
        if let Some(tour) = self.tour {
            self.tour_stop = Some(tour.at(now.elapsed)?);
        }
        if self.text_changes_at.is_some_and(|at| at <= now.elapsed) {
            self.text_changes_at = self.draw_text(now);
        }
        let frame = self.advance_creature(now);
        self.screen.draw_pet(&mut self.output, (&frame).into(), &self.art);
        let mut output = std::mem::take(&mut self.output);
        if !output.is_empty() {
            output = [BEGIN_FRAME, &output, END_FRAME].concat();
        }
        let next_frame = frame.next_change.filter(|_| self.screen.has_pet());
        Some(Step { output, next_change: earliest([self.text_changes_at, next_frame]) })
    }

    /// Returns when it next changes by itself.
    fn draw_text(&mut self, now: Now) -> Option<Duration> {
        self.notice.take_if(|notice| notice.until <= now.elapsed);
        self.awaits_replies_until.take_if(|until| *until <= now.elapsed);
        let pet = self.art.pet();
        let content = Content {
            state: &self.state,
            history: self.history.as_ref(),
            pet_name: pet.name(),
            sizing: Sizing::new(&self.art, &self.capabilities, self.state.config.filter_for(pet.id())),
            capabilities: &self.capabilities,
            tour_stop: self.tour_stop,
            notice: self.notice.as_ref().map(|notice| notice.text.as_str()),
            reason: self.options.reason.as_deref(),
            connect_command: self.options.connect_command.as_deref(),
            now: now.wall,
        };
        let drawn = view::draw(&content, self.size, &mut self.navigation);
        let pet = drawn.pet.filter(|_| self.awaits_replies_until.is_none());
        let placement = pet.map(|(area, size)| Placement { area, size, capabilities: self.capabilities.clone() });
        self.screen.draw_text(&mut self.output, drawn.text, placement);
        earliest([
            drawn.changes_in.map(|wait| now.elapsed + wait),
            self.notice.as_ref().map(|notice| notice.until),
            self.awaits_replies_until,
            self.tour_stop.map(|stop| stop.ends),
        ])
    }

    fn advance_creature(&mut self, now: Now) -> FrameState {
        let (snapshot, config) = (&self.state.snapshot, &self.state.config);
        let cue = self.tour_stop.map_or(Cue { situation: snapshot.situation, ..Cue::default() }, |stop| stop.state.cue);
        let waiting_since =
            snapshot.sessions.blocked_or_needing_you().filter_map(SessionStatus::unacknowledged_wait).min();
        let waiting_since = waiting_since.filter(|_| self.tour.is_none());
        self.creature.set_left_wait(waiting_since.map(|since| self.state.left_wait(since, now.wall)));
        self.art.soa_order = self.art.pet().soa_order_in(&config.soa_order);
        let reduced_motion = config.motion.is_reduced(self.system_reduces_motion);
        let settings = BehaviourSettings { idle: config.idle, reduced_motion, gaze: false, throws: false };
        self.creature.advance(now.elapsed, &cue, &settings, &*self.art)
    }
}
