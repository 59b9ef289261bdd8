//! The right-click menu, the tray icon and screen readers: keeps each up to date, and opens the menu.
//!
//! None of it starts before the first frame, and none of it has a timer unless a menu is open.

mod alert_items;
mod announcer;
mod data;
mod data_loader;
mod items;
mod popup;
#[cfg(test)]
mod tests;

use std::mem;
use std::time::Duration;

use codogotchi_core::creature::earliest;
use codogotchi_core::geometry::{Desktop, Point};
use codogotchi_core::placement::Place;
use codogotchi_engine::{Action, EngineState};
use codogotchi_overlay::{Emphasis, Panel};
use codogotchi_platform::{Platform, PointerAction, SurfaceId};
use codogotchi_system::{EventSender, MenuItem, PetDescription, ScreenReaderAdapter, Services, TrayBadge, TrayState};
use jiff::Timestamp;

use self::announcer::Announcer;
pub use self::data::MenuData;
use self::data_loader::MenuDataLoader;
pub use self::data_loader::ReadMenuData;
use self::items::MenuFacts;
use self::popup::{Popup, PopupResponse};
use crate::app::{Event, EventQueue};
use crate::error::DesktopError;
use crate::graphics::{PanelStack, Surfaces};
use crate::legible_names;
use crate::pet::{PetId, SurfaceRole};

pub type StartServices = Box<dyn Fn(&EventSender) -> Box<dyn Services>>;

/// What the menu needs to know of the application at one step.
pub struct MenuState<'a> {
    pub engine: &'a EngineState,
    pub pet_selector: &'a str,
    pub pet_name: &'a str,
    /// In force, which the command line may have set.
    pub scale: f64,
    pub is_hidden: bool,
    pub place: Option<Place>,
    /// The pet whose window screen readers are given.
    pub described_pet: PetId,
    pub blends: bool,
    pub wall_time: Timestamp,
}

#[derive(Clone, Copy)]
enum RightClick {
    Pressed,
    /// The menu opens here once its data has been read.
    Released(Point<f64, Desktop>),
}

pub struct Menus {
    start_services: StartServices,
    services: Option<Box<dyn Services>>,
    system_events: EventSender,
    loader: MenuDataLoader,
    announcer: Announcer,
    /// Updating the announcer takes longer with more sessions, so it waits until the pet's frame is drawn.
    is_announcer_stale: bool,
    has_tray: bool,
    /// What the tray was last given.
    tray: Option<(TrayState, TrayBadge)>,
    /// The scale and whether the pet was hidden, when the tray and the screen reader were last brought up to date.
    published: Option<(f64, bool)>,
    may_have_screen_reader: bool,
    screen_reader: Option<(PetId, ScreenReaderAdapter)>,
    /// The last one to be right-clicked.
    pet: PetId,
    right_click: Option<RightClick>,
    popup: Option<Popup>,
    /// Kept, with its fonts, only while the popup shows.
    popup_surface: Option<(SurfaceId, Box<PanelStack>)>,
}

impl Menus {
    pub fn new(start_services: StartServices, read_data: ReadMenuData, queue: EventQueue) -> Self {
        Self {
            start_services,
            services: None,
            loader: MenuDataLoader::new(read_data, queue.clone()),
            system_events: EventSender::new(move |event| queue.send(Event::System(event))),
            announcer: Announcer::default(),
            is_announcer_stale: false,
            has_tray: false,
            tray: None,
            published: None,
            may_have_screen_reader: ScreenReaderAdapter::IS_NEEDED_AT_ONCE,
            screen_reader: None,
            pet: PetId::FIRST,
            right_click: None,
            popup: None,
            popup_surface: None,
        }
    }

    /// The pet whose menu was last opened. It shows any notice about a choice.
    pub fn pet(&self) -> PetId {
        self.pet
    }

    pub fn has_tray(&self) -> bool {
        self.has_tray
    }

    /// Whether our own popup is open, or a menu is about to be.
    pub fn is_open(&self) -> bool {
        self.popup.is_some() || matches!(self.right_click, Some(RightClick::Released(_)))
    }

