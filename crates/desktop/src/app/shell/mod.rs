//! The ways to the pet other than the hand: its menu, the tray icon and screen readers.
//!
//! None of it starts before the first frame, and none of it has a timer unless a menu or a notice is open.

mod props;
mod stock;

use std::sync::mpsc::Receiver;
use std::thread;
use std::time::Duration;

use codogotchi_core::geometry::{Desktop, Point};
use codogotchi_core::placement::Place;
use codogotchi_engine::Snapshot;
use codogotchi_store::{Config, Home, Request};

pub use self::props::Props;
use self::stock::Stock;
use super::stage::Stage;
use crate::access::{Description, Herald};
use crate::error::DesktopError;
use crate::menu::{self, Action, Facts, Item, Notice, Popup, Reaction, errand};
use crate::platform::{Button, Input, MENU, NOTICE, PET, Platform, PointerAction, Waker};
use crate::services::{Event, Face, Post, Services};

/// How things stand at one step.
pub struct Standing<'a> {
    pub config: &'a Config,
    /// Of the pet that is worn.
    pub selector: &'a str,
    pub name: &'a str,
    pub scale: f64,
    pub is_hidden: bool,
    pub place: Option<Place>,
    pub blends: bool,
}

/// What the application must do for the menu.
#[derive(Default)]
pub struct Wishes {
    pub requests: Vec<Request>,
    /// The setting was chosen again, so it takes over from the command line although it has not changed.
    pub restores_pet: bool,
    pub restores_scale: bool,
}

#[derive(Clone, Copy)]
enum Opening {
    Pressed,
    /// The menu opens here once the stock has been taken.
    Released(Point<f64, Desktop>),
}

pub struct Shell {
    home: Home,
    post: Post,
    events: Receiver<Event>,
    services: Option<Services>,
    stock: Stock,
    herald: Herald,
    has_tray: bool,
    /// What the tray was last given.
    face: Option<Face>,
    /// The scale and whether the pet was hidden, when the tray and the reader were last brought up to date.
    published: Option<(f64, bool)>,
    may_have_reader: bool,
    system_reduces_motion: bool,
    opening: Option<Opening>,
    popup: Option<Popup>,
    /// With the time at which it goes.
    notice: Option<(Notice, Duration)>,
}

impl Shell {
    pub fn new(home: Home, waker: Waker) -> Self {
        let (post, events) = Post::open(waker);
        Self {
            stock: Stock::new(home.clone(), post.clone()),
            home,
            post,
            events,
            services: None,
            herald: Herald::default(),
            has_tray: false,
            face: None,
            published: None,
            may_have_reader: false,
            system_reduces_motion: false,
            opening: None,
            popup: None,
            notice: None,
        }
    }

    pub fn system_reduces_motion(&self) -> bool {
        self.system_reduces_motion
    }

    /// Whether our own menu is open, or one is about to be.
    pub fn has_menu(&self) -> bool {
        self.popup.is_some() || matches!(self.opening, Some(Opening::Released(_)))
    }

    /// Returns whether the input was meant for the menu or a notice alone.
    pub fn input(&mut self, input: Input, now: Duration) -> bool {
        use PointerAction::{Pressed, Released};
        match input {
            Input::PopupDismissed => self.popup = None,
            Input::Pointer { surface: MENU, at, action } => {
                match self.popup.as_mut().map_or(Reaction::Stay, |popup| popup.pointer(at, action, now)) {
                    Reaction::Stay => return true,
                    Reaction::Close => {}
                    Reaction::Choose(action) => self.post.send(Event::Chosen(action)),
                }
                self.popup = None;
            }
            Input::Pointer { surface: NOTICE, action, .. } => {
                self.notice.take_if(|_| matches!(action, Released(_)));
            }
            Input::Pointer { surface: PET, action: Pressed(Button::Secondary), .. } => {
                (self.opening, self.popup) = (Some(Opening::Pressed), None);
                self.stock.refresh();
            }
            Input::Pointer { surface: PET, action: Released(Button::Secondary), at } => {
                self.opening = self.opening.map(|_| Opening::Released(at));
            }
            Input::Pointer { action: Pressed(_), .. } => {
                (self.opening, self.popup) = (None, None);
                return false;
            }
            _ => return false,
        }
        true
    }

    /// Call it when the sessions or the settings may have changed.
    pub fn follow(&mut self, snapshot: &Snapshot, config: &Config) {
        self.herald.follow(snapshot.situation, snapshot.sessions.calling(), !config.presenting);
        self.published = None;
    }

