//! Everything outside the application that it uses, and the options of one run.

use std::time::Duration;

use codogotchi_core::geometry::{Desktop, Point};
use codogotchi_core::placement::Places;
use codogotchi_engine::EngineState;
use codogotchi_platform::Waker;

use crate::clock::Clock;
use crate::engine_connection::EngineConnection;
use crate::graphics::OpenDevice;
use crate::menu::{ReadMenuData, StartServices};
use crate::request_source::RequestSource;
use crate::sprites::{SpriteFolders, WatchPet};

/// The surfaces come with each step, from its [`Platform`].
pub struct Environment {
    pub clock: Box<dyn Clock>,
    pub engine: Box<dyn EngineConnection>,
    pub requests: Box<dyn RequestSource>,
    pub open_device: OpenDevice,
    pub start_services: StartServices,
    pub read_menu_data: ReadMenuData,
    pub sprite_folders: SpriteFolders,
    pub watch_pet: WatchPet,
    pub waker: Waker,
    /// From before the engine's first update: it has only the settings.
    pub first_state: EngineState,
    pub places: Places,
    /// For a pet's choice of play.
    pub seed: u64,
}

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
