//! The application that every back end drives: input in, surfaces and one deadline out.

mod body;
mod caption;
mod figure;
mod recovery;
mod stage;
mod wardrobe;
mod world;

use std::time::{Duration, Instant};

use codogotchi_core::animator::Cue;
use codogotchi_core::geometry::{Desktop, Point, natural_size};
use codogotchi_core::showcase::{Tour, TourStop};
use codogotchi_store::{Home, Instance, Request};

use self::body::Body;
use self::caption::Caption;
use self::figure::Figure;
use self::recovery::Recovery;
use self::stage::Stage;
use self::wardrobe::Wardrobe;
use self::world::World;
use crate::error::DesktopError;
use crate::platform::{Input, Platform, Role, Waker};

/// What the command line overrides, each until its setting is next changed.
#[derive(Debug, Clone, Default)]
pub struct Options {
    /// An id or a folder. If it cannot load, there is no window.
    pub pet: Option<String>,
    pub scale: Option<f64>,
    /// The cell's top left corner.
    pub position: Option<Point<i32, Desktop>>,
    /// Shows every state for this long, and then exits.
    pub tour_step: Option<Duration>,
}

/// What starts before the display is opened, so that the sheet decodes meanwhile.
pub struct Launch {
    world: World,
    wardrobe: Wardrobe,
    body: Body,
    tour_step: Option<Duration>,
}

impl Launch {
    pub fn begin(home: Home, instance: Instance, options: Options) -> Self {
        let world = World::open(home.clone(), instance);
        let wardrobe = Wardrobe::open(&home, options.pet, world.config());
        let body = Body::new(home, options.scale.unwrap_or(world.config().scale), options.position);
        Self { world, wardrobe, body, tour_step: options.tour_step }
    }
}

pub enum Next {
    Wait,
    WaitUntil(Instant),
    Exit,
}

/// Everything that lives on the graphics device, and is rebuilt when that is lost.
struct Scenery {
    figure: Figure,
    caption: Caption,
    stage: Stage,
}

pub struct App {
    epoch: Instant,
    waker: Waker,
    world: World,
    wardrobe: Wardrobe,
    body: Body,
    scenery: Option<Scenery>,
    recovery: Recovery,
    is_hidden: bool,
    is_closing: bool,
    /// The step of a tour that begins with the next frame.
    tour_wanted: Option<Duration>,
    tour: Option<Tour>,
    closes_after_tour: bool,
}

impl App {
    pub fn new(Launch { mut world, wardrobe, body, tour_step }: Launch, waker: Waker) -> Self {
        world.watch(&waker);
        Self {
            epoch: Instant::now(),
            waker,
            world,
            wardrobe,
            body,
            scenery: None,
            recovery: Recovery::default(),
            is_hidden: false,
            is_closing: false,
            tour_wanted: tour_step,
            tour: None,
            closes_after_tour: tour_step.is_some(),
        }
    }

    pub fn input(&mut self, input: Input) {
        let stage = self.scenery.as_mut().map(|scenery| &mut scenery.stage);
        match (input, stage) {
            (Input::Pointer { role: Role::Pet, at, action }, _) => self.body.pointer(at, action),
            (Input::Exposed(role), Some(stage)) => stage.expose(role),
            (Input::Covered(role, covered), Some(stage)) => stage.set_covered(role, covered),
            (Input::DesktopChanged, _) => self.body.desktop_changed(),
            (Input::CloseRequested, _) => self.is_closing = true,
            _ => {}
        }
    }

    /// Brings the surfaces up to date, and says how long nothing needs doing.
    pub fn step(&mut self, platform: &mut dyn Platform) -> Result<Next, DesktopError> {
        self.follow_world();
        if self.is_closing {
            return Ok(Next::Exit);
        }
        let now = self.epoch.elapsed();
        let drawing = match self.recovery.wait(now) {
            Some(until) => Some(until),
            None => self.draw(platform).or_else(|error| {
                self.scenery = None;
                self.body.let_go();
                self.recovery.failed(self.epoch.elapsed(), error).map(Some)
            })?,
        };
        let expiry = self.world.next_look().map(|wait| self.epoch.elapsed() + wait);
        let deadline = earliest([drawing, expiry]).and_then(|deadline| self.epoch.checked_add(deadline));
        Ok(if self.is_closing { Next::Exit } else { deadline.map_or(Next::Wait, Next::WaitUntil) })
    }

