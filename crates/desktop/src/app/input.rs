//! Passes each input to the menu or to the pet whose surface it concerns.

use std::time::Duration;

use codogotchi_core::geometry::{Desktop, Point};
use codogotchi_platform::{Button, Input, PointerAction, SurfaceId};

use super::App;
use super::events::Trigger;
use crate::pet::{PetId, PetInstance, SurfaceRole};
use crate::session_overlay::Click;

impl App {
    pub(super) fn handle_input(&mut self, input: Input) {
        match input {
            Input::Pointer { surface, at, action } => self.handle_pointer(surface, at, action),
            Input::PointerMovedElsewhere => {
                self.pets.all_mut().iter_mut().for_each(PetInstance::pointer_moved_elsewhere)
            }
            Input::Exposed(surface) => self.surfaces.expose(surface),
            Input::Covered(surface, covered) => self.surfaces.set_covered(surface, covered),
            Input::DesktopChanged => {
                self.desktop.forget();
                self.pets.mark_stale();
            }
            Input::PopupDismissed => self.menus.close_popup(),
            Input::CloseRequested => self.is_closing = true,
        }
    }

    fn handle_pointer(&mut self, surface: SurfaceId, at: Point<f64, Desktop>, action: PointerAction) {
        let now = self.clock.elapsed();
        let (pet, role) = PetId::of_surface(surface);
        let Some(instance) = self.pets.get_mut(pet) else { return };
        if matches!((role, action), (SurfaceRole::Pet | SurfaceRole::Overlay, PointerAction::Pressed(_))) {
            self.menus.close();
        }
        match role {
            SurfaceRole::Pet => self.handle_pointer_on_pet(pet, now, at, action),
            SurfaceRole::Overlay => match instance.pointer_on_overlay(now, at, action) {
                Some(Click::Action(action)) => self.perform(action, Trigger::Click, pet),
                Some(Click::Answer(id, answer)) => self.request_source.answer(id, answer),
                None => {}
            },
            SurfaceRole::Notice => instance.pointer_on_notice(action),
            SurfaceRole::Menu => {
                if let Some(action) = self.menus.pointer_on_popup(now, at, action) {
                    self.choose(action);
                }
            }
        }
    }

    fn handle_pointer_on_pet(&mut self, id: PetId, now: Duration, at: Point<f64, Desktop>, action: PointerAction) {
        let behaviour = self.behaviour();
        let Some(pet) = self.pets.get_mut(id) else { return };
        match action {
            PointerAction::Pressed(Button::Secondary) => self.menus.prepare(pet.id),
            PointerAction::Released(Button::Secondary) => self.menus.open_at(at),
            PointerAction::Pressed(Button::Primary) => _ = self.demo.take_if(|demo| !demo.is_the_whole_run()),
            // Until the pointer has rested on the pet, a turn of the wheel is meant for a page beneath.
            PointerAction::Scrolled(notches) if pet.is_card_open() => {
                self.size.scroll(now, notches);
                pet.creature.body.set_resize_anchor(at);
            }
            _ => {}
        }
        if pet.pointer_on_pet(now, at, action, &behaviour)
            && let Some(jump) = pet.jump_on_click(&self.state)
        {
            self.perform(jump, Trigger::Click, id);
        }
    }
}
