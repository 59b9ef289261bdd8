//! Evidence in, snapshots out, and every action that the user can take. It needs no display.
//!
//! An [`Engine`] follows the home folder and agents' processes, and asks its [`Observer`]s for what those do not say.
//! A command that looks once updates it by hand; the window and `watch` leave that to an [`EngineThread`].

mod action;
mod active_minutes;
mod deprecated;
mod engine;
mod links;
mod naming;
mod observer;
mod process_table;
mod read_errors;
mod session_entry;
mod session_news;
mod session_table;
mod sessions;
mod snapshot;
mod tallies;
mod thread;

pub use action::{
    Action, ActionError, ActionResult, DesktopActions, HookEdit, JumpTarget, Outcome, RequestHooksEdit, Selection,
    SystemError, agent_setup, perform, sync_request_hooks,
};
pub use codogotchi_core::link_status::{LinkState, LinkStatus};
pub use engine::{Changes, Engine};
pub use observer::{Finding, KnownSession, KnownSessions, Observer, Wake};
pub use sessions::{SessionStatus, Sessions};
pub use snapshot::{EngineState, Snapshot};
pub use tallies::HistoryReport;
pub use thread::{EngineHandle, EngineThread, Listener, Update};
