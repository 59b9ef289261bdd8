//! One pet on the desktop: its behaviour, its overlay, its notice and their surfaces.

mod deadline;
mod id;
mod notice_surface;
mod pointer_tracker;
mod roster;
mod share;
mod view;
mod visibility_timer;

use std::rc::Rc;
use std::time::Duration;

use codogotchi_core::animator::Cue;
use codogotchi_core::creature::{BehaviourSettings, Body, Creature, FrameState, Surroundings, earliest};
use codogotchi_core::geometry::{Desktop, Point, Rect, natural_size};
use codogotchi_core::overview::SessionState;
use codogotchi_core::placement::{Monitors, Place};
use codogotchi_core::presence::Habits;
use codogotchi_core::request::Request;
use codogotchi_core::showcase::TourStop;
use codogotchi_core::situation::{Mood, Situation};
use codogotchi_engine::{Action, EngineState, Selection};
use codogotchi_platform::{Button, Platform, PointerAction};
use codogotchi_store::settings_window::Page;
use jiff::Timestamp;

pub use self::deadline::Deadline;
pub use self::id::{PetId, SurfaceRole};
use self::notice_surface::NoticeSurface;
use self::pointer_tracker::PointerTracker;
pub use self::roster::{Roster, RosterInputs};
pub use self::share::Share;
use self::view::PetView;
use self::visibility_timer::VisibilityTimer;
use crate::app::DesktopState;
use crate::error::DesktopError;
use crate::graphics::Surfaces;
use crate::notice::Notice;
use crate::session_overlay::{Click, SessionOverlay};
use crate::sprites::{Appearance, PetSprites};

/// A pet that enters waits this long for its own sprites. Then those of the chosen pet stand in.
const WAITS_FOR_SPRITES: Duration = Duration::from_millis(700);

/// All that a frame depends on, apart from the pet itself.
pub struct FrameInputs<'a> {
    pub now: Duration,
    pub wall_time: Timestamp,
    pub state: &'a EngineState,
    pub share: &'a Share,
    pub neighbours: Neighbours,
    pub requests: &'a [Request],
    pub behaviour: BehaviourSettings,
    pub sprites: &'a PetSprites,
    /// If not, they are the chosen pet's.
    pub are_own_sprites: bool,
    pub desktop: &'a DesktopState,
    /// Whether both the desktop and the driver blend translucent pixels.
    pub blends: bool,
    pub tour_stop: Option<TourStop>,
    /// This pet's.
    pub is_menu_open: bool,
    /// The user has hidden all pets.
    pub is_hidden: bool,
}

/// Where the other pets are.
pub struct Neighbours {
    pub footprints: Vec<Rect<i32, Desktop>>,
    /// Their cells and their panels.
    pub covered: Vec<Rect<i32, Desktop>>,
}

pub struct PetInstance {
    pub id: PetId,
    pub creature: Creature,
    pub share: Rc<Share>,
    pub appearance: Appearance,
    /// Under whose name its place is remembered.
    project: Option<String>,
    /// Of two pets in each other's way, the one with more stays.
    precedence: u64,
    visibility_timer: VisibilityTimer,
    is_leaving: bool,
    waits_for_sprites_until: Option<Duration>,
    /// Of the sprites that it was last drawn with.
    sprites_identity: u64,
    view: PetView,
    pointer: PointerTracker,
    overlay: SessionOverlay,
    /// At most one of each style.
    notices: Vec<Notice>,
    notice_surface: NoticeSurface,
    /// Of the monitors that the creature was last given.
    desktop_revision: u64,
    /// When the longest wait began that the user has not acknowledged.
    waiting_since: Option<Timestamp>,
    situation: Situation,
    /// Of its sessions.
    most_urgent: SessionState,
    mood: Mood,
    is_shown: bool,
    deadline: Option<Deadline>,
}

impl PetInstance {
    fn new(id: PetId, body: Body, seed: u64) -> Self {
        Self {
            id,
            creature: Creature::new(body, seed),
            share: Rc::new(Share::everything()),
            appearance: Appearance::default(),
            project: None,
            precedence: 0,
            visibility_timer: VisibilityTimer::default(),
            is_leaving: false,
            waits_for_sprites_until: None,
            sprites_identity: 0,
            view: PetView::default(),
            pointer: PointerTracker::default(),
            overlay: SessionOverlay::default(),
            notices: Vec::new(),
            notice_surface: NoticeSurface::new(id.surface(SurfaceRole::Notice)),
            desktop_revision: 0,
            waiting_since: None,
            situation: Situation::default(),
            most_urgent: SessionState::Resting,
            mood: Mood::default(),
            is_shown: false,
            deadline: None,
        }
    }

