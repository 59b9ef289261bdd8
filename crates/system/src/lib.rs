//! What an OS offers besides windows: the tray, menus, notifications, sound, starting at login and screen readers.
//!
//! It shows what it is given, and decides nothing about the pet.

mod actions;
pub mod allocator;
#[cfg(target_os = "macos")]
mod app_nap;
mod autostart;
mod bus_address;
mod deprecated;
mod event;
mod file_manager;
mod menu;
mod notification;
mod own_command;
pub mod program_pages;
mod screen_reader;
pub mod search_path;
pub mod second_gpu;
mod services;
mod settings_process;
pub mod software_gpu;
mod sound;

pub use actions::SystemActions;
#[cfg(target_os = "macos")]
pub use app_nap::NoNap;
pub use autostart::{AtLogin, Autostart, AutostartError};
pub use bus_address::accept_restarted_bus;
pub use event::{EventSender, SystemEvent};
pub use file_manager::open_folder;
pub use menu::{MenuItem, Tick};
pub use notification::{FaultyFileNotifier, NotifyError, OpenNotification, notify};
pub use own_command::own_command;
pub use screen_reader::{Announcement, PetDescription, ScreenReaderAdapter, WindowAdapter};
pub use services::{AppearanceWatcher, Services, TrayBadge, TrayState, Wish, limits, start_services};
pub use sound::{SoundError, play_wav, sound_player};
