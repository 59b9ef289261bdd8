//! A notification that can be clicked, and is withdrawn once it is no longer true.

use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::Instant;

use super::{Content, NotifyError, os};

/// Dropping it withdraws the notification. Nothing here waits for the desktop: that is left to a thread.
pub struct OpenNotification {
    /// The thread withdraws it when this is dropped.
    keep: Sender<()>,
    /// Its sender is dropped when the thread ends.
    ended: Receiver<()>,
}

impl OpenNotification {
    /// Both texts may be anyone's. With `stays`, the desktop is asked not to let it fade.
    ///
    /// `on_click` and `on_shown` are called from other threads.
    pub fn show(
        summary: &str,
        body: &str,
        stays: bool,
        on_click: impl Fn() + Send + Sync + 'static,
        on_shown: impl FnOnce(Result<(), NotifyError>) + Send + 'static,
    ) -> Self {
        let content = Content::new(summary, body, stays);
        let ((keep, dropped), (running, ended)) = (mpsc::channel(), mpsc::channel());
        let work = move || {
            let _running: Sender<()> = running;
            match os::show(&content, Box::new(on_click)) {
                Ok(shown) => {
                    on_shown(Ok(()));
                    let _ = dropped.recv();
                    shown.withdraw();
                }
                Err(error) => on_shown(Err(NotifyError(error.to_string()))),
            }
        };
        if let Err(error) = thread::Builder::new().name("notification".into()).spawn(work) {
            log::warn!("cannot start a thread for a notification: {error}");
        }
        Self { keep, ended }
    }

    /// For a process that is about to end: waits until it is withdrawn, or until the deadline.
    pub fn withdraw_by(self, deadline: Instant) {
        drop(self.keep);
        let _ = self.ended.recv_timeout(deadline.saturating_duration_since(Instant::now()));
    }
}
