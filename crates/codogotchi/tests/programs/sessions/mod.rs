//! Many sessions: jumping to them, other machines, status bars and notifications.

mod clicking;
mod jump_ack_dismiss;
mod links;
mod notifications;
mod ssh;
mod status_bars;
mod support;
mod terminals;
