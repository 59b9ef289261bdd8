//! Takes in what the engine, the OS's services and other threads have sent since the last step.

use std::mem;

use codogotchi_core::time::later;
use codogotchi_engine::{Action, Update};
use codogotchi_store::config::Key;
use codogotchi_store::{Config, Request};
use codogotchi_system::SystemEvent;

use super::App;
use super::action_notices::notice_for;
use super::demo::Demo;
use super::events::{Event, Trigger};
use super::hiding::Hiding;
use crate::notice::Notice;
use crate::pet::PetInstance;

impl App {
    pub(super) fn receive_updates(&mut self) {
        if let Some(update) = self.engine.take_update() {
            self.apply_update(update);
        }
        if let Some(requests) = self.request_source.take_changed() {
            self.requests = requests;
            self.pets.all_mut().iter_mut().for_each(PetInstance::requests_changed);
        }
        while let Ok(event) = self.events.try_recv() {
            self.apply_event(event);
        }
    }

    fn apply_update(&mut self, update: Update) {
        let before = mem::replace(&mut self.state, update.state);
        self.has_update = true;
        self.pets.mark_stale();
        self.menus.state_changed();
        if before.config != self.state.config {
            self.apply_settings(&before.config);
        }
        if update.pet_files_changed {
            self.sprites.reload();
        }
        for request in update.requests {
            match self.state.hide_ends_at.filter(|_| request == Request::Hide) {
                Some(end) => self.hiding = Hiding::Until(end),
                None => self.apply_request(request),
            }
        }
    }

    fn apply_settings(&mut self, before: &Config) {
        let config = &self.state.config;
        self.desktop.forget();
        self.sprites.follow_settings(config);
        // While the wheel still turns, this is what an earlier pause saved.
        if before.scale != config.scale && self.size.save_at().is_none() {
            self.size.scale = config.scale;
        }
        if before.pet != config.pet {
            self.sprites.choose(config.pet.clone());
        }
    }

    fn apply_request(&mut self, request: Request) {
        match request {
            Request::Show => {
                self.show_pets();
                self.demo = None;
            }
            Request::Hide => self.hiding = Hiding::UntilShown,
            Request::Stop => self.is_closing = true,
            Request::ResetPosition => self.pets.go_home(),
            Request::LoseDevice => {
                if let Some(device) = self.surfaces.opened_device() {
                    device.destroy();
                }
            }
            Request::Demo => {
                self.show_pets();
                self.demo.get_or_insert(Demo::requested(self.clock.wall_time()));
            }
        }
    }

    fn show_pets(&mut self) {
        self.hiding = Hiding::Off;
        for pet in self.pets.all_mut() {
            pet.show_for_a_while(self.clock.elapsed());
        }
    }

    fn apply_event(&mut self, event: Event) {
        match event {
            Event::System(SystemEvent::Chosen(action)) => self.choose(action),
            Event::System(SystemEvent::TrayAvailable(is_available)) => self.menus.set_tray_available(is_available),
            Event::System(SystemEvent::TrayMenuMayOpen) => self.menus.refresh_tray_data(),
            Event::System(SystemEvent::ScreenReaderPossible) => self.menus.allow_screen_reader(),
            Event::System(SystemEvent::ReducesMotion(reduces)) => self.system_reduces_motion = reduces,
            Event::MenuDataRead(data) => self.menus.set_data(*data),
            Event::ActionDone { action, trigger, pet, result } => {
                if trigger == Trigger::Menu {
                    self.menus.choice_done();
                }
                if let Some(notice) = notice_for(&action, trigger, result, self.clock.elapsed()) {
                    self.show_notice(pet, notice);
                }
            }
        }
    }

    /// Carries out a choice from a menu, the tray or a screen reader.
    pub(super) fn choose(&mut self, action: Action) {
        let (pet, config) = (self.menus.pet(), &self.state.config);
        match &action {
            // These must work on a full disk too.
            Action::Window(request) => {
                if *request == Request::Hide && !self.menus.has_tray() {
                    let advice = vec!["Launch codogotchi again to bring it back.".to_owned()];
                    self.show_notice(pet, Notice::done("The pet is hidden", advice, self.clock.elapsed()));
                }
                return self.apply_request(*request);
            }
            Action::HideFor(length) => return self.hiding = Hiding::Until(later(self.clock.wall_time(), *length)),
            // Chosen again, a setting takes over from the command line although it does not change.
            Action::Set(Key::Pet, value) if value.as_str() == config.pet.as_deref() => {
                self.sprites.choose(config.pet.clone());
            }
            Action::Set(Key::Scale, value) if value.as_f64() == Some(config.scale) => self.size.scale = config.scale,
            _ => {}
        }
        self.perform(action, Trigger::Menu, pet);
    }
}
