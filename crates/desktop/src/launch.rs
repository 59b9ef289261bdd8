//! Starts the engine and the loading of the pet, and then runs the application on this desktop.

use std::hash::{BuildHasher, RandomState};
use std::sync::{Arc, OnceLock};

use codogotchi_engine::{Engine, EngineThread, Listener};
use codogotchi_jump::FocusObserver;
use codogotchi_link::Runner;
use codogotchi_platform::{Backend, Limit, Waker};
use codogotchi_store::{Home, Instance, Logger};
use codogotchi_system::{SystemActions, WaitReminder, allocator, second_gpu, start_services};

use crate::app::{App, Environment, Options};
use crate::clock::{Clock, SystemClock};
use crate::error::DesktopError;
use crate::graphics::GpuDevice;
use crate::menu::MenuData;

/// Shows the pet until it is asked to stop. Call this on the main thread.
pub fn run(home: Home, instance: Instance, options: Options) -> Result<(), DesktopError> {
    allocator::return_large_blocks();
    second_gpu::leave_asleep();
    let _background_log = Logger::write_in_background();
    // The engine reads, and the pet decodes, while the display is opened. Until then there is no loop to wake.
    let loop_waker = Arc::new(OnceLock::<Waker>::new());
    let waker: Waker = Arc::new({
        let loop_waker = Arc::clone(&loop_waker);
        move || {
            if let Some(wake) = loop_waker.get() {
                wake();
            }
        }
    });
    let app = App::new(environment(home, instance, waker)?, options)?;
    let backend = Backend::choose()?;
    if let Some(Limit { what, remedy }) = backend.notice() {
        log::warn!("{what} {remedy}");
    }
    backend.run(|waker| {
        let _ = loop_waker.set(waker);
        app
    })
}

fn environment(home: Home, instance: Instance, waker: Waker) -> Result<Environment, DesktopError> {
    let clock = SystemClock::start();
    let mut engine = Engine::open(home.clone());
    engine.serve(instance);
    engine.add_observer(FocusObserver::default());
    let (first_state, places) = (engine.state(clock.wall_time()), engine.places());
    let listeners: Vec<Box<dyn Listener>> = vec![Box::<Runner>::default(), Box::<WaitReminder>::default()];
    let engine = EngineThread::spawn(engine, Arc::new(SystemActions), listeners, Arc::clone(&waker))
        .map_err(DesktopError::no_thread)?;
    let handle = engine.handle().clone();
    Ok(Environment {
        clock: Box::new(clock),
        engine: Box::new(engine),
        open_device: Box::new(|platform, passed_over| {
            Ok(Box::new(GpuDevice::open(Some(&platform.display()), passed_over)?))
        }),
        start_services: Box::new(start_services),
        pets_folder: home.pets(),
        watch_pet: Arc::new(move |folder| handle.watch_pet(folder)),
        read_menu_data: Arc::new(move |pet| MenuData::read(&home, pet)),
        waker,
        first_state,
        places,
        seed: RandomState::new().hash_one(()),
    })
}
