//! What stands above the pet: marks, bubbles, the card and labels, and what a click on them asks for.

mod health;
mod hover;
mod panels;
mod request;
mod tail;
mod tallies;

use std::mem;
use std::time::Duration;

use codogotchi_core::creature::earliest;
use codogotchi_core::geometry::{Desktop, Logical, Point, Rect, vec2};
use codogotchi_core::line_up;
use codogotchi_core::placement::Place;
use codogotchi_core::request::{Answer, RequestId};
use codogotchi_core::session::SessionKey;
use codogotchi_engine::{Action, EngineState, Selection};
use codogotchi_overlay::{HitTarget, Panel};
use codogotchi_platform::{Button, Platform, PointerAction};
use codogotchi_render::RenderError;

use self::hover::Hover;
use self::panels::{Layout, SessionPanel, ShownRequests};
#[cfg(test)]
pub use self::request::DEAD_FOR;
use self::request::RequestPanel;
use self::tallies::Announcements;
use crate::graphics::{Device, PanelStack, SurfaceContent};
use crate::legible_names;
use crate::notice::Notice;
use crate::pet::{FrameInputs, Share};

const HEARTS_SHOW: Duration = Duration::from_secs(4);
/// For this long after the pointer has moved on the pet or the overlay, it may be on its way to a row.
const ORDER_KEPT: Duration = Duration::from_secs(3);

/// What a click asks for.
pub enum Click {
    Action(Action),
    /// It is no action, since those can come from a command too.
    Answer(RequestId, Answer),
}

#[derive(Default)]
pub struct SessionOverlay {
    hover: Hover,
    request: RequestPanel,
    panels: Vec<SessionPanel>,
    /// Of the rows, from the pet outwards.
    order: Vec<SessionKey>,
    order_kept_until: Option<Duration>,
    /// As last aimed, which is nearly always still right.
    tail_offset: f64,
    stacks_upwards: bool,
    stack: PanelStack,
    /// How far each panel has moved away from the pet, to be clear of other pets and their panels.
    lifts: Vec<i32>,
    /// `None` once the panels must be made again.
    made_for: Option<Layout>,
    /// When an age on them changes.
    stale_at: Option<Duration>,
    pointer: Option<Point<f64, Desktop>>,
    /// Where it last moved on the pet itself.
    pointer_on_pet: Option<Point<f64, Desktop>>,
    /// The number of the panel under the pointer, and what in it.
    pointed: Option<(usize, Option<HitTarget>)>,
    pressed: Option<(SessionKey, HitTarget)>,
    is_pressed_on_missed: bool,
    /// In rows of the card.
    scrolled: f64,
    half_hearts: Option<u8>,
    hearts_until: Option<Duration>,
    announcements: Announcements,
}

impl SessionOverlay {
    pub fn state_changed(&mut self, state: &EngineState, share: &Share, now: Duration) {
        self.made_for = None;
        self.announcements.state_changed(state, share, now);
        let health = &state.snapshot.health;
        let half_hearts = (health.enabled && share.is_first).then_some(health.half_hearts);
        if let (Some(before), Some(after)) = (mem::replace(&mut self.half_hearts, half_hearts), half_hearts)
            && before != after
        {
            self.hearts_until = Some(now + HEARTS_SHOW);
        }
    }

    pub fn requests_changed(&mut self) {
        self.made_for = None;
    }

    pub fn frame_skipped(&mut self, now: Duration) {
        self.request.frame_skipped(now);
    }

    /// The session whose request is shown in full.
    pub fn shown_request(&self) -> Option<&SessionKey> {
        self.request.session()
    }

    pub fn release_graphics(&mut self) {
        self.request.disarm();
        self.stack = PanelStack::default();
        self.made_for = None;
    }

    pub fn is_card_open(&self) -> bool {
        self.hover.is_open()
    }

    /// Whether the pointer is on the pet or a panel, or the card has yet to close.
    pub fn has_pointer(&self) -> bool {
        self.hover != Hover::Closed || self.pointer.is_some()
    }

    pub fn frames(&self) -> &[Rect<i32, Desktop>] {
        self.stack.frames()
    }

    pub fn close_card(&mut self) {
        self.hover = Hover::Closed;
        self.pointer = None;
        self.request.disarm();
    }

    pub fn pointer_on_pet(&mut self, now: Duration, at: Point<f64, Desktop>, action: PointerAction) {
        match action {
            PointerAction::Moved => {
                self.pointer_on_pet = Some(at);
                self.order_kept_until = Some(now + ORDER_KEPT);
                self.hover.enter(now, true);
            }
            PointerAction::Left => self.hover.leave(now),
            _ => {}
        }
    }

