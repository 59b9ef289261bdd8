//! One pass over every surface, and the release of the graphics device when it is lost or unused.

use std::rc::Rc;
use std::time::Duration;

use codogotchi_core::creature::earliest;
use codogotchi_core::showcase::TourStop;
use codogotchi_platform::Platform;
use codogotchi_store::WindowReport;
use codogotchi_system::allocator;

use super::App;
use crate::error::DesktopError;
use crate::graphics::Retry;
use crate::menu::MenuState;
use crate::pet::{Deadline, FrameInputs, RosterInputs};

/// The device is given back once nothing has been on screen for this long.
pub(super) const DEVICE_KEPT_UNUSED: Duration = Duration::from_secs(25);

impl App {
    /// Returns when the picture next changes by itself, or when to try again after a failure.
    pub(super) fn draw_or_recover(&mut self, platform: &mut dyn Platform) -> Result<Option<Duration>, DesktopError> {
        let deadline = match self.recovery.wait(self.clock.elapsed()) {
            Some(until) => Some(until),
            None => match self.draw(platform) {
                Ok(deadline) => earliest([deadline, self.release_graphics_if_unused()]),
                Err(error) => Some(self.recover(error)?),
            },
        };
        self.sprites.start_next_job()?;
        Ok(deadline)
    }

    /// Returns when to try again.
    fn recover(&mut self, error: DesktopError) -> Result<Duration, DesktopError> {
        let api = self.surfaces.opened_device().map(|device| device.api());
        self.release_graphics();
        let now = self.clock.elapsed();
        match self.recovery.failed(now, error, api)? {
            Retry::Without(api) => {
                self.surfaces.pass_over(api);
                Ok(now)
            }
            Retry::At(time) => Ok(time),
        }
    }

    /// Returns when to look again.
    fn release_graphics_if_unused(&mut self) -> Option<Duration> {
        if !self.has_started() || self.surfaces.opened_device().is_none() || self.surfaces.is_any_visible() {
            self.device_unused_since = None;
            return None;
        }
        let now = self.clock.elapsed();
        let release_at = *self.device_unused_since.get_or_insert(now) + DEVICE_KEPT_UNUSED;
        if now < release_at {
            return Some(release_at);
        }
        self.release_graphics();
        allocator::return_free_pages();
        None
    }

    fn release_graphics(&mut self) {
        for pet in self.pets.all_mut() {
            pet.release_graphics();
        }
        self.menus.release_graphics();
        self.sprites.unload_all();
        self.surfaces.close_all_and_device();
        self.device_unused_since = None;
    }

    /// The loader and the engine each wake us when their part is there.
    fn has_started(&self) -> bool {
        self.sprites.chosen().is_some() && self.has_update
    }

    fn draw(&mut self, platform: &mut dyn Platform) -> Result<Option<Duration>, DesktopError> {
        if !self.has_started() {
            // Now, while the pet is decoded on another thread.
            self.surfaces.device(platform)?;
        }
        self.sprites.receive(&self.state.config)?;
        if !self.has_started() {
            return Ok(None);
        }
        self.desktop.refresh(platform, self.state.config.hide_over_full_screen);
        let can_blend = self.surfaces.opened_device().is_none_or(|device| device.can_blend());
        let (now, blends) = (self.clock.elapsed(), self.desktop.composites && can_blend);
        let hiding_ends = self.hiding.advance(self.clock.wall_time()).map(|wait| now + wait);
        self.arrange_pets(now);
        let next_frame = self.draw_pets(now, blends, platform)?;
        while let Some(pet) = self.pets.take_gone() {
            self.menus.pet_left(pet);
            pet.surface_ids().for_each(|id| self.surfaces.close(id));
        }
        self.sprites.keep_for(self.pets.all().iter().map(|pet| &pet.appearance));
        self.sprites.unload_unused(now);

        // After the pets' own frames, which the menus must not delay.
        let (pets, loader) = (self.pets.all(), self.sprites.chosen_loader());
        let menu_state = MenuState {
            engine: &self.state,
            pet_selector: loader.selector(),
            pet_name: loader.name(),
            scale: self.size.scale,
            is_hidden: self.hiding.is_on(),
            place: pets[self.pets.position_of(self.menus.pet())].creature.body.place(),
            described_pet: pets.iter().find(|pet| pet.is_shown()).unwrap_or(&pets[0]).id,
            blends,
            wall_time: self.clock.wall_time(),
        };
        let next_menu_change = self.menus.draw(&menu_state, &mut self.surfaces, platform, now)?;
        self.report();
        Ok(earliest([next_frame, next_menu_change, hiding_ends]))
    }

