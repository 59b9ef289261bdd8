//! Keeps Mesa's software driver from starting threads, each of which would wake several times for every frame.

use std::process::Command;
use std::sync::atomic::{AtomicBool, Ordering};
use std::{env, fs};

/// Only llvmpipe and lavapipe read it.
const THREADS: &str = "LP_NUM_THREADS";

static IS_SET_BY_US: AtomicBool = AtomicBool::new(false);

/// A pet's frame is too small to gain from threads. Has no effect if the user has chosen, outside Linux, or once the
/// process has a second thread.
#[expect(unsafe_code)]
pub fn use_no_threads() {
    if env::var_os(THREADS).is_none() && is_the_only_thread() {
        // SAFETY: there is no other thread to read the environment meanwhile.
        unsafe { env::set_var(THREADS, "0") };
        IS_SET_BY_US.store(true, Ordering::Relaxed);
    }
}

/// False outside Linux, where it cannot be told.
pub(crate) fn is_the_only_thread() -> bool {
    cfg!(target_os = "linux") && fs::read_dir("/proc/self/task").is_ok_and(|threads| threads.count() == 1)
}

pub(crate) fn restore_environment(command: &mut Command) {
    if IS_SET_BY_US.load(Ordering::Relaxed) {
        command.env_remove(THREADS);
    }
}
