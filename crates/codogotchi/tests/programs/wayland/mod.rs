//! The real window under headless sway, judged by the screens' pixels.

mod fallback;
mod menu;
mod outputs;
mod picture;
mod pointer;
mod sway_with_pet;