    pub fn receive(&mut self, config: &Config, now: Duration) -> Wishes {
        let mut wishes = Wishes::default();
        while let Ok(event) = self.events.try_recv() {
            self.published = None;
            match event {
                Event::Chosen(action) => self.carry_out(action, config, &mut wishes, now),
                Event::Tray(is_present) => {
                    self.has_tray = is_present;
                    self.restock_tray();
                }
                Event::TrayVisited => self.restock_tray(),
                Event::ReaderPossible => self.may_have_reader = true,
                Event::ReducesMotion(reduces) => self.system_reduces_motion = reduces,
                Event::Stocked(inventory) => self.stock.deliver(*inventory),
                Event::ErrandDone(notice) => {
                    // A native menu ticks whatever was clicked, whether or not that worked.
                    self.face = None;
                    self.restock_tray();
                    notice.into_iter().for_each(|notice| self.tell(notice, now));
                }
            }
        }
        wishes
    }

    fn carry_out(&mut self, action: Action, config: &Config, wishes: &mut Wishes, now: Duration) {
        match &action {
            // These must work on a full disk too.
            Action::Ask(request) => {
                if *request == Request::Hide && !self.has_tray {
                    self.tell(
                        Notice::done("The pet is hidden", ["Launch codogotchi again to bring it back.".into()]),
                        now,
                    );
                }
                return wishes.requests.push(*request);
            }
            Action::Set(key, value) if key == "pet" => wishes.restores_pet |= value.as_str() == config.pet.as_deref(),
            Action::Set(key, value) if key == "scale" => wishes.restores_scale |= value.as_f64() == Some(config.scale),
            _ => {}
        }
        let (home, post) = (self.home.clone(), self.post.clone());
        in_background(move || post.send(Event::ErrandDone(errand::run(&home, action))));
    }

    fn tell(&mut self, notice: Notice, now: Duration) {
        let until = now + notice.reading_time();
        self.notice = Some((notice, until));
    }

    fn restock_tray(&mut self) {
        if self.has_tray {
            self.stock.refresh();
        }
    }

    /// Call it after the pet's own frame. Returns when to call again.
    pub fn show(
        &mut self,
        standing: &Standing,
        props: &mut Props,
        stage: &mut Stage,
        platform: &mut dyn Platform,
        now: Duration,
    ) -> Result<Option<Duration>, DesktopError> {
        self.services.get_or_insert_with(|| Services::start(&self.post));
        if self.stock.follow_pet(standing.selector) {
            self.published = None;
            self.restock_tray();
        }
        let state = Some((standing.scale, standing.is_hidden));
        if std::mem::replace(&mut self.published, state) != state || self.may_have_reader && !props.has_voice() {
            self.publish(standing, props, stage);
        }
        self.open_menu(standing, stage, platform, now);
        self.popup.take_if(|popup| popup.closes_at() <= now || standing.is_hidden || standing.place.is_none());
        self.notice.take_if(|(_, until)| *until <= now);
        let notice = self.notice.as_ref().map(|(notice, _)| &notice.card).zip(standing.place);
        let retry = props.show(self.popup.as_ref(), notice, standing.blends, stage, platform)?;
        let ends = [self.popup.as_ref().map(Popup::closes_at), self.notice.as_ref().map(|(_, until)| *until)];
        Ok(ends.into_iter().chain([retry.map(|wait| now + wait)]).flatten().min())
    }

    fn publish(&mut self, standing: &Standing, props: &mut Props, stage: &Stage) {
        let tidings = self.herald.tidings();
        if let Some(place) = standing.place.filter(|_| self.may_have_reader) {
            let size = place.monitor.pixels(place.cell.size);
            props.describe(
                Description { name: standing.name.into(), tidings: tidings.clone(), size },
                stage,
                &self.post,
            );
        }
        let Some(items) = self.has_tray.then(|| self.items(standing)).flatten() else { return };
        let tooltip = tidings.call.clone().unwrap_or_else(|| standing.name.into());
        let face = Face { items, needs_you: tidings.call.is_some(), tooltip };
        if let Some(services) = self.services.as_mut().filter(|_| self.face.as_ref() != Some(&face)) {
            services.show_tray(self.face.insert(face).clone());
        }
    }

    fn open_menu(&mut self, standing: &Standing, stage: &Stage, platform: &dyn Platform, now: Duration) {
        let Some(Opening::Released(at)) = self.opening.filter(|_| self.stock.is_current()) else { return };
        self.opening = None;
        let (Some(items), Some(pet), Some(services)) =
            (self.items(standing), stage.handle(crate::platform::Role::Pet), &mut self.services)
        else {
            return;
        };
        let ours_to_draw = services.pop_up(items, pet).zip(platform.monitors());
        self.popup = ours_to_draw.map(|(items, monitors)| Popup::open(items, at.to_i32(), monitors.nearest(at), now));
    }

    fn items(&self, &Standing { config, scale, is_hidden, .. }: &Standing) -> Option<Vec<Item>> {
        let needs_you = self.herald.tidings().call.is_some();
        Some(menu::items(&Facts { config, inventory: self.stock.inventory()?, scale, is_hidden, needs_you }))
    }
}

/// Returns whether the work began.
fn in_background(work: impl FnOnce() + Send + 'static) -> bool {
    let started = thread::Builder::new().name("menu".into()).spawn(work);
    started.inspect_err(|error| log::warn!("cannot start a thread for the menu: {error}")).is_ok()
}