    /// The right button went down on a pet.
    pub fn prepare(&mut self, pet: PetId) {
        self.pet = pet;
        self.right_click = Some(RightClick::Pressed);
        self.loader.refresh();
    }

    /// The right button came up again.
    pub fn open_at(&mut self, at: Point<f64, Desktop>) {
        self.right_click = self.right_click.map(|_| RightClick::Released(at));
    }

    /// Also forgets a menu that was about to open.
    pub fn close(&mut self) {
        self.right_click = None;
        self.popup = None;
    }

    pub fn close_popup(&mut self) {
        self.popup = None;
    }

    /// Returns what was chosen.
    pub fn pointer_on_popup(
        &mut self,
        now: Duration,
        at: Point<f64, Desktop>,
        action: PointerAction,
    ) -> Option<Action> {
        let chosen = match self.popup.as_mut()?.pointer(at, action, now) {
            PopupResponse::Stay => return None,
            PopupResponse::Close => None,
            PopupResponse::Choose(action) => Some(action),
        };
        self.popup = None;
        chosen
    }

    pub fn state_changed(&mut self) {
        self.is_announcer_stale = true;
        self.published = None;
    }

    pub fn set_tray_available(&mut self, is_available: bool) {
        self.has_tray = is_available;
        // A tray that has come back may have been given nothing yet.
        self.tray = None;
        self.refresh_tray_data();
    }

    pub fn refresh_tray_data(&mut self) {
        self.published = None;
        if self.has_tray {
            self.loader.refresh();
        }
    }

    pub fn set_data(&mut self, data: MenuData) {
        self.published = None;
        self.loader.set_data(data);
    }

    pub fn allow_screen_reader(&mut self) {
        self.may_have_screen_reader = true;
    }

    /// A native menu ticks whatever was clicked, whether or not that worked, so the tray is given its menu again.
    pub fn choice_done(&mut self) {
        self.tray = None;
        self.refresh_tray_data();
    }

    /// Call it before that pet's surfaces close.
    pub fn pet_left(&mut self, pet: PetId) {
        self.screen_reader.take_if(|(described, _)| *described == pet);
        if self.pet == pet {
            self.close();
            self.popup_surface = None;
        }
    }

    /// Call it before the device and the surfaces go.
    pub fn release_graphics(&mut self) {
        // On Linux it does not depend on its window, and so goes on announcing for a hidden pet.
        if cfg!(any(windows, target_os = "macos")) {
            self.screen_reader = None;
        }
        self.popup_surface = None;
    }

    /// Returns when to call again.
    pub fn draw(
        &mut self,
        state: &MenuState,
        surfaces: &mut Surfaces,
        platform: &mut dyn Platform,
        now: Duration,
    ) -> Result<Option<Duration>, DesktopError> {
        if self.services.is_none() {
            self.services = Some((self.start_services)(&self.system_events));
        }
        if mem::take(&mut self.is_announcer_stale) {
            self.announcer.follow(&state.engine.overview());
        }
        if self.loader.follow_pet(state.pet_selector) {
            self.refresh_tray_data();
        }
        self.screen_reader.take_if(|(described, _)| *described != state.described_pet);
        let to_publish = Some((state.scale, state.is_hidden));
        if self.published != to_publish || self.may_have_screen_reader && self.screen_reader.is_none() {
            self.published = to_publish;
            self.update_screen_reader(state, surfaces);
            self.update_tray(state);
        }
        self.open_if_ready(state, surfaces, platform, now);
        self.popup.take_if(|popup| popup.closes_at() <= now || state.is_hidden || state.place.is_none());
        let retry = self.draw_popup(state.blends, surfaces, platform)?;
        Ok(earliest([self.popup.as_ref().map(Popup::closes_at), retry.map(|wait| now + wait)]))
    }

