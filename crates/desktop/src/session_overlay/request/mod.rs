//! The request that is shown in full, one at a time, and the clicks that answer it.
//!
//! An answer is made only here, from a press and a release on one live button of the request that is on screen.

mod form;
mod guard;
mod reading;

use std::time::Duration;

use codogotchi_core::geometry::{Desktop, Logical, Point, Rect};
use codogotchi_core::overview::request::next_label;
use codogotchi_core::overview::{Overview, SessionState, ShownSession};
use codogotchi_core::request::{Request, RequestId, RequestText};
use codogotchi_core::session::SessionKey;
use codogotchi_engine::{Action, Selection};
use codogotchi_overlay::{ButtonStyle, RequestBox, RequestButton, Typesetter};
use jiff::Timestamp;

use self::form::{Button, Form};
#[cfg(test)]
pub use self::guard::DEAD_FOR;
use self::guard::Guard;
use super::Click;
use super::panels::CARD_WIDTH;

/// An agent takes a moment to show that it goes on. Its mark stays until it has.
const ANSWERED_HIDDEN_FOR: Duration = Duration::from_secs(2);
const LINES_PER_NOTCH: f64 = 3.0;

/// A session, and the request of its whose text is known.
type Place = (SessionKey, Option<RequestId>);
/// The request, its question, where its panel lies, and the buttons there.
type Face = (Place, usize, Rect<i32, Desktop>, Vec<Vec<Button>>);

#[derive(Default)]
pub struct RequestPanel {
    /// All that could be shown: first those that can be answered here.
    queue: Vec<Place>,
    shown: Option<(Place, Form)>,
    /// Asked for by Next.
    wanted: Option<Place>,
    /// As last drawn, with their areas from the top of the box.
    buttons: Vec<Vec<Button>>,
    areas: Vec<Rect<f32, Logical>>,
    is_drawn_live: bool,
    guard: Guard<Face>,
    pointed: Option<Button>,
    pressed: Option<Button>,
    /// Each session with its alert at that moment, and until when it is left out.
    answered: Vec<(SessionKey, Option<Timestamp>, Duration)>,
    shown_alert: Option<Timestamp>,
}

impl RequestPanel {
    /// It stays with one request for as long as that is open.
    ///
    /// `needs_text` leaves out the sessions whose text is not known.
    pub fn choose(&mut self, sessions: &[ShownSession], requests: &[Request], needs_text: bool, now: Duration) {
        self.answered.retain(|(.., until)| *until > now);
        self.queue.clear();
        for session in sessions {
            let mut own: Vec<_> = requests.iter().filter(|request| request.session == *session.key()).collect();
            own.retain(|request| request.can_be_answered || !self.is_just_answered(session));
            if own.is_empty() && !needs_text && !self.is_just_answered(session) {
                self.queue.push((session.key().clone(), None));
            }
            self.queue.extend(own.iter().map(|request| (request.session.clone(), Some(request.id))));
        }
        let request = |place: &Place| requests.iter().find(|request| Some(request.id) == place.1);
        self.queue.sort_by_key(|place| !request(place).is_some_and(|request| request.can_be_answered));
        let current = self.wanted.take().or_else(|| Some(self.shown.as_ref()?.0.clone()));
        let of_same_session = || self.queue.iter().find(|place| Some(&place.0) == current.as_ref().map(|it| &it.0));
        let place = self.queue.iter().find(|&place| Some(place) == current.as_ref());
        let place = place.or_else(of_same_session).or(self.queue.first()).cloned();
        if place.as_ref() != self.shown.as_ref().map(|(place, _)| place) {
            self.shown = place.map(|place| (place.clone(), Form::new(request(&place).cloned())));
            self.disarm();
        }
        self.shown_alert = sessions.iter().find(|it| Some(it.key()) == self.session()).and_then(ShownSession::alert);
    }

    pub fn session(&self) -> Option<&SessionKey> {
        self.shown.as_ref().map(|((session, _), _)| session)
    }

    pub fn text(&self) -> Option<&RequestText> {
        Some(&self.shown.as_ref()?.1.request.as_ref()?.text)
    }

    /// Whether the bubble is to leave this session out, because it is shown here or has just been answered here.
    pub fn stands_for(&self, session: &ShownSession) -> bool {
        self.session() == Some(session.key()) || self.is_just_answered(session)
    }

    fn is_just_answered(&self, session: &ShownSession) -> bool {
        self.answered.iter().any(|(key, alert, _)| key == session.key() && *alert == session.alert())
    }