    /// At the last frame.
    pub fn mood(&self) -> Mood {
        self.mood
    }

    /// Whether its own surface was drawn at the last frame.
    pub fn is_shown(&self) -> bool {
        self.is_shown
    }

    pub fn is_leaving(&self) -> bool {
        self.is_leaving
    }

    fn leave(&mut self) {
        (self.is_leaving, self.share) = (true, Rc::new(Share::nothing()));
    }

    fn set_appearance(&mut self, appearance: Appearance, now: Duration) {
        self.appearance = appearance;
        self.waits_for_sprites_until = self.creature.is_hidden().then_some(now + WAITS_FOR_SPRITES);
    }

    /// If the new one stands elsewhere, the pet enters there.
    fn replace_body(&mut self, mut body: Body, monitors: Option<&Monitors>) {
        if let Some(standing) = self.creature.body.standing() {
            body.resize(standing.size);
            body.set_monitors(monitors.cloned());
            if body.standing() != Some(standing) {
                self.creature.hide_at_once();
            }
        }
        self.creature.body = body;
        self.desktop_revision = 0;
    }

    /// For `show`: it wakes, and comes on for a while even if nothing needs it.
    pub fn show_for_a_while(&mut self, now: Duration) {
        self.visibility_timer.show_for_a_while(now);
        self.creature.set_hidden(self.is_leaving);
    }

    /// Its cell and its panels, while they show.
    pub fn covered(&self) -> Vec<Rect<i32, Desktop>> {
        let Some(place) = self.creature.body.place().filter(|_| self.is_shown) else { return Vec::new() };
        [&[place.cell], self.overlay.frames()].concat()
    }

    #[cfg(test)]
    pub fn overlay(&self) -> &SessionOverlay {
        &self.overlay
    }

    pub fn is_card_open(&self) -> bool {
        self.overlay.is_card_open()
    }

    /// In place of the last one that was shown there.
    pub fn show_notice(&mut self, notice: Notice) {
        self.notices.retain(|other| other.is_in_bubble() != notice.is_in_bubble());
        self.notices.push(notice);
    }

    fn state_changed(&mut self, state: &EngineState, now: Duration) {
        self.notices.retain(|notice| !notice.is_welcome || state.snapshot.sessions.is_empty());
        self.waiting_since = self.share.waiting_since(state);
        (self.situation, self.most_urgent) = (self.share.situation(state), self.share.most_urgent(state));
        self.overlay.state_changed(state, &self.share, now);
    }

    pub fn requests_changed(&mut self) {
        self.overlay.requests_changed();
    }

    /// Call it before the device and the surfaces go.
    pub fn release_graphics(&mut self) {
        self.creature.body.let_go();
        self.overlay.release_graphics();
        self.notice_surface.release_graphics();
    }

    pub fn pointer_moved_elsewhere(&mut self) {
        self.pointer.moved();
    }

    /// Returns whether that was a click.
    pub fn pointer_on_pet(
        &mut self,
        now: Duration,
        at: Point<f64, Desktop>,
        action: PointerAction,
        behaviour: &BehaviourSettings,
    ) -> bool {
        self.overlay.pointer_on_pet(now, at, action);
        match action {
            PointerAction::Pressed(Button::Primary) => self.creature.press(at),
            PointerAction::Moved => self.creature.touch(now, at),
            PointerAction::Released(Button::Primary) => {
                let is_click = self.creature.body.would_be_click(at);
                self.creature.release(now, at, behaviour);
                return is_click;
            }
            _ => {}
        }
        false
    }

    /// A jump to the session that it holds up its sign for. One of many pets always has a session to go to.
    pub fn jump_on_click(&self, state: &EngineState) -> Option<Action> {
        let in_bubble = self.share.overview(state).in_bubble();
        let key = match in_bubble.first().filter(|session| session.state() == SessionState::Waiting) {
            Some(waiting) => self.overlay.shown_request().unwrap_or(waiting.key()),
            None if self.share.is_everything() => return None,
            None => self.share.leading_session(state)?,
        };
        Some(Action::Jump(Selection::Key(key.clone())))
    }

