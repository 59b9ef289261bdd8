//! Many sessions: jumping to them, other machines, status bars and notifications.

mod clicking;
mod fixtures;
mod jump_ack_dismiss;
mod links;
mod notifications;
mod ssh;
mod sshd;
mod status_bars;
mod terminals;
