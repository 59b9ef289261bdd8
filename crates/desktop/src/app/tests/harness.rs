//! Runs the application against the fakes. Its state comes from a real engine on a throw-away folder.

use std::cell::RefMut;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use codogotchi_core::activity::Activity;
use codogotchi_core::agent::Agent;
use codogotchi_core::event::{Event, EventKind};
use codogotchi_core::geometry::{Desktop, Point, Rect, point2};
use codogotchi_engine::{Action, ActionResult, Engine, Update};
use codogotchi_platform::{Application, Button, Input, Next, PointerAction};
use codogotchi_store::config::{self, Key};
use codogotchi_store::{Home, Request};
use codogotchi_system::SystemEvent;
use serde_json::Value;
use tempfile::TempDir;

use super::fakes::{Fake, Record, START, SurfaceRecord};
use crate::app::{App, Environment, Options};
use crate::clock::Clock;
use crate::menu::MenuData;
use crate::pet::{PetId, SurfaceRole};
use crate::sprites::SpriteFolders;

/// Only a failing test waits this long for another thread.
const THREAD_TIMEOUT: Duration = Duration::from_secs(120);

pub struct Harness {
    pub app: App,
    fake: Fake,
    engine: Engine,
    wakes: Receiver<()>,
    _folder: TempDir,
}

impl Harness {
    /// The engine has not yet updated.
    pub fn launch(options: Options) -> Self {
        Self::launch_with_cache(options, None)
    }

    /// With a folder, each new row comes from another thread.
    pub fn launch_with_cache(options: Options, frame_cache: Option<PathBuf>) -> Self {
        let (folder, fake) = (tempfile::tempdir().unwrap(), Fake::new());
        let mut engine = Engine::open(Home::at(folder.path()));
        engine.keep_history();
        let (waker, wakes) = mpsc::channel();
        let (device, services) = (fake.clone(), fake.clone());
        let environment = Environment {
            clock: Box::new(fake.clone()),
            engine: Box::new(fake.clone()),
            requests: Box::new(fake.clone()),
            open_device: Box::new(move |_, _| {
                let mut record = device.record.borrow_mut();
                record.devices_opened += 1;
                record.is_device_lost = false;
                Ok(Box::new(device.clone()))
            }),
            start_services: Box::new(move |events| {
                services.record.borrow_mut().system_events = Some(events.clone());
                Box::new(services.clone())
            }),
            read_menu_data: Arc::new(|_| MenuData::default()),
            sprite_folders: SpriteFolders { pets: engine.home().pets(), frame_cache },
            watch_pet: Arc::new(|_| {}),
            waker: Arc::new(move || _ = waker.send(())),
            first_state: engine.state(START),
            places: Default::default(),
            seed: 1,
        };
        Self { app: App::new(environment, options).unwrap(), fake, engine, wakes, _folder: folder }
    }

    /// The pet is on screen, wholly loaded, and has finished arriving.
    pub fn running() -> Self {
        Self::running_with(Options::default())
    }

    pub fn running_with(options: Options) -> Self {
        let mut harness = Self::launch(Options { position: options.position.or(Some(point2(1000, 1000))), ..options });
        harness.update(&[]);
        harness.finish_loading();
        harness.pass(2000);
        harness
    }

    pub fn home(&self) -> &Home {
        self.engine.home()
    }