    pub fn pointer_on_overlay(
        &mut self,
        now: Duration,
        at: Point<f64, Desktop>,
        action: PointerAction,
    ) -> Option<Click> {
        let mut on_welcome = None;
        if action == PointerAction::Released(Button::Primary) {
            if self.notices.iter().any(|notice| notice.is_welcome) {
                on_welcome = Some(Click::Action(Action::OpenSettings(Some(Page::Agents))));
            }
            self.notices.retain(|notice| !notice.is_in_bubble());
        }
        self.overlay.pointer(now, at, action).or(on_welcome)
    }

    pub fn pointer_on_notice(&mut self, action: PointerAction) {
        if matches!(action, PointerAction::Released(_)) {
            self.notices.retain(Notice::is_in_bubble);
        }
    }

    /// Call it before the pets line up.
    pub fn take_size_and_monitors(&mut self, sprites: &PetSprites, scale: f64, desktop: &DesktopState) {
        self.creature.body.resize(natural_size(sprites.cell()) * scale);
        if std::mem::replace(&mut self.desktop_revision, desktop.revision) != desktop.revision {
            self.creature.body.set_monitors(desktop.monitors.clone());
        }
    }

    /// Brings its surfaces up to date, and returns when they next change by themselves.
    pub fn draw(
        &mut self,
        inputs: &FrameInputs,
        surfaces: &mut Surfaces,
        platform: &mut dyn Platform,
    ) -> Result<Option<Deadline>, DesktopError> {
        self.notices.retain(|notice| notice.ends_at > inputs.now);
        let had_attention = self.has_attention(inputs);
        self.show_or_hide(inputs);
        let frame = self.advance(inputs, platform);
        // A session that is blocked or has failed shows over a full-screen app.
        let hides_for_app =
            |place| self.most_urgent > SessionState::Failed && inputs.desktop.is_over_full_screen_app(place);
        let place = self.creature.body.place().filter(|&place| frame.is_visible && !hides_for_app(place));
        self.is_shown = false;
        let next_change = if let Some(place) = place {
            let next_frame = self.draw_pet(inputs, frame, place, surfaces, platform)?;
            // Not yet, if its first frame is still on its way from the disk.
            self.is_shown = surfaces.is_visible(self.id.surface_id(SurfaceRole::Pet));
            let overlay_changes =
                if self.is_shown { self.draw_overlay(inputs, place, surfaces, platform)? } else { None };
            earliest([next_frame, overlay_changes])
        } else {
            self.creature.body.let_go();
            self.close_card_and_bubble_notice();
            surfaces.hide(self.id.surface_id(SurfaceRole::Pet));
            surfaces.hide(self.id.surface_id(SurfaceRole::Overlay));
            None
        };
        let notice = self.notices.iter().find(|notice| !notice.is_in_bubble());
        let retry = self.notice_surface.draw(notice, self.creature.body.place(), inputs.blends, surfaces, platform)?;
        let notice_ends_at = self.notices.iter().map(|notice| notice.ends_at).min();
        // If the card has closed by itself, the creature needs another pass to tuck in or fade.
        let again = (self.has_attention(inputs) != had_attention).then_some(inputs.now);
        let shows_or_hides_at = earliest([self.visibility_timer.next_change(), self.waits_for_sprites_until]);
        let at = earliest([next_change, retry.map(|wait| inputs.now + wait), notice_ends_at, again, shows_or_hides_at]);
        self.deadline = at.map(|at| Deadline::of_frame(at, self.deadline, inputs.now));
        Ok(self.deadline)
    }

    fn has_attention(&self, inputs: &FrameInputs) -> bool {
        inputs.is_menu_open || self.overlay.has_pointer() || self.notices.iter().any(Notice::is_in_bubble)
    }

    fn show_or_hide(&mut self, inputs: &FrameInputs) {
        let is_blocked = self.most_urgent == SessionState::Waiting;
        self.waits_for_sprites_until.take_if(|until| inputs.are_own_sprites || is_blocked || *until <= inputs.now);
        let is_wanted = inputs.state.config.visibility.shows(self.most_urgent, self.situation.gate.is_some())
            || inputs.tour_stop.is_some()
            || self.has_attention(inputs)
            || self.creature.body.hand().is_some();
        let is_on_screen = self.visibility_timer.advance(inputs.now, is_wanted);
        let is_hidden = !is_on_screen || inputs.is_hidden || self.is_leaving || self.waits_for_sprites_until.is_some();
        match (self.creature.is_hidden(), is_hidden) {
            (false, true) => self.creature.set_hidden(true),
            (true, false) => self.creature.enter(inputs.now),
            _ => {}
        }
    }

