//! What a process has used, from `/proc`.

use std::fs;
use std::time::Instant;

use codogotchi_testkit::Running;

pub struct Process(String);

/// For each second.
#[derive(Clone, Copy)]
pub struct Rates {
    pub cpu_percent: f64,
    pub wake_ups: f64,
}

impl Process {
    pub fn of(running: &Running) -> Self {
        Self(format!("/proc/{}", running.0.id()))
    }

    /// A number in a file of `key: number` lines.
    fn field(&self, file: &str, key: &str) -> Option<f64> {
        let text = fs::read_to_string(format!("{}/{file}", self.0)).ok()?;
        text.lines().find_map(|line| line.strip_prefix(key))?.split_whitespace().next()?.parse().ok()
    }

    /// `key` is `Pss:`, `Rss:` or `Anonymous:`.
    pub fn mebibytes(&self, key: &str) -> f64 {
        self.field("smaps_rollup", key).expect("the pet has ended") / 1024.0
    }

    /// `folder` is `fd` or `task`.
    pub fn entries(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(format!("{}/{folder}", self.0)).expect("the pet has ended").flatten();
        entries.map(|entry| entry.file_name().to_string_lossy().into_owned()).collect()
    }

    /// Of all threads. `schedstat` starts with the nanoseconds spent running.
    fn cpu_seconds_and_wake_ups(&self) -> (f64, f64) {
        let sum = |file, key| {
            self.entries("task").iter().filter_map(|task| self.field(&format!("task/{task}/{file}"), key)).sum::<f64>()
        };
        (sum("schedstat", "") / 1e9, sum("status", "voluntary_ctxt_switches:"))
    }

    pub fn rates_during(&self, action: impl FnOnce()) -> Rates {
        let (began, before) = (Instant::now(), self.cpu_seconds_and_wake_ups());
        action();
        let (after, seconds) = (self.cpu_seconds_and_wake_ups(), began.elapsed().as_secs_f64());
        Rates { cpu_percent: (after.0 - before.0) / seconds * 100.0, wake_ups: (after.1 - before.1) / seconds }
    }
}
