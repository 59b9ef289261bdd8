//! `status` and `watch`.

use std::sync::mpsc;

use codogotchi_core::gate::SoaOrder;
use codogotchi_core::rows::{self, AvailableRows, Row, Tier};
use codogotchi_core::situation::Mood;
use codogotchi_engine::Engine;
use codogotchi_link::Runner;
use codogotchi_pets::{Alpha, Library, Pet, Survey};
use codogotchi_store::Home;
use jiff::Timestamp;

use super::bar::Bar;
use super::report::Report;
use super::say;

#[derive(Clone, Copy, clap::Args)]
pub struct Format {
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Print a few words for a status bar
    #[arg(long = "format", value_name = "BAR", conflicts_with = "json")]
    bar: Option<Bar>,
}

pub fn once(home: Home, format: Format) -> anyhow::Result<()> {
    let mut engine = Engine::open(home);
    let now = Timestamp::now();
    engine.update(now);
    if let Some(bar) = format.bar {
        return say(bar.line(&engine.snapshot(now), engine.config().presenting));
    }
    let report = ShownPet::open(&engine).report(&engine, now);
    say(if format.json { report.json().to_string() } else { report.in_full(now) })
}

pub fn watch(home: Home, format: Format) -> anyhow::Result<()> {
    codogotchi_process::exit_with_reader();
    let (waker, wakes) = mpsc::sync_channel(1);
    let mut engine = Engine::open(home);
    engine.watch(move || _ = waker.try_send(()));
    let mut links = Runner::default();
    let mut shown: Option<ShownPet> = None;
    let mut printed = None;
    loop {
        let now = Timestamp::now();
        let changes = engine.update(now);
        links.follow(engine.home(), engine.saved_links());
        let (line, next_change) = if let Some(bar) = format.bar {
            let snapshot = engine.snapshot(now);
            (bar.line(&snapshot, engine.config().presenting), snapshot.next_change)
        } else {
            shown.take_if(|pet| changes.pet_files || changes.config || pet.selector.as_deref() != selector(&engine));
            let report = shown.get_or_insert_with(|| ShownPet::follow(&mut engine)).report(&engine, now);
            (if format.json { report.json().to_string() } else { report.line() }, report.snapshot.next_change)
        };
        if printed.as_ref() != Some(&line) {
            say(printed.insert(line))?;
        }
        match next_change {
            Some(at) => _ = wakes.recv_timeout(at.duration_since(Timestamp::now()).try_into().unwrap_or_default()),
            None => wakes.recv()?,
        }
    }
}

/// The running window's pet, or else the one that a window would start with.
fn selector(engine: &Engine) -> Option<&str> {
    let reported = engine.window().and_then(|window| window.report.as_ref());
    reported.map(|report| report.pet.as_str()).or(engine.config().pet.as_deref())
}

struct ShownPet {
    selector: Option<String>,
    /// Of the pet asked for, even if it does not load, since it may be mended.
    folder: Option<std::path::PathBuf>,
    id: String,
    survey: Survey,
    soa_order: SoaOrder,
}

impl ShownPet {
    fn open(engine: &Engine) -> Self {
        let selector = selector(engine).map(str::to_owned);
        let mut folder = None;
        let chosen = selector.as_deref().map(|selector| {
            let pet = Library::new(engine.home().pets()).open(selector)?;
            folder = pet.folder().map(ToOwned::to_owned);
            let survey = pet.survey();
            if !survey.loads() {
                pet.load_base(Alpha::Straight)?;
            }
            Ok::<_, codogotchi_pets::PetError>((survey, pet))
        });
        let chosen =
            chosen.and_then(|chosen| chosen.inspect_err(|error| log::warn!("{error}; the bundled pet stands in")).ok());
        let (survey, pet) = chosen.unwrap_or_else(|| (Pet::bundled().survey(), Pet::bundled()));
        let soa_order = engine.config().soa_order.get(pet.id()).copied().unwrap_or(pet.soa_order());
        Self { selector, folder, id: pet.id().to_owned(), survey, soa_order }
    }

    fn follow(engine: &mut Engine) -> Self {
        let pet = Self::open(engine);
        engine.watch_pet(pet.folder.as_deref());
        // Decoding a sheet when it is first needed would hold up that change.
        Tier::ALL.iter().for_each(|tier| _ = pet.has(tier.row(0)));
        pet
    }

    fn report(&self, engine: &Engine, now: Timestamp) -> Report {
        let snapshot = engine.snapshot(now);
        let mood = engine.window().and_then(|window| window.report.as_ref()).map_or(Mood::Calm, |report| report.mood);
        let choice = rows::choose(&snapshot.situation, mood, None, self);
        let (running, presenting) = (engine.window().is_some(), engine.config().presenting);
        Report { running, presenting, pet: self.id.clone(), mood, choice, snapshot }
    }
}

impl AvailableRows for ShownPet {
    fn has(&self, row: Row) -> bool {
        self.survey.has(row)
    }

    fn soa_order(&self) -> SoaOrder {
        self.soa_order
    }
}