    fn surroundings(&self, inputs: &FrameInputs) -> Surroundings {
        let (Habits { tucks_in, fades, wanders }, can_place) = (inputs.state.config.habits, inputs.desktop.can_place);
        Surroundings {
            habits: Habits {
                tucks_in: tucks_in && can_place,
                fades: fades && inputs.blends,
                wanders: wanders && can_place,
            },
            most_urgent: self.most_urgent,
            has_attention: self.has_attention(inputs),
            footprints: inputs.neighbours.footprints.clone(),
        }
    }

    fn advance(&mut self, inputs: &FrameInputs, platform: &dyn Platform) -> FrameState {
        if std::mem::replace(&mut self.sprites_identity, inputs.sprites.identity) != inputs.sprites.identity {
            self.creature.change_art();
        }
        self.creature.set_surroundings(self.surroundings(inputs));
        self.pointer.poll(&mut self.creature, platform, inputs.now);
        let cue = match inputs.tour_stop {
            Some(stop) => stop.state.cue,
            None => Cue { situation: self.situation, ..Cue::default() },
        };
        let waiting_since = self.waiting_since.filter(|_| inputs.tour_stop.is_none());
        self.creature.set_left_wait(waiting_since.map(|since| inputs.state.left_wait(since, inputs.wall_time)));
        let frame = self.creature.advance(inputs.now, &cue, &inputs.behaviour, inputs.sprites.art());
        self.mood = frame.mood;
        frame
    }

    fn draw_pet(
        &mut self,
        inputs: &FrameInputs,
        frame: FrameState,
        place: Place,
        surfaces: &mut Surfaces,
        platform: &mut dyn Platform,
    ) -> Result<Option<Duration>, DesktopError> {
        let surface = self.id.surface(SurfaceRole::Pet);
        let Some(frame) = self.view.loaded_frame(inputs.sprites, frame, inputs.now) else { return Ok(None) };
        let content = self.view.content(surfaces.device(platform)?, inputs, &self.creature, &frame, place)?;
        let retry = surfaces.show(platform, surface, content)?;
        let is_seen = !surfaces.is_covered(surface.id);
        let next_frame = frame.next_change.filter(|_| is_seen || self.creature.body.is_moving());
        let next_poll = self.pointer.next_poll(platform, frame.watches_pointer && is_seen);
        Ok(earliest([retry.map(|wait| inputs.now + wait), next_frame, next_poll]))
    }

    fn draw_overlay(
        &mut self,
        inputs: &FrameInputs,
        place: Place,
        surfaces: &mut Surfaces,
        platform: &mut dyn Platform,
    ) -> Result<Option<Duration>, DesktopError> {
        if self.creature.body.is_moving() || self.creature.is_hidden() || inputs.is_menu_open {
            self.close_card_and_bubble_notice();
        }
        self.overlay.keep_card_for_still_pointer(inputs.now, place, platform);
        let notice = self.notices.iter().find(|notice| notice.is_in_bubble());
        let next_change = self.overlay.update(inputs, place, notice, surfaces.device(platform)?)?;
        let surface = self.id.surface(SurfaceRole::Overlay);
        let retry = match self.overlay.content(place, inputs.blends).filter(|_| !self.creature.is_hidden()) {
            Some(content) => surfaces.show(platform, surface, content)?,
            None => {
                surfaces.hide(surface.id);
                None
            }
        };
        if retry.is_some() {
            self.overlay.frame_skipped(inputs.now);
        }
        // Panels may have moved under a pointer that has not.
        let again = self.overlay.find_pointer().then_some(inputs.now);
        Ok(earliest([next_change, retry.map(|wait| inputs.now + wait), again]))
    }

    /// For when the pet is moved or hidden, or its menu opens.
    fn close_card_and_bubble_notice(&mut self) {
        self.overlay.close_card();
        self.notices.retain(|notice| !notice.is_in_bubble());
    }
}
