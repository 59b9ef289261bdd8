//! The real window on a private X11 desktop, judged by the screen's pixels.
#![cfg(target_os = "linux")]

mod faults;
mod hand;
mod lifecycle;
mod manual;
mod overlay;
mod picture;
mod play;
mod scene;
mod watching;
