//! The pet's place in a Linux desktop: its menu, the tray, screen readers and the login entry.

mod bus;
mod launching;
mod menu;
mod scene;
mod screen_reader;
mod tray;
