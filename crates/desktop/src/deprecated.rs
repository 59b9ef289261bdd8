//! Earlier names and paths, kept for programs that use them.

use std::time::Duration;

use codogotchi_core::animator::Cue;
use codogotchi_pets::Library;
pub use codogotchi_platform::Limit;
use codogotchi_store::Config;
pub use codogotchi_system::{
    AtLogin, Autostart, AutostartError, NotifyError, limits as service_limits, notify, open_folder,
};
use image::RgbaImage;

use crate::DesktopError;

#[deprecated(note = "use `render_frame`")]
pub fn portrait(
    library: &Library,
    pet: Option<&str>,
    config: &Config,
    cue: &Cue,
    at: Duration,
) -> Result<RgbaImage, DesktopError> {
    crate::render_frame(library, pet, config, cue, at)
}
