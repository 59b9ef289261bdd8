//! The application that every back end drives: input in, surfaces and one deadline out.

mod companion;
mod figure;
mod recovery;
mod senses;
mod shell;
mod sizing;
mod stage;
mod touring;
mod wardrobe;
mod world;

use std::hash::{BuildHasher, RandomState};
use std::time::{Duration, Instant};

use codogotchi_core::animator::Cue;
use codogotchi_core::creature::{BehaviourSettings, Body, Creature, earliest};
use codogotchi_core::geometry::{Desktop, Point, natural_size};
use codogotchi_core::placement::Place;
use codogotchi_core::showcase::{Tour, TourStop};
use codogotchi_store::{Home, Instance, Request};

use self::companion::{Board, Companion};
use self::figure::Figure;
use self::recovery::Recovery;
use self::senses::Senses;
use self::shell::{Props, Shell, Standing};
use self::sizing::Sizing;
use self::stage::Stage;
use self::touring::Touring;
use self::wardrobe::Wardrobe;
use self::world::World;
use crate::error::DesktopError;
use crate::platform::{Application, Button, Input, Next, OVERLAY, PET, Platform, PointerAction, Role, Waker};

const PLACES_FILE: &str = "place.json";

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
    /// The command that connects an agent, if the pet is to introduce itself.
    pub welcome: Option<String>,
}

/// What starts before the display is opened, so that the sheet decodes meanwhile.
pub struct Launch {
    world: World,
    wardrobe: Wardrobe,
    options: Options,
}

impl Launch {
    pub fn begin(home: Home, instance: Instance, mut options: Options) -> Self {
        let world = World::open(home.clone(), instance);
        let wardrobe = Wardrobe::open(&home, options.pet.take(), world.config());
        Self { world, wardrobe, options }
    }
}

impl Application for App {
    type Error = DesktopError;

    fn input(&mut self, input: Input) {
        App::input(self, input);
    }

    fn step(&mut self, platform: &mut dyn Platform) -> Result<Next, DesktopError> {
        App::step(self, platform)
    }
}

/// Everything that lives on the graphics device, and is rebuilt when that is lost.
struct Scenery {
    figure: Figure,
    board: Board,
    props: Props,
    stage: Stage,
}

pub struct App {
    epoch: Instant,
    waker: Waker,
    world: World,
    wardrobe: Wardrobe,
    creature: Creature,
    senses: Senses,
    sizing: Sizing,
    companion: Companion,
    shell: Shell,
    scenery: Option<Scenery>,
    recovery: Recovery,
    is_closing: bool,
    touring: Option<Touring>,
}

impl App {
    pub fn new(Launch { mut world, wardrobe, options }: Launch, waker: Waker) -> Self {
        world.watch(&waker);
        let body = Body::new(world.home().load(PLACES_FILE).unwrap_or_default(), options.position);
        Self {
            epoch: Instant::now(),
            creature: Creature::new(body, RandomState::new().hash_one(())),
            senses: Senses::default(),
            sizing: Sizing::new(options.scale.unwrap_or(world.config().scale)),
            companion: Companion::new(waker.clone(), options.welcome),
            shell: Shell::new(world.home().clone(), waker.clone()),
            waker,
            world,
            wardrobe,
            scenery: None,
            recovery: Recovery::default(),
            is_closing: false,
            touring: options.tour_step.map(|step| Touring::new(step, true)),
        }
    }

    pub fn input(&mut self, input: Input) {
        let now = self.epoch.elapsed();
        if self.shell.input(input, now) {
            return;
        }
        match (input, &mut self.scenery) {
            (Input::Pointer { surface: PET, at, action }, _) => self.handle(now, at, action),
            (Input::Pointer { surface: OVERLAY, at, action }, Some(scenery)) => {
                self.companion.pointer_on_board(now, at, action, &scenery.board, &self.world);
            }
            (Input::PointerMovedElsewhere, _) => self.senses.pointer_stirred(),
            (Input::Exposed(role), Some(scenery)) => scenery.stage.expose(Role::of(role)),
            (Input::Covered(role, covered), Some(scenery)) => scenery.stage.set_covered(Role::of(role), covered),
            (Input::DesktopChanged, _) => self.senses.desktop_changed(),
            (Input::CloseRequested, _) => self.is_closing = true,
            _ => {}
        }
    }

