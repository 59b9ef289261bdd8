//! The pet on the desktop: one application, and one back end a desktop.

mod access;
mod app;
mod autostart;
mod costume;
mod diagnosis;
mod error;
mod file_manager;
#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod glibc;
mod loading;
mod menu;
mod notification;
#[cfg(target_os = "linux")]
mod other_gpus;
mod platform;
mod portrait;
mod services;

pub use app::Options;
pub use autostart::{AtLogin, Autostart, AutostartError};
pub use codogotchi_platform::Limit;
pub use diagnosis::{Diagnosis, diagnose};
pub use error::DesktopError;
pub use file_manager::open_folder;
pub use notification::{NotifyError, notify};
pub use portrait::portrait;
pub use services::limits as service_limits;

use codogotchi_store::{Home, Instance};

/// Shows the pet until it is asked to stop. Call this on the main thread.
pub fn run(home: Home, instance: Instance, options: Options) -> Result<(), DesktopError> {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    glibc::return_large_blocks();
    #[cfg(target_os = "linux")]
    other_gpus::leave_asleep();
    let launch = app::Launch::begin(home, instance, options);
    let backend = platform::Backend::choose()?;
    if let Some(Limit { what, remedy }) = backend.notice() {
        log::warn!("{what} {remedy}");
    }
    backend.run(|waker| app::App::new(launch, waker))
}