    /// A still pointer leaves the pet too, when a row with another outline plays or a window passes over it.
    pub fn keep_card_for_still_pointer(&mut self, now: Duration, place: Place, platform: &dyn Platform) {
        let Some(last) = self.pointer_on_pet.filter(|&last| place.cell.to_f64().contains(last)) else { return };
        self.hover.put_off_closing(now, || platform.pointer().is_some_and(|at| at.distance_to(last) < 1.0));
    }

    pub fn pointer(&mut self, now: Duration, at: Point<f64, Desktop>, action: PointerAction) -> Option<Click> {
        self.pointer = (action != PointerAction::Left).then_some(at);
        self.find_pointer();
        match action {
            PointerAction::Left => self.hover.leave(now),
            PointerAction::Moved => {
                let is_on_marks = self.pointed_panel().is_some_and(|it| matches!(it.panel, Panel::Marks(_)));
                self.order_kept_until = Some(now + ORDER_KEPT);
                self.hover.enter(now, is_on_marks);
            }
            PointerAction::Scrolled(notches) if self.pointer_in_request().is_some() => {
                self.request.scroll(notches);
                self.made_for = None;
            }
            PointerAction::Scrolled(notches) => {
                self.scrolled += if self.stacks_upwards { notches } else { -notches };
                self.made_for = None;
            }
            PointerAction::Pressed(Button::Primary) => {
                self.pressed = self.pointed_session();
                self.is_pressed_on_missed = self.is_on_missed();
                self.request.press(now);
            }
            PointerAction::Released(Button::Primary) => {
                self.made_for = None;
                return self.request.release(now).or_else(|| self.click_on_session().map(Click::Action));
            }
            PointerAction::Pressed(_) | PointerAction::Released(_) => {}
        }
        None
    }

    fn click_on_session(&mut self) -> Option<Action> {
        if mem::take(&mut self.is_pressed_on_missed) && self.is_on_missed() {
            return Some(Action::MarkHistorySeen);
        }
        let (key, target) = self.pressed.take().filter(|pressed| Some(pressed) == self.pointed_session().as_ref())?;
        Some(match target {
            HitTarget::Dismiss(_) => Action::Dismiss(Selection::Key(key)),
            HitTarget::Session(_) => {
                self.hover = Hover::Closed;
                Action::Jump(Selection::Key(key))
            }
        })
    }

    #[cfg(test)]
    pub fn panels(&self) -> impl Iterator<Item = (&Panel, &codogotchi_overlay::Emphasis)> {
        self.panels.iter().map(|it| (&it.panel, &it.emphasis))
    }

    fn pointed_panel(&self) -> Option<&SessionPanel> {
        self.panels.get(self.pointed?.0)
    }

    fn request_panel(&self) -> Option<usize> {
        self.panels.iter().position(|it| it.emphasis.request.is_some())
    }

    /// From the top of the request's box, which lies below its session's row.
    fn pointer_in_request(&self) -> Option<Point<f32, Logical>> {
        let panel = self.request_panel().filter(|&panel| self.pointed.is_some_and(|(pointed, _)| pointed == panel))?;
        let row = self.stack.area_of(panel, HitTarget::Session(0))?;
        Some(self.stack.point_within(panel, self.pointer?)? - vec2(0.0, row.max_y()))
    }

    /// Whether the pointer is on "While you were away", which is counted after the last session.
    fn is_on_missed(&self) -> bool {
        let after_the_last = self.pointed_panel().map(|it| HitTarget::Dismiss(it.sessions.len()));
        after_the_last.is_some() && self.pointed.and_then(|(_, target)| target) == after_the_last
    }

    fn pointed_session(&self) -> Option<(SessionKey, HitTarget)> {
        let target = self.pointed?.1?;
        let (HitTarget::Session(index) | HitTarget::Dismiss(index)) = target;
        Some((self.pointed_panel()?.sessions.get(index)?.clone(), target))
    }

    /// Returns whether the pointer is now on something else.
    pub fn find_pointer(&mut self) -> bool {
        let pointed = self.pointer.and_then(|pointer| self.stack.hit(pointer));
        let mut has_changed = mem::replace(&mut self.pointed, pointed) != pointed;
        has_changed |= self.request.point_at(self.pointer_in_request());
        if has_changed {
            self.made_for = None;
        }
        has_changed
    }