    fn arrange_pets(&mut self, now: Duration) {
        let Some(chosen) = self.sprites.chosen() else { return };
        let (state, scale, monitors) = (&self.state, self.size.scale, self.desktop.monitors.as_ref());
        self.pets.update(&RosterInputs { state, monitors, scale, chosen_pet_id: chosen.pet_id(), now });
        for pet in self.pets.all_mut() {
            pet.take_size_and_monitors(self.sprites.get(&pet.appearance).unwrap_or(chosen), scale, &self.desktop);
        }
        self.pets.line_up(monitors);
    }

    fn draw_pets(
        &mut self,
        now: Duration,
        blends: bool,
        platform: &mut dyn Platform,
    ) -> Result<Option<Duration>, DesktopError> {
        let (tour_stop, behaviour, count) = (self.tour_stop(now), self.behaviour(), self.pets.all().len());
        let Some(chosen) = self.sprites.chosen() else { return Ok(None) };
        let mut deadlines = Vec::from_iter(tour_stop.map(|stop| Deadline::exactly(stop.ends)));
        for index in 0..count {
            let neighbours = self.pets.neighbours_of(index);
            let pet = &mut self.pets.all_mut()[index];
            let (share, own_sprites) = (Rc::clone(&pet.share), self.sprites.get(&pet.appearance));
            let inputs = FrameInputs {
                now,
                wall_time: self.clock.wall_time(),
                state: &self.state,
                share: &share,
                neighbours,
                requests: &self.requests,
                behaviour,
                sprites: own_sprites.unwrap_or(chosen),
                are_own_sprites: own_sprites.is_some(),
                desktop: &self.desktop,
                blends,
                tour_stop: tour_stop.filter(|_| share.is_first),
                is_menu_open: self.menus.is_open() && self.menus.pet() == pet.id,
                is_hidden: self.hiding.is_on(),
            };
            // If it moves, the pets that were drawn before it need another pass to keep their panels clear of it.
            let covered = (index > 0).then(|| pet.covered());
            let drawn = pet.draw(&inputs, &mut self.surfaces, platform);
            // Even if its overlay then failed: this API works, so that is worth another try.
            if pet.is_shown() {
                self.recovery.succeeded(now);
            }
            let again = covered.is_some_and(|before| before != pet.covered()).then_some(Deadline::exactly(now));
            deadlines.extend(drawn?.into_iter().chain(again));
        }
        Ok(Deadline::shared_wake_up(&deadlines))
    }

    fn tour_stop(&mut self, now: Duration) -> Option<TourStop> {
        let demo = self.demo.as_mut()?;
        let stop = demo.stop_at(now, &self.state.snapshot.sessions);
        if stop.is_none() {
            self.is_closing |= demo.is_the_whole_run();
            self.demo = None;
        }
        stop
    }

    /// Tells `status` what only the window knows.
    fn report(&mut self) {
        let (pet, mood) = (self.sprites.chosen_loader().selector(), self.pets.all()[0].mood());
        if self.last_report.as_ref().is_none_or(|last| last.pet != pet || last.mood != mood) {
            let report = WindowReport { pet: pet.to_owned(), mood };
            self.last_report = Some(report.clone());
            self.engine.report(report);
        }
    }
}
