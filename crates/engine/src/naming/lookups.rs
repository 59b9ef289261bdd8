//! Looks things up on a short-lived thread, and keeps the answers.
//!
//! A project's folder can be on a share that hangs, or behind a dialog of macOS, and tmux can be frozen. None of that
//! may hold up the status.

use std::collections::{BTreeMap, BTreeSet};
use std::mem;
use std::sync::mpsc;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use crate::observer::Wake;

pub struct Lookups<T> {
    look_up: fn(&str) -> T,
    shared: Arc<Mutex<Shared<T>>>,
    /// Called from another thread when an answer has changed.
    pub wake: Option<Wake>,
}

#[derive(Default)]
struct Shared<T> {
    answers: BTreeMap<String, T>,
    /// With whether it has been asked again meanwhile.
    under_way: BTreeMap<String, bool>,
    has_changed: bool,
}

fn lock<T>(shared: &Mutex<Shared<T>>) -> MutexGuard<'_, Shared<T>> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<T: Default + PartialEq + Send + 'static> Lookups<T> {
    pub fn new(look_up: fn(&str) -> T) -> Self {
        Self { look_up, shared: Arc::default(), wake: None }
    }

    /// Looks these up afresh, and waits up to `patience` for that.
    pub fn ask(&self, mut questions: BTreeSet<String>, patience: Duration) {
        let mut state = lock(&self.shared);
        questions.retain(|question| {
            let is_under_way = state.under_way.contains_key(question);
            state.under_way.insert(question.clone(), is_under_way);
            !is_under_way
        });
        drop(state);
        if questions.is_empty() {
            return;
        }
        let (done, finished) = mpsc::channel::<()>();
        let (look_up, shared, wake, asked) =
            (self.look_up, Arc::clone(&self.shared), self.wake.clone(), questions.clone());
        let work = move || {
            for question in asked {
                if answer(&shared, question, look_up) {
                    wake.iter().for_each(|wake| wake());
                }
            }
            drop(done);
        };
        if let Err(error) = thread::Builder::new().name("names".into()).spawn(work) {
            log::warn!("cannot start a thread to look up sessions' names: {error}");
            lock(&self.shared).under_way.retain(|question, _| !questions.contains(question));
        }
        let _ = finished.recv_timeout(patience);
    }

    /// Reads the newest answer, if there has been one.
    pub fn read<R>(&self, question: &str, read: impl FnOnce(&T) -> Option<R>) -> Option<R> {
        lock(&self.shared).answers.get(question).and_then(read)
    }

    /// Whether any answer has changed since this was last called.
    pub fn take_change(&self) -> bool {
        mem::take(&mut lock(&self.shared).has_changed)
    }

    pub fn forget_all_but(&self, questions: &BTreeSet<&str>) {
        lock(&self.shared).answers.retain(|question, _| questions.contains(question.as_str()));
    }
}

/// Returns whether the answer has changed.
fn answer<T: Default + PartialEq>(shared: &Mutex<Shared<T>>, question: String, look_up: fn(&str) -> T) -> bool {
    loop {
        let answer = look_up(&question);
        let mut state = lock(shared);
        if state.under_way.insert(question.clone(), false) == Some(true) {
            continue;
        }
        state.under_way.remove(&question);
        let known = state.answers.entry(question).or_default();
        let has_changed = *known != answer;
        *known = answer;
        state.has_changed |= has_changed;
        return has_changed;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    static SHARE: Mutex<()> = Mutex::new(());

    fn length(question: &str) -> usize {
        if question == "hangs" {
            drop(SHARE.lock());
        }
        question.len()
    }

    #[test]
    fn a_lookup_that_hangs_holds_up_no_other_and_wakes_when_it_ends() {
        let (waker, wakes) = mpsc::channel();
        let lookups = Lookups { wake: Some(Arc::new(move || _ = waker.send(()))), ..Lookups::new(length) };
        let answers = || ["hangs", "ok"].map(|question| lookups.read(question, |&length| Some(length)));
        let hanging = SHARE.lock();
        lookups.ask(["hangs".into()].into(), Duration::ZERO);
        lookups.ask(["hangs".into(), "ok".into()].into(), Duration::MAX);
        wakes.recv().unwrap();
        assert_eq!((answers(), lookups.take_change()), ([None, Some(2)], true));

        drop(hanging);
        wakes.recv().unwrap();
        assert_eq!((answers(), lookups.take_change()), ([Some(5), Some(2)], true));
        lookups.ask(["ok".into()].into(), Duration::MAX);
        assert!(!lookups.take_change() && wakes.try_recv().is_err());
    }
}
