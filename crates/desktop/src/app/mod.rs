//! The application that every back end drives: input in, surfaces and one deadline out.

mod action_notices;
mod demo;
mod desktop_state;
mod drawing;
mod environment;
mod events;
mod hiding;
mod input;
#[cfg(test)]
pub mod tests;
mod updates;
mod wheel_scale;

use std::sync::mpsc::Receiver;
use std::time::Duration;

use codogotchi_core::creature::{BehaviourSettings, earliest};
use codogotchi_core::request::Request;
use codogotchi_engine::{Action, EngineState};
use codogotchi_platform::{Application, Input, Next, Platform};
use codogotchi_store::WindowReport;
use codogotchi_store::config::Key;
use codogotchi_system::program_pages;

use self::demo::Demo;
pub use self::desktop_state::DesktopState;
pub use self::environment::{Environment, Options};
use self::events::Trigger;
pub use self::events::{Event, EventQueue};
use self::hiding::Hiding;
use self::wheel_scale::WheelScale;
use crate::clock::Clock;
use crate::engine_connection::EngineConnection;
use crate::error::DesktopError;
use crate::graphics::{Recovery, Surfaces};
use crate::menu::Menus;
use crate::notice::Notice;
use crate::pet::{PetId, Roster};
use crate::request_source::RequestSource;
use crate::sprites::SpriteSets;

/// By then the pet has loaded, and the menu and the tray have started.
const START_IS_OVER: Duration = Duration::from_secs(5);

/// Fields drop in order: what is attached to a surface goes before the surfaces, and the engine last.
pub struct App {
    pets: Roster,
    menus: Menus,
    sprites: SpriteSets,
    surfaces: Surfaces,
    /// While the device is open and no surface is visible.
    device_unused_since: Option<Duration>,
    has_unmapped_start: bool,
    recovery: Recovery,
    hiding: Hiding,
    desktop: DesktopState,
    size: WheelScale,
    demo: Option<Demo>,
    state: EngineState,
    requests: Vec<Request>,
    request_source: Box<dyn RequestSource>,
    /// Nothing is drawn before the engine's first update, which would show a calm pet for an instant.
    has_update: bool,
    last_report: Option<WindowReport>,
    system_reduces_motion: bool,
    is_closing: bool,
    queue: EventQueue,
    events: Receiver<Event>,
    clock: Box<dyn Clock>,
    engine: Box<dyn EngineConnection>,
}

impl App {
    /// Starts decoding the pet.
    pub fn new(environment: Environment, options: Options) -> Result<Self, DesktopError> {
        let Environment { clock, waker, first_state: state, .. } = environment;
        let (queue, events) = EventQueue::open(waker.clone());
        let sprites =
            SpriteSets::new(environment.sprite_folders, options.pet, &state.config, environment.watch_pet, waker);
        let mut app = Self {
            pets: Roster::new(environment.places, options.position, environment.seed, &state.config),
            menus: Menus::new(environment.start_services, environment.read_menu_data, queue.clone()),
            sprites,
            surfaces: Surfaces::new(environment.open_device),
            device_unused_since: None,
            has_unmapped_start: false,
            recovery: Recovery::default(),
            hiding: Hiding::Off,
            desktop: DesktopState::default(),
            size: WheelScale::new(options.scale.unwrap_or(state.config.scale)),
            demo: options.tour_step.map(Demo::as_the_whole_run),
            state,
            requests: Vec::new(),
            request_source: environment.requests,
            has_update: false,
            last_report: None,
            system_reduces_motion: false,
            is_closing: false,
            queue,
            events,
            clock,
            engine: environment.engine,
        };
        app.sprites.start_next_job()?;
        if let Some(command) = options.welcome {
            app.show_notice(PetId::FIRST, Notice::welcome(command, app.clock.elapsed()));
        }
        Ok(app)
    }

    fn show_notice(&mut self, pet: PetId, notice: Notice) {
        let index = self.pets.position_of(pet);
        self.pets.all_mut()[index].show_notice(notice);
    }

    fn behaviour(&self) -> BehaviourSettings {
        let config = &self.state.config;
        let reduced_motion = config.motion.is_reduced(self.system_reduces_motion);
        BehaviourSettings { idle: config.idle, reduced_motion, gaze: config.gaze, throws: config.throws }
    }

    /// Hands an action to the engine. How it turned out comes back as an event.
    fn perform(&self, action: Action, trigger: Trigger, pet: PetId) {
        let (queue, asked) = (self.queue.clone(), action.clone());
        let reply = move |result| queue.send(Event::ActionDone { action: asked, trigger, pet, result });
        self.engine.perform(action, Box::new(reply));
    }

    /// Returns when there is more to save.
    fn save(&mut self) -> Option<Duration> {
        if let Some(places) = self.pets.take_unsaved_places() {
            self.engine.save_places(places);
        }
        if let Some(scale) = self.size.take_unsaved(self.clock.elapsed()) {
            self.perform(Action::Set(Key::Scale, scale.into()), Trigger::Wheel, PetId::FIRST);
        }
        self.size.save_at()
    }

    /// It is worth no wake-up of its own. A debug build does without, since it would lose a debugger's breakpoints.
    fn unmap_start_once_over(&mut self) {
        if !self.has_unmapped_start && self.clock.elapsed() >= START_IS_OVER && !cfg!(debug_assertions) {
            self.has_unmapped_start = true;
            program_pages::unmap();
        }
    }
}

impl Application for App {
    type Error = DesktopError;

    fn input(&mut self, input: Input) {
        self.handle_input(input);
    }

    /// Brings the surfaces up to date, and says how long nothing needs doing.
    fn step(&mut self, platform: &mut dyn Platform) -> Result<Next, DesktopError> {
        self.receive_updates();
        if self.is_closing {
            return Ok(Next::Exit);
        }
        let next_frame = self.draw_or_recover(platform)?;
        let next_save = self.save();
        self.unmap_start_once_over();
        if self.is_closing {
            return Ok(Next::Exit);
        }
        let deadline = earliest([next_frame, next_save]).and_then(|deadline| self.clock.instant_at(deadline));
        Ok(deadline.map_or(Next::Wait, Next::WaitUntil))
    }
}