    /// What to draw, with at most this many lines of text.
    pub fn content(&mut self, most_lines: usize, typesetter: &mut Typesetter) -> Option<RequestBox> {
        let (place, form) = self.shown.as_mut()?;
        let mut content = form.reading.page(most_lines, typesetter);
        self.buttons = form.buttons();
        let next = next_label(self.queue.iter().position(|each| each == place)?, self.queue.len());
        if let Some(last_row) = self.buttons.last_mut().filter(|_| next.is_some()) {
            last_row.push(Button::Next);
        }
        let look = |&button: &Button| {
            let (label, style) = form.look_of(button).unwrap_or((next.as_deref().unwrap_or(""), ButtonStyle::Narrow));
            let is_live = form.is_usable(button) && (self.guard.is_live() || !button.answers());
            RequestButton { label: label.to_owned(), style, is_live, is_pointed: self.pointed == Some(button) }
        };
        content.buttons = self.buttons.iter().map(|row| row.iter().map(look).collect()).collect();
        self.is_drawn_live = self.guard.is_live();
        self.areas = content.button_areas(CARD_WIDTH);
        Some(content)
    }

    /// Says where its panel lies. Returns whether the buttons have come to life or died, and must be drawn again.
    pub fn placed(&mut self, frame: Rect<i32, Desktop>, now: Duration) -> bool {
        let Some((place, form)) = &self.shown else { return false };
        self.guard.drawn((place.clone(), form.step(), frame, self.buttons.clone()), now);
        if !self.guard.is_live() {
            self.pressed.take_if(|button| button.answers());
        }
        self.is_drawn_live != self.guard.is_live()
    }

    /// For when its buttons may have been out of sight.
    pub fn disarm(&mut self) {
        (self.guard, self.pressed) = (Guard::default(), None);
    }

    /// The screen may still show another request.
    pub fn frame_skipped(&mut self, now: Duration) {
        self.guard.keep_dead(now);
    }

    pub fn live_at(&self) -> Option<Duration> {
        self.guard.live_at()
    }

    pub fn hides_answered_until(&self) -> Option<Duration> {
        self.answered.iter().map(|(.., until)| *until).min()
    }

    /// `at` is from the top of the box. Returns whether the pointer is now on another button.
    pub fn point_at(&mut self, at: Option<Point<f32, Logical>>) -> bool {
        let mut buttons = self.buttons.iter().flatten().zip(&self.areas).filter(|_| self.shown.is_some());
        let pointed = at.and_then(|at| buttons.find(|(_, area)| area.contains(at))).map(|(&button, _)| button);
        std::mem::replace(&mut self.pointed, pointed) != pointed
    }

    pub fn scroll(&mut self, notches: f64) {
        if let Some((_, form)) = &mut self.shown {
            form.reading.scroll(-notches * LINES_PER_NOTCH);
        }
    }

    pub fn press(&mut self, now: Duration) {
        self.pressed = self.pointed.filter(|button| self.guard.is_live() || !button.answers());
        // So that a run of clicks never reaches a live button.
        if self.pointed.is_some() {
            self.guard.keep_dead(now);
        }
    }

    pub fn release(&mut self, now: Duration) -> Option<Click> {
        let button = self.pressed.take().filter(|&pressed| self.pointed == Some(pressed))?;
        let (place, form) = self.shown.as_mut().filter(|(_, form)| form.is_usable(button))?;
        match button {
            Button::GoToTerminal => return Some(Click::Action(Action::Jump(Selection::Key(place.0.clone())))),
            Button::Next => {
                self.wanted = self.queue.iter().skip_while(|each| *each != place).nth(1).or(self.queue.first()).cloned()
            }
            _ => {}
        }
        let (step, answer) = (form.step(), form.click(button));
        let click = place.1.zip(answer).map(|(id, answer)| Click::Answer(id, answer));
        if click.is_some() {
            self.answered.push((place.0.clone(), self.shown_alert, now + ANSWERED_HIDDEN_FOR));
            self.shown = None;
        }
        // More input may come before the next drawing.
        if self.shown.as_ref().is_none_or(|(_, form)| form.step() != step) {
            self.disarm();
        }
        click
    }
}

/// The blocked sessions that may have the panel: those with a bubble, or with `adds_quiet` any, while there is none.
pub fn candidates<'a>(overview: &Overview<'a>, adds_quiet: bool) -> Vec<ShownSession<'a>> {
    let in_bubble = overview.in_bubble();
    let mut sessions = if in_bubble.is_empty() && adds_quiet { overview.blocked_or_needing_you() } else { in_bubble };
    sessions.retain(|session| session.state() == SessionState::Waiting);
    sessions
}