    pub fn record(&self) -> RefMut<'_, Record> {
        self.fake.record.borrow_mut()
    }

    pub fn step(&mut self) -> Next {
        self.app.step(&mut self.fake).unwrap()
    }

    /// How long the application then sleeps, in milliseconds. `None` is until it is woken.
    pub fn sleep(&mut self) -> Option<u128> {
        let Next::WaitUntil(deadline) = self.step() else { return None };
        Some((deadline - self.fake.started).saturating_sub(self.fake.elapsed()).as_millis())
    }

    /// Moves the clock, and steps at each deadline on the way, as a back end would.
    pub fn pass(&mut self, milliseconds: u64) {
        let end = self.fake.elapsed() + Duration::from_millis(milliseconds);
        while let Next::WaitUntil(deadline) = self.step()
            && deadline - self.fake.started <= end
        {
            let now = self.fake.elapsed().max(deadline - self.fake.started);
            self.record().elapsed = now;
        }
        self.record().elapsed = end;
        self.step();
    }

    /// Steps each time that another thread wakes the application, with the clock still.
    pub fn step_until(&mut self, holds: impl Fn(&Self) -> bool) {
        self.step();
        while !holds(self) {
            self.wakes.recv_timeout(THREAD_TIMEOUT).expect("a wake-up");
            self.step();
        }
    }

    pub fn finish_loading(&mut self) {
        self.step_until(|harness| !harness.app.sprites.is_busy());
    }

    /// Delivers the folder's present state.
    pub fn update(&mut self, requests: &[Request]) -> Next {
        let now = self.fake.wall_time();
        self.engine.update(now);
        let update = Update { state: self.engine.state(now), pet_files_changed: false, requests: requests.to_vec() };
        self.record().update = Some(update);
        self.step()
    }

    pub fn emit(&mut self, session: &str, activity: Activity) {
        codogotchi_recorder::emit(self.engine.home(), session, activity, self.fake.wall_time()).unwrap();
        self.update(&[]);
    }

    /// Its id is its project's name, and then any number.
    pub fn work(&mut self, id: &str, kind: EventKind) {
        let project_folder = Some(format!("/work/{}", id.trim_end_matches(char::is_numeric)));
        let event = Event { agent: Agent::Codex, session: id.to_owned(), subagent: None, project_folder, kind };
        codogotchi_recorder::record(self.engine.home(), &event, None, self.fake.wall_time()).unwrap();
        self.update(&[]);
        self.finish_loading();
        self.pass(1500);
    }

    pub fn close(&mut self, session: &str) {
        codogotchi_recorder::close(self.engine.home(), session, self.fake.wall_time()).unwrap();
        self.update(&[]);
    }

    /// A file in the home folder.
    pub fn write(&mut self, name: &str, contents: Value) {
        std::fs::write(self.engine.home().path().join(name), contents.to_string()).unwrap();
        self.update(&[]);
    }

    pub fn acknowledge_all(&mut self) {
        self.engine.acknowledge(self.engine.state(self.fake.wall_time()).snapshot.sessions.iter()).unwrap();
        self.update(&[]);
    }

    pub fn set(&mut self, key: Key, value: impl Into<Value>) {
        config::set(self.engine.home(), key.setting().name, value.into()).unwrap();
        self.update(&[]);
    }

    pub fn system_event(&mut self, event: SystemEvent) {
        let events = self.record().system_events.clone().unwrap();
        events.send(event);
        self.step();
    }

    pub fn actions(&self) -> Vec<Action> {
        self.record().actions.iter().map(|(action, _)| action.clone()).collect()
    }

    /// Says how the last action turned out.
    pub fn reply(&mut self, result: ActionResult) {
        let (_, reply) = self.record().actions.pop().unwrap();
        reply(result);
        self.step();
    }

    /// `None` unless it is on screen.
    pub fn surface_of(&self, pet: PetId, role: SurfaceRole) -> Option<SurfaceRecord> {
        self.record().surfaces.get(&pet.surface_id(role)).filter(|surface| surface.is_visible).cloned()
    }

    pub fn surface(&self, role: SurfaceRole) -> Option<SurfaceRecord> {
        self.surface_of(PetId::FIRST, role)
    }

    pub fn frame(&self, role: SurfaceRole) -> Rect<i32, Desktop> {
        self.surface(role).unwrap().frame
    }

    pub fn pointer_on(&mut self, pet: PetId, role: SurfaceRole, at: Point<i32, Desktop>, action: PointerAction) {
        self.app.input(Input::Pointer { surface: pet.surface_id(role), at: at.to_f64(), action });
        self.step();
    }

    pub fn pointer(&mut self, role: SurfaceRole, at: Point<i32, Desktop>, action: PointerAction) {
        self.pointer_on(PetId::FIRST, role, at, action);
    }

    pub fn click(&mut self, role: SurfaceRole, at: Point<i32, Desktop>, button: Button) {
        for action in [PointerAction::Moved, PointerAction::Pressed(button), PointerAction::Released(button)] {
            self.pointer(role, at, action);
        }
    }

    /// Slowly enough that it is no throw.
    pub fn drag(&mut self, pet: PetId, from: Point<i32, Desktop>, to: Point<i32, Desktop>) {
        self.record().is_button_down = true;
        self.pointer_on(pet, SurfaceRole::Pet, from, PointerAction::Pressed(Button::Primary));
        self.pointer_on(pet, SurfaceRole::Pet, to, PointerAction::Moved);
        self.pass(1000);
        self.record().is_button_down = false;
        self.pointer_on(pet, SurfaceRole::Pet, to, PointerAction::Released(Button::Primary));
        self.pointer_on(pet, SurfaceRole::Pet, to, PointerAction::Left);
        self.pass(1000);
    }
}
