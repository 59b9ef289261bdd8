//! `status` and `watch`.

mod bar;
mod gauges;
mod report;
mod shown_pet;

use std::process::ExitCode;
use std::sync::{Arc, mpsc};
use std::time::Instant;

use anyhow::{Context, Result};
use codogotchi_alerts::AlertListener;
use codogotchi_engine::{Engine, EngineThread};
use codogotchi_files::plain_json;
use codogotchi_link::Runner;
use codogotchi_store::Home;
use codogotchi_system::SystemActions;
use jiff::Timestamp;

use self::bar::Bar;
pub use self::gauges::level_line;
use self::report::StatusReport;
pub use self::report::health_line;
use self::shown_pet::ShownPet;
use super::output::print_line;

#[derive(Clone, Copy, clap::Args)]
pub struct Format {
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Print a few words for a status bar
    #[arg(long = "format", value_name = "BAR", conflicts_with = "json")]
    bar: Option<Bar>,
}

pub fn once(home: Home, format: Format) -> Result<ExitCode> {
    let now = Timestamp::now();
    // Bars and scripts ask often, and have no use for the history.
    let state = match format {
        Format { json: false, bar: None } => Engine::look_with_history(home.clone(), now).state(now),
        _ => Engine::look_once(home.clone()),
    };
    if let Some(bar) = format.bar {
        print_line(bar.line(&state.overview()))?;
    } else {
        if state.window.as_ref().is_some_and(|window| window.is_unknown()) {
            log::warn!("the pet runs, but cannot write which pet it shows: is {} full?", home.path().display());
        }
        let report = StatusReport::new(&state, &ShownPet::open(&home, &state));
        print_line(if format.json { plain_json(&report.json().to_string()) } else { report.in_full(now) })?;
    }
    Ok(ExitCode::SUCCESS)
}

pub fn watch(home: Home, format: Format) -> Result<ExitCode> {
    codogotchi_process::exit_with_reader();
    let (waker, wakes) = mpsc::sync_channel(1);
    let on_update = Arc::new(move || _ = waker.try_send(()));
    let engine = Engine::open(home.clone());
    let mut config = engine.config().clone();
    let engine =
        EngineThread::spawn(engine, Arc::new(SystemActions), on_update).context("cannot start the engine's thread")?;
    engine.handle().add_listener(Runner::default());
    engine.handle().add_listener(AlertListener::for_watch());
    let mut shown: Option<ShownPet> = None;
    let mut printed = None;
    let mut repeat_at: Option<Instant> = None;
    loop {
        match (repeat_at, &printed) {
            (Some(at), Some(line)) => {
                if wakes.recv_timeout(at.saturating_duration_since(Instant::now())).is_err() {
                    repeat_at = None;
                    print_line(line)?;
                }
            }
            _ => wakes.recv()?,
        }
        let Some(update) = engine.take_update() else { continue };
        let state = &update.state;
        if update.pet_files_changed || *state.config != config {
            config.clone_from(&state.config);
            shown = None;
        }
        shown.take_if(|pet| !pet.is_still_chosen(state));
        let line = if let Some(bar) = format.bar {
            bar.line(&state.overview())
        } else {
            let pet = shown.get_or_insert_with(|| {
                engine.handle().watch_pet_paths(ShownPet::paths_to_watch(&home, state));
                let pet = ShownPet::open(&home, state);
                pet.decode_every_sheet();
                pet
            });
            let report = StatusReport::new(state, pet);
            if format.json { plain_json(&report.json().to_string()) } else { report.line() }
        };
        if printed.as_ref() != Some(&line) {
            print_line(printed.insert(line))?;
            repeat_at = format.bar.and_then(Bar::repeat_after).map(|wait| Instant::now() + wait);
        }
    }
}