    /// The pointer on the pet itself.
    fn handle(&mut self, now: Duration, at: Point<f64, Desktop>, action: PointerAction) {
        let manners = self.manners();
        self.companion.pointer_on_pet(now, action);
        match action {
            PointerAction::Pressed(Button::Primary) => {
                self.touring.take_if(|touring| !touring.is_the_whole_run);
                self.creature.press(at);
            }
            PointerAction::Moved => self.creature.touch(now, at),
            PointerAction::Released(Button::Primary) => self.creature.release(now, at, &manners),
            PointerAction::Scrolled(notches) if self.companion.has_attention() => self.sizing.scroll(now, notches),
            _ => {}
        }
    }

    fn manners(&self) -> BehaviourSettings {
        let config = self.world.config();
        let reduced_motion = config.motion.is_reduced(self.shell.system_reduces_motion());
        BehaviourSettings { idle: config.idle, reduced_motion, gaze: config.gaze, throws: config.throws }
    }

    /// Brings the surfaces up to date, and says how long nothing needs doing.
    pub fn step(&mut self, platform: &mut dyn Platform) -> Result<Next, DesktopError> {
        self.follow_world();
        if self.is_closing {
            return Ok(Next::Exit);
        }
        let drawing = match self.recovery.wait(self.epoch.elapsed()) {
            Some(until) => Some(until),
            None => self.draw(platform).or_else(|error| {
                self.scenery = None;
                self.creature.body.let_go();
                self.recovery.failed(self.epoch.elapsed(), error).map(Some)
            })?,
        };
        let saving = self.save();
        let expiry = self.world.next_look().map(|wait| self.epoch.elapsed() + wait);
        let deadline = earliest([drawing, saving, expiry]).and_then(|deadline| self.epoch.checked_add(deadline));
        Ok(if self.is_closing { Next::Exit } else { deadline.map_or(Next::Wait, Next::WaitUntil) })
    }

    /// Returns when there is more to save.
    fn save(&mut self) -> Option<Duration> {
        if let Some(Err(error)) =
            self.creature.body.take_unsaved().map(|places| self.world.home().save(PLACES_FILE, places))
        {
            log::warn!("the pet's place is not remembered: {error}");
        }
        self.sizing.save(self.world.home(), self.epoch.elapsed())
    }

    fn follow_world(&mut self) {
        let news = self.world.update();
        self.companion.follow(&self.world, news.has_snapshot, self.epoch.elapsed());
        let (config, before) = (self.world.config(), news.config_before.as_ref());
        if news.has_snapshot {
            self.shell.follow(self.world.snapshot(), config);
        }
        let wishes = self.shell.receive(config, self.epoch.elapsed());
        if before.is_some() {
            self.senses.desktop_changed();
            self.wardrobe.restyle(config);
        }
        if wishes.restores_scale || before.is_some_and(|before| before.scale != config.scale) {
            self.sizing.scale = config.scale;
        }
        if wishes.restores_pet || before.is_some_and(|before| before.pet != config.pet) {
            self.wardrobe.choose(config.pet.clone());
            self.world.watch_pet(self.wardrobe.folder());
        }
        if news.pet_files {
            self.wardrobe.reload();
        }
        for request in news.requests.into_iter().chain(wishes.requests) {
            match request {
                Request::Show => {
                    self.creature.set_hidden(false);
                    self.touring = None;
                }
                Request::Hide => self.creature.set_hidden(true),
                Request::Stop => self.is_closing = true,
                Request::ResetPosition => self.creature.body.go_home(),
                Request::LoseDevice => self.scenery.iter_mut().for_each(|it| it.stage.renderer().destroy_device()),
                Request::Demo => {
                    self.creature.set_hidden(false);
                    self.touring.get_or_insert(Touring::new(Tour::USUAL_STEP, false));
                }
            }
        }
    }

    /// Returns when the picture next changes by itself.
    fn draw(&mut self, platform: &mut dyn Platform) -> Result<Option<Duration>, DesktopError> {
        let mut scenery = match self.scenery.take() {
            Some(scenery) => scenery,
            None => self.build_scenery(platform)?,
        };
        if let Some(costume) = self.wardrobe.receive(scenery.stage.renderer(), &mut scenery.figure.costume)? {
            scenery.figure = Figure::new(costume);
            self.creature.change_art();
        }
        scenery.figure.costume.soa_order = self.wardrobe.soa_order(self.world.config());
        let deadline = earliest([self.draw_scenery(&mut scenery, platform)?, self.draw_shell(&mut scenery, platform)?]);
        self.wardrobe.work(&self.waker);
        self.scenery = Some(scenery);
        Ok(deadline)
    }

