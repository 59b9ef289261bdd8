//! Starts the engine and the loading of the pet, and then runs the application on this desktop.

use std::hash::{BuildHasher, RandomState};
use std::sync::{Arc, OnceLock};

use codogotchi_alerts::AlertListener;
use codogotchi_engine::{Engine, EngineHandle, EngineThread};
use codogotchi_jump::FocusObserver;
use codogotchi_link::Runner;
use codogotchi_platform::{Backend, Limit, Waker};
use codogotchi_requests::{RequestListener, Requests};
use codogotchi_store::{Home, Instance, Logger};
use codogotchi_system::{
    FaultyFileNotifier, SystemActions, accept_restarted_bus, allocator, second_gpu, software_gpu, start_services,
};

use crate::app::{App, Environment, Options};
use crate::clock::{Clock, SystemClock};
use crate::error::DesktopError;
use crate::graphics::GpuDevice;
use crate::menu::MenuData;
use crate::sprites::SpriteFolders;

/// Shows the pet until it is asked to stop. Call this on the main thread.
pub fn run(home: Home, instance: Instance, options: Options) -> Result<(), DesktopError> {
    allocator::return_large_blocks();
    second_gpu::leave_asleep();
    software_gpu::use_no_threads();
    accept_restarted_bus();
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
    let requests = Requests::new(Arc::clone(&waker));
    let (environment, engine) = start_engine(home, instance, requests.clone(), waker)?;
    let app = App::new(environment, options)?;
    let backend = Backend::choose()?;
    if let Some(Limit { what, remedy }) = backend.notice() {
        log::warn!("{what} {remedy}");
    }
    backend.run(|waker| {
        let _ = loop_waker.set(waker);
        // Not before: a launch that finds no display must connect no link, and use up no notification.
        engine.add_listener(Runner::default());
        engine.add_listener(RequestListener::new(requests));
        engine.add_listener(AlertListener::for_window(engine.clone()));
        engine.add_listener(FaultyFileNotifier::default());
        app
    })
}

fn start_engine(
    home: Home,
    instance: Instance,
    requests: Requests,
    waker: Waker,
) -> Result<(Environment, EngineHandle), DesktopError> {
    let clock = SystemClock::start();
    let mut engine = Engine::open(home.clone());
    engine.serve(instance);
    engine.add_observer(FocusObserver::default());
    let (first_state, places) = (engine.state(clock.wall_time()), engine.places());
    let engine =
        EngineThread::spawn(engine, Arc::new(SystemActions), Arc::clone(&waker)).map_err(DesktopError::no_thread)?;
    let (handle, pet_watcher) = (engine.handle().clone(), engine.handle().clone());
    let environment = Environment {
        clock: Box::new(clock),
        engine: Box::new(engine),
        requests: Box::new(requests),
        open_device: Box::new(|platform, passed_over| {
            Ok(Box::new(GpuDevice::open(Some(&platform.display()), passed_over)?))
        }),
        start_services: Box::new(start_services),
        sprite_folders: SpriteFolders { pets: home.pets(), frame_cache: Some(home.path().to_owned()) },
        watch_pet: Arc::new(move |paths| pet_watcher.watch_pet_paths(paths)),
        read_menu_data: Arc::new(move |pet| MenuData::read(&home, pet)),
        waker,
        first_state,
        places,
        seed: RandomState::new().hash_one(()),
    };
    Ok((environment, handle))
}
