//! Tests of the two programs as a user runs them. They are one binary, since each would link every dependency.

mod agents;
mod commands;
#[cfg(target_os = "linux")]
mod desktop;
mod manual;
mod pets;
mod requests;
#[cfg(target_os = "linux")]
mod self_test;
#[cfg(target_os = "linux")]
mod sessions;
mod settings;
mod support;
#[cfg(target_os = "linux")]
mod terminal;
#[cfg(target_os = "linux")]
mod wayland;
#[cfg(target_os = "linux")]
mod x11;
