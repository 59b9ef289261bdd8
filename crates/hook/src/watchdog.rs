//! A thread that ends the process if its input falls silent, or if anything, such as a stalled disk, holds it up.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;
use std::{fs, process, thread};

use crate::hook_log;

/// How long the payload may take to arrive.
const INPUT_TIMEOUT: Duration = Duration::from_millis(900);
/// How much longer everything else may take. Together they stay below the timeout that agents are given.
const WORK_TIMEOUT: Duration = Duration::from_secs(3);

/// Whether bytes have arrived since the watchdog last looked.
static HAS_NEW_INPUT: AtomicBool = AtomicBool::new(false);
static HAS_ALL_INPUT: AtomicBool = AtomicBool::new(false);
static IS_STOPPED: AtomicBool = AtomicBool::new(false);

pub(crate) fn start() {
    let _ = thread::Builder::new().stack_size(64 << 10).spawn(|| {
        thread::sleep(INPUT_TIMEOUT / 2);
        HAS_NEW_INPUT.store(false, Ordering::Relaxed);
        thread::sleep(INPUT_TIMEOUT / 2);
        // Asked first: a main thread that sleeps has noted all that it has read.
        if is_main_thread_held_up() || HAS_NEW_INPUT.load(Ordering::Relaxed) || HAS_ALL_INPUT.load(Ordering::Relaxed) {
            thread::sleep(WORK_TIMEOUT);
            if IS_STOPPED.load(Ordering::Relaxed) {
                return;
            }
            hook_log::gave_up("the call took too long");
        } else {
            hook_log::gave_up("no whole payload arrived in time");
        }
        process::exit(0);
    });
}

/// On a busy machine the payload can be there in time while the main thread still waits for a processor or the disk.
///
/// Only Linux says so. A thread that waits for input has the state `S`.
fn is_main_thread_held_up() -> bool {
    let Ok(stat) = fs::read_to_string("/proc/self/stat") else { return false };
    stat.rsplit_once(") ").is_some_and(|(_name, fields)| !fields.starts_with('S'))
}

/// For a hook that waits for an answer, once something else is sure to end it.
pub(crate) fn stop() {
    IS_STOPPED.store(true, Ordering::Relaxed);
}

pub(crate) fn input_arrived() {
    HAS_NEW_INPUT.store(true, Ordering::Relaxed);
}

pub(crate) fn input_ended() {
    HAS_ALL_INPUT.store(true, Ordering::Relaxed);
}