    fn update_screen_reader(&mut self, state: &MenuState, surfaces: &Surfaces) {
        let Some(place) = state.place.filter(|_| self.may_have_screen_reader) else { return };
        let description = PetDescription {
            name: state.pet_name.into(),
            state: self.announcer.state.clone(),
            needs_you: self.announcer.who_needs_you.is_some(),
            announcement: self.announcer.announcement.clone(),
            size: place.monitor.pixels(place.cell.size),
        };
        if let Some((_, screen_reader)) = &mut self.screen_reader {
            screen_reader.describe(description);
        } else if let Some(window) = surfaces.handle(state.described_pet.surface_id(SurfaceRole::Pet)) {
            let adapter = ScreenReaderAdapter::attach(&*window, description, self.system_events.clone());
            self.screen_reader = Some((state.described_pet, adapter));
        }
    }

    fn update_tray(&mut self, state: &MenuState) {
        if !self.has_tray {
            return;
        }
        let (Some(items), Some(services)) = (self.items(state), &mut self.services) else { return };
        let who_needs_you = self.announcer.who_needs_you.as_deref();
        let tooltip = who_needs_you.unwrap_or(state.pet_name).to_owned();
        let items = [items::sessions(&self.announcer.sessions), items].concat();
        let tray = TrayState { items, needs_you: who_needs_you.is_some(), tooltip };
        let with_badge = Some((tray.clone(), self.announcer.badge));
        if self.tray != with_badge {
            self.tray = with_badge;
            services.show_tray_with_badge(tray, self.announcer.badge);
        }
    }

    fn open_if_ready(&mut self, state: &MenuState, surfaces: &Surfaces, platform: &dyn Platform, now: Duration) {
        let Some(RightClick::Released(at)) = self.right_click.filter(|_| !self.loader.is_reading()) else { return };
        self.right_click = None;
        let pet_surface = self.pet.surface_id(SurfaceRole::Pet);
        let (Some(data), Some(place), Some(monitors)) = (self.loader.data(), state.place, platform.monitors()) else {
            return;
        };
        let drawn_items = self.items_of(&legible_names::in_menu(data), state);
        let popup = Popup::open(drawn_items, place.cell, at.to_i32(), monitors.nearest(at), now);
        let items = self.items_of(data, state);
        let (Some(window), Some(window_frame), Some(services)) =
            (surfaces.handle(pet_surface), surfaces.frame(pet_surface), &mut self.services)
        else {
            return;
        };
        // An OS's own menu is about as large as ours, and so goes where ours would.
        let has_no_menu = services.pop_up_at(items, window, window_frame, popup.frame().origin).is_some();
        self.popup = has_no_menu.then_some(popup);
    }

    /// Returns how soon to call again, if a frame could not be drawn.
    fn draw_popup(
        &mut self,
        blends: bool,
        surfaces: &mut Surfaces,
        platform: &mut dyn Platform,
    ) -> Result<Option<Duration>, DesktopError> {
        let surface = self.pet.surface(SurfaceRole::Menu);
        if let Some((id, _)) = self.popup_surface.take_if(|(id, _)| self.popup.is_none() || *id != surface.id) {
            surfaces.hide(id);
        }
        let Some(popup) = &self.popup else { return Ok(None) };
        let (_, panels) = self.popup_surface.get_or_insert_with(|| (surface.id, Box::default()));
        panels.set_panels(
            surfaces.device(platform)?,
            [(&Panel::Menu(popup.page()), &Emphasis::default())],
            popup.monitor(),
        )?;
        let frames = vec![popup.frame(); panels.sizes().len()];
        match panels.content_at(frames, popup.monitor(), blends) {
            Some(content) => surfaces.show(platform, surface, content),
            None => Ok(None),
        }
    }

    fn items(&self, state: &MenuState) -> Option<Vec<MenuItem>> {
        Some(self.items_of(self.loader.data()?, state))
    }

    fn items_of(
        &self,
        data: &MenuData,
        &MenuState { engine, scale, is_hidden, wall_time, .. }: &MenuState,
    ) -> Vec<MenuItem> {
        let (needs_you, has_alerts) = (self.announcer.who_needs_you.is_some(), self.announcer.has_alerts());
        items::items(&MenuFacts { config: &engine.config, data, wall_time, scale, is_hidden, needs_you, has_alerts })
    }
}
