//! What the pet makes of this desktop, asked of another process, since a process gets only one event loop.

use std::time::Duration;

use codogotchi_core::geometry::rect;
use serde::{Deserialize, Serialize};

use crate::clock::{Clock, POLL_INTERVAL};
use crate::desktop::Area;
use crate::pet::ThrowAwayHome;

/// What `codogotchi self-test --survey` prints.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Survey {
    pub backend: Option<String>,
    pub adapter: Option<String>,
    pub alpha_mode: Option<String>,
    /// Why no pet can be shown.
    pub failure: Option<String>,
    /// Whether both the desktop and the driver blend translucent pixels.
    pub blends: bool,
    /// Of the primary monitor: left, top, width and height.
    pub work_area: [i32; 4],
    pub units_per_logical: f64,
}

impl Survey {
    pub(crate) fn work_area(&self) -> Area {
        let [left, top, width, height] = self.work_area;
        rect(left, top, width, height)
    }
}

pub fn take(home: &ThrowAwayHome, clock: &dyn Clock, limit: Duration) -> Survey {
    let failure = |cause| format!("asking for a window and a graphics device failed: {cause}");
    ask(home, clock, limit).unwrap_or_else(|cause| Survey { failure: Some(failure(cause)), ..Survey::default() })
}

fn ask(home: &ThrowAwayHome, clock: &dyn Clock, limit: Duration) -> Result<Survey, String> {
    let started = home.start("survey", home.codogotchi().args(["self-test", "--survey"]), "");
    let mut child = started.map_err(|error| error.to_string())?;
    loop {
        if let Some(ending) = child.ending() {
            // A graphics driver may print lines of its own.
            return child.output().iter().find_map(|line| serde_json::from_str(line).ok()).ok_or(ending);
        }
        if clock.elapsed() > limit || clock.is_interrupted() {
            return Err(format!("there was no answer in {} seconds", limit.as_secs()));
        }
        clock.sleep(POLL_INTERVAL);
    }
}