    fn follow_world(&mut self) {
        let news = self.world.update();
        if let Some(before) = &news.config_before {
            let config = self.world.config();
            if config.scale != before.scale {
                self.body.set_scale(config.scale);
            }
            if config.pet != before.pet {
                self.wardrobe.choose(config.pet.clone());
                self.world.watch_pet(self.wardrobe.folder());
            }
        }
        if news.pet_files {
            self.wardrobe.reload();
        }
        for request in news.requests {
            match request {
                Request::Show => self.is_hidden = false,
                Request::Hide => self.is_hidden = true,
                Request::Stop => self.is_closing = true,
                Request::ResetPosition => self.body.go_home(),
                Request::Demo => (self.is_hidden, self.tour_wanted) = (false, Some(Tour::USUAL_STEP)),
            }
        }
    }

    /// Returns when the picture next changes by itself.
    fn draw(&mut self, platform: &mut dyn Platform) -> Result<Option<Duration>, DesktopError> {
        let mut scenery = match self.scenery.take() {
            Some(scenery) => scenery,
            None => self.build_scenery(platform)?,
        };
        if let Some(costume) = self.wardrobe.receive(scenery.stage.renderer(), scenery.figure.costume_mut())? {
            scenery.figure = Figure::new(costume);
        }
        scenery.figure.costume_mut().soa_order = self.wardrobe.soa_order(self.world.config());
        let deadline = self.draw_scenery(&mut scenery, platform)?;
        self.wardrobe.work(&self.waker);
        self.world.report(self.wardrobe.selector(), scenery.figure.mood());
        self.scenery = Some(scenery);
        Ok(deadline)
    }

    fn build_scenery(&mut self, platform: &mut dyn Platform) -> Result<Scenery, DesktopError> {
        self.world.watch_pet(self.wardrobe.folder());
        let mut stage = Stage::open(platform, self.recovery.passed_over())?;
        self.recovery.trying(stage.renderer().api());
        let costume = self.wardrobe.dress(stage.renderer())?;
        Ok(Scenery { figure: Figure::new(costume), caption: Caption::default(), stage })
    }

    fn draw_scenery(
        &mut self,
        scenery: &mut Scenery,
        platform: &mut dyn Platform,
    ) -> Result<Option<Duration>, DesktopError> {
        let Scenery { figure, caption, stage } = scenery;
        let now = self.epoch.elapsed();
        let stop = self.tour_stop(now);
        let (place, grip_check) = self.body.update(platform, natural_size(figure.costume_mut().cell()), now);
        let Some(place) = place.filter(|_| !self.is_hidden) else {
            self.body.let_go();
            stage.hide_all();
            return Ok(stop.map(|stop| stop.ends));
        };

        let live = Cue { situation: self.world.snapshot().situation, ..Cue::default() };
        let shown = stop.map_or(live, |stop| stop.state.cue);
        let cue = Cue { hand: self.body.hand().or(shown.hand), ..shown };
        let blends = self.body.composites() && stage.can_blend();
        let (view, next_frame) = figure.view(now, &cue, self.world.config(), place, blends);
        let retry = stage.show(platform, Role::Pet, view)?;
        self.recovery.succeeded(now);

        let label = stop.map(caption::for_tour).or_else(|| caption::for_gate(self.world.snapshot()));
        let label_retry = match caption.view(stage.renderer(), label, place, blends)? {
            Some(view) => stage.show(platform, Role::Overlay, view)?,
            None => {
                stage.hide(Role::Overlay);
                None
            }
        };
        let retry = earliest([retry, label_retry]).map(|wait| now + wait);
        let next_frame = next_frame.filter(|_| !stage.is_covered(Role::Pet));
        Ok(earliest([next_frame, retry, grip_check, stop.map(|stop| stop.ends)]))
    }

    fn tour_stop(&mut self, now: Duration) -> Option<TourStop> {
        if let Some(step) = self.tour_wanted.take() {
            self.tour = Some(Tour::new(now, step));
        }
        let stop = self.tour?.at(now);
        if stop.is_none() {
            self.tour = None;
            self.is_closing |= self.closes_after_tour;
        }
        stop
    }
}

fn earliest<const N: usize>(deadlines: [Option<Duration>; N]) -> Option<Duration> {
    deadlines.into_iter().flatten().min()
}
