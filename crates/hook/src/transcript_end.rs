//! What the last lines of a transcript say when its session closes.
//!
//! Some agents send no hook for a failure or for Esc, and none gives its limits to one. With no pet running, nothing
//! else would learn of those.

use std::path::Path;

use codogotchi_agents::records::{LineReader, open_transcript};
use codogotchi_core::agent::Agent;
use codogotchi_core::event::EventDetails;
use codogotchi_core::event::EventKind::{Interrupted, Prompt, ToolStarted, TurnEnded, TurnFailed};
use codogotchi_core::session::Record;
use codogotchi_core::usage::Limits;
use codogotchi_files::read_end;
use codogotchi_store::{Config, Home, limits};
use jiff::Timestamp;

const MOST_READ: u64 = 64 << 10;

/// Notes the failure or the interrupt that ended the last turn, if one did, and saves the limits.
pub(crate) fn read_into(details: &mut EventDetails, home: &Home, agent: Agent) {
    let (Some(format), Some(path)) = (agent.spec().session_files, details.transcript.as_deref()) else { return };
    let config = Config::load(home).0;
    if !config.follows(agent) {
        return;
    }
    let Ok(bytes) = open_transcript(Path::new(path)).and_then(|mut file| read_end(&mut file, MOST_READ)) else {
        return;
    };
    let (mut reader, mut figures, now) = (LineReader::new(format), Limits::default(), Timestamp::now());
    for line in String::from_utf8_lossy(&bytes).lines().filter_map(|line| reader.read(line, &[])) {
        for record in line.records {
            match record {
                Record::Event { subagent: None, kind: kind @ (TurnFailed | Interrupted), .. } => {
                    details.recorded_ending = line.at.map(|at| (kind, at));
                }
                Record::Event { subagent: None, kind: Prompt | ToolStarted(_) | TurnEnded, .. } => {
                    details.recorded_ending = None;
                }
                Record::Limit(limit) => figures.add([limit], now),
                _ => {}
            }
        }
    }
    if config.gauges {
        // The agent's next reply brings them again.
        let _ = limits::add(home, agent, &figures, now);
    }
}