    /// Brings the panels up to date, and returns when to call again.
    pub fn update(
        &mut self,
        inputs: &FrameInputs,
        place: Place,
        notice: Option<&Notice>,
        device: &mut dyn Device,
    ) -> Result<Option<Duration>, RenderError> {
        let now = inputs.now;
        let hover_changes_at = self.hover.advance(now);
        self.hearts_until.take_if(|until| *until <= now);
        self.order_kept_until.take_if(|until| *until <= now);
        self.stacks_upwards = place.stacks_upwards();
        let is_on_list = self.pointed_panel().is_some_and(|it| matches!(it.panel, Panel::Card(_)));
        let (announced, announced_until) = self.announcements.advance(now, inputs.behaviour.reduced_motion);
        let layout = Layout {
            place,
            tour_stop: inputs.tour_stop,
            is_card_open: self.hover.is_open(),
            is_card_pinned: inputs.state.config.pin_card,
            shows_hearts: self.hearts_until.is_some(),
            announced,
            keeps_order: is_on_list || self.order_kept_until.is_some(),
            notice: notice.map(|notice| notice.blocks.clone()).unwrap_or_default(),
        };
        if self.made_for.as_ref() != Some(&layout) || self.stale_at.is_some_and(|stale_at| stale_at <= now) {
            self.make_panels(inputs, &layout, device)?;
        }
        // Nothing moves from under the pointer: the other pets' panels make way instead.
        if !self.hover.is_open()
            && self.pointer.is_none()
            && let Some(lifts) = line_up::lifts(place, &place.stack(&self.stack.sizes()), &inputs.neighbours.covered)
        {
            self.lifts = lifts;
        }
        if let Some(index) = self.request_panel()
            && let Some(&frame) = self.lay_out(place).get(index)
            && self.request.placed(frame, now)
        {
            self.make_panels(inputs, &layout, device)?;
        }
        self.made_for = Some(layout);
        let changes = [hover_changes_at, self.stale_at, self.hearts_until, self.order_kept_until];
        Ok(earliest([earliest(changes), announced_until, self.request.live_at()]))
    }

    fn make_panels(
        &mut self,
        inputs: &FrameInputs,
        layout: &Layout,
        device: &mut dyn Device,
    ) -> Result<(), RenderError> {
        let (config, place) = (&inputs.state.config, layout.place);
        // The engine may hear of a change to the settings before whatever gathers requests does.
        let shows_requests = config.shows_request_text() && !config.presenting;
        let all = if shows_requests { inputs.requests } else { &[] };
        let blocked =
            shows_requests.then(|| request::candidates(&inputs.share.overview(inputs.state), layout.is_card_open));
        self.request.choose(&blocked.unwrap_or_default(), all, !config.answering, inputs.now);
        let has_request = self.request.session().is_some();
        let content = has_request.then(|| self.request.content(layout.request_lines(), self.stack.typesetter()));
        let requests = ShownRequests { all, panel: &self.request, content: content.flatten() };

        let made = layout.panels(inputs, &requests, &mut self.scrolled, &self.order);
        (self.panels, self.order) = (made.panels, made.order);
        for it in &mut self.panels {
            legible_names::in_panel(&mut it.panel, &it.sessions, &mut self.stack);
        }
        self.stale_at = earliest([made.changes_in.map(|wait| inputs.now + wait), self.request.hides_answered_until()]);
        self.highlight_pointed();
        self.draw_panels(place, device)?;
        if let Some(offset) = tail::aim(&self.panels, &self.stack, place)
            && (offset - self.tail_offset).abs() > 0.25
        {
            self.tail_offset = offset;
            self.draw_panels(place, device)?;
        }
        Ok(())
    }

    fn draw_panels(&mut self, place: Place, device: &mut dyn Device) -> Result<(), RenderError> {
        tail::set(&mut self.panels, place, self.tail_offset);
        self.stack.set_panels(device, self.panels.iter().map(|it| (&it.panel, &it.emphasis)), place.monitor)
    }

    /// `None` with nothing to show.
    pub fn content(&mut self, place: Place, blends: bool) -> Option<SurfaceContent> {
        self.stack.content_at(self.lay_out(place), place.monitor, blends)
    }

    fn lay_out(&self, place: Place) -> Vec<Rect<i32, Desktop>> {
        let lift = |index: usize| self.lifts.get(index).or(self.lifts.last()).copied().unwrap_or(0);
        let lifted = |(index, frame)| match lift(index) {
            0 => frame,
            lift => place.monitor.confine(line_up::lifted(place, frame, lift)),
        };
        place.stack(&self.stack.sizes()).into_iter().enumerate().map(lifted).collect()
    }

    /// Lights both the mark and the row of the session under the pointer.
    fn highlight_pointed(&mut self) {
        if let Some((session, _)) = self.pointed_session() {
            for each in &mut self.panels {
                each.emphasis.lit = each.sessions.iter().position(|key| *key == session);
            }
        }
        let Some((index, target)) = self.pointed else { return };
        match self.panels.get_mut(index).map(|it| &mut it.panel) {
            Some(Panel::Marks(marks)) => marks.pointed = target,
            Some(Panel::Card(card)) => card.pointed = target,
            _ => {}
        }
    }
}
