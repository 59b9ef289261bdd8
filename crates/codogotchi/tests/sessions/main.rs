//! Many sessions: jumping to them, other machines, status bars and notifications.
#![cfg(target_os = "linux")]

mod attending;
mod bars;
mod clicking;
mod links;
mod notifications;
mod ssh;
mod support;
mod terminals;
