//! Many sessions: jumping to them, other machines, status bars and notifications.

mod alerts;
mod clicking;
mod compositors;
pub mod fixtures;
mod jump_ack_dismiss;
mod labels;
mod links;
mod many_pets;
mod named_agents;
mod notifications;
mod reaching;
mod released_home;
mod released_link;
mod ssh;
mod sshd;
mod status_bars;
mod terminals;