    fn build_scenery(&mut self, platform: &mut dyn Platform) -> Result<Scenery, DesktopError> {
        self.world.watch_pet(self.wardrobe.folder());
        let mut stage = Stage::open(platform, self.recovery.passed_over())?;
        self.recovery.trying(stage.renderer().api());
        let costume = self.wardrobe.dress(stage.renderer())?;
        self.creature.change_art();
        self.companion.board_changed();
        Ok(Scenery { figure: Figure::new(costume), board: Board::default(), props: Props::default(), stage })
    }

    fn draw_scenery(
        &mut self,
        scenery: &mut Scenery,
        platform: &mut dyn Platform,
    ) -> Result<Option<Duration>, DesktopError> {
        let (now, manners) = (self.epoch.elapsed(), self.manners());
        let stop = self.tour_stop(now);
        let (Scenery { figure, stage, .. }, config) = (&mut *scenery, self.world.config());
        self.creature.body.resize(natural_size(figure.costume.cell()) * self.sizing.scale);
        self.senses.inform(&mut self.creature, platform, config.hide_over_full_screen, now);
        let live = Cue { situation: self.world.snapshot().situation, ..Cue::default() };
        let stance = self.creature.advance(now, &stop.map_or(live, |stop| stop.state.cue), &manners, &figure.costume);

        let place = self.creature.body.place().filter(|&place| stance.is_visible && !self.makes_way(place));
        let deadline = if let Some(place) = place {
            let blends = self.senses.composites() && stage.can_blend();
            let retry = stage.show(platform, Role::Pet, figure.view(&stance, config.filter, place, blends))?;
            self.recovery.succeeded(now);
            let is_seen = !stage.is_covered(Role::Pet);
            let next_frame = stance.next_change.filter(|_| is_seen || self.creature.body.is_moving());
            let next_sense = self.senses.plan(platform, stance.watches_pointer && is_seen);
            let next_panel = self.draw_board(scenery, platform, (place, stop), blends)?;
            earliest([retry.map(|wait| now + wait), next_frame, next_sense, next_panel])
        } else {
            self.creature.body.let_go();
            self.companion.step_back();
            stage.hide(Role::Pet);
            stage.hide(Role::Overlay);
            None
        };
        self.world.report(self.wardrobe.selector(), stance.mood);
        Ok(earliest([deadline, stop.map(|stop| stop.ends)]))
    }

    /// For a full-screen app, unless a session needs the user.
    fn makes_way(&self, place: Place) -> bool {
        self.senses.is_over_full_screen_app(place)
            && !self.world.snapshot().sessions.iter().any(|session| session.view.needs_you)
    }

    fn draw_board(
        &mut self,
        Scenery { board, stage, .. }: &mut Scenery,
        platform: &mut dyn Platform,
        (place, stop): (Place, Option<TourStop>),
        blends: bool,
    ) -> Result<Option<Duration>, DesktopError> {
        let now = self.epoch.elapsed();
        if self.creature.body.is_moving() || self.creature.is_hidden() || self.shell.has_menu() {
            self.companion.step_back();
        }
        let next_change = self.companion.post((board, stage.renderer()), &self.world, (place, stop), now)?;
        let retry = match board.view(place, blends).filter(|_| !self.creature.is_hidden()) {
            Some(view) => stage.show(platform, Role::Overlay, view)?,
            None => {
                stage.hide(Role::Overlay);
                None
            }
        };
        // Panels may have moved under a pointer that has not.
        let again = self.companion.find_pointer(board).then_some(now);
        Ok(earliest([next_change, retry.map(|wait| now + wait), again]))
    }

    fn draw_shell(
        &mut self,
        Scenery { props, stage, .. }: &mut Scenery,
        platform: &mut dyn Platform,
    ) -> Result<Option<Duration>, DesktopError> {
        let standing = Standing {
            config: self.world.config(),
            selector: self.wardrobe.selector(),
            name: self.wardrobe.name(),
            scale: self.sizing.scale,
            is_hidden: self.creature.is_hidden(),
            place: self.creature.body.place(),
            blends: self.senses.composites() && stage.can_blend(),
        };
        self.shell.show(&standing, props, stage, platform, self.epoch.elapsed())
    }

    fn tour_stop(&mut self, now: Duration) -> Option<TourStop> {
        let stop = self.touring.as_mut()?.stop(now, &self.world.snapshot().sessions);
        self.is_closing |= self.touring.take_if(|_| stop.is_none()).is_some_and(|touring| touring.is_the_whole_run);
        stop
    }
}
