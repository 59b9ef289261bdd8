//! Programs that show several terminals in one window.

pub mod kitty;
pub mod tmux;
pub mod wezterm;
pub mod zellij;
