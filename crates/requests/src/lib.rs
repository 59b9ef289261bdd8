//! Gathers the text of open requests for the window, and carries its answers back.
//!
//! Text comes from hooks, from agents' own files and from Codex's daemon, and stays in memory. An answer comes only
//! from [`Requests::answer`]: it is no `Action`, so no command, file or link can give one.

#[cfg(unix)]
mod codex;
mod listener;
mod table;

use std::sync::{Arc, Mutex, PoisonError};

use codogotchi_core::request::{Answer, Request, RequestId};
use codogotchi_engine::Wake;

pub use self::listener::RequestListener;
use self::table::Table;

/// Its copies share one table. No call waits for a file or another program.
#[derive(Clone)]
pub struct Requests {
    shared: Arc<Mutex<Shared>>,
    on_change: Wake,
}

#[derive(Default)]
struct Shared {
    table: Table,
    listed: Vec<Request>,
    is_taken: bool,
}

impl Requests {
    /// `on_change` is called from any thread when [`Self::take_changed`] has something.
    pub fn new(on_change: Wake) -> Self {
        Self { shared: Arc::default(), on_change }
    }

    /// All that are open, with each session's oldest first. `None` if they are as they were last taken.
    pub fn take_changed(&self) -> Option<Vec<Request>> {
        let mut shared = self.shared.lock().unwrap_or_else(PoisonError::into_inner);
        (!std::mem::replace(&mut shared.is_taken, true)).then(|| shared.listed.clone())
    }

    /// It does nothing if that request is over.
    pub fn answer(&self, id: RequestId, answer: Answer) {
        self.change(|table| table.answer(id, answer));
    }

    fn change<T>(&self, change: impl FnOnce(&mut Table) -> T) -> T {
        let mut shared = self.shared.lock().unwrap_or_else(PoisonError::into_inner);
        let outcome = change(&mut shared.table);
        let listed = shared.table.list();
        if listed != shared.listed {
            (shared.listed, shared.is_taken) = (listed, false);
            drop(shared);
            (self.on_change)();
        }
        outcome
    }
}
