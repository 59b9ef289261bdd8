//! The real window under headless sway, judged by the screens' pixels.
#![cfg(target_os = "linux")]

mod fallback;
mod hand;
mod menu;
mod outputs;
mod picture;
mod scene;
