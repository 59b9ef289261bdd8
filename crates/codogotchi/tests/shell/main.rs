//! The ways to the pet other than the hand: commands, the menu, the tray and screen readers.

#[cfg(target_os = "linux")]
mod bus;
mod commands;
mod docs;
#[cfg(target_os = "linux")]
mod launching;
#[cfg(target_os = "linux")]
mod menu;
#[cfg(target_os = "linux")]
mod reader;
#[cfg(target_os = "linux")]
mod scene;
#[cfg(target_os = "linux")]
mod tray;
