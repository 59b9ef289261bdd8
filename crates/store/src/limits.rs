//! `limits.json`, the last figures of each agent's limits, which outlast the session that reported them; and
//! `claude-usage.json`, which our mod for Claude Code writes.

use std::collections::BTreeMap;
use std::path::PathBuf;

use codogotchi_core::agent::Agent;
use codogotchi_core::usage::{FIVE_HOURS, Limit, Limits, WEEK};
use jiff::Timestamp;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::document::{self, StoreError};
use crate::home::{Home, LIMITS, MOD_REPORT};
use crate::lock;

/// Agents soon report them again, so what cannot be read is left out in silence.
pub fn read(home: &Home) -> BTreeMap<Agent, Limits> {
    let object = document::read(&home.join(LIMITS), Ok).ok().flatten().unwrap_or_default();
    object.iter().filter_map(|(agent, limits)| Some((agent.parse().ok()?, Limits::deserialize(limits).ok()?))).collect()
}

/// Keeps the newer figure for each window. A folder that the user removed stays removed.
pub fn add(home: &Home, agent: Agent, limits: &Limits, now: Timestamp) -> Result<(), StoreError> {
    if limits.is_empty() || !home.path().is_dir() {
        return Ok(());
    }
    let path = home.join(LIMITS);
    let _lock = lock::acquire(home, "limits", &path);
    let mut object = document::read_to_replace(&path, Ok)?.unwrap_or_default();
    let before = object.get(agent.name()).and_then(|known| Limits::deserialize(known).ok()).unwrap_or_default();
    let mut after = before.clone();
    after.add(limits.iter(), now);
    if after == before {
        return Ok(());
    }
    object.insert(agent.name().to_owned(), json!(after));
    document::write(&path, object)
}

/// What the mod last measured, in whichever session.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ModReport {
    pub limits: Vec<Limit>,
    pub session: String,
    pub context_size: Option<u64>,
}

pub fn mod_report_path(home: &Home) -> PathBuf {
    home.join(MOD_REPORT)
}

/// `None` also while it is being written, which is done in place.
pub fn read_mod_report(home: &Home) -> Option<ModReport> {
    let object = document::read(&mod_report_path(home), Ok).ok()??;
    let measured_at = document::time(&object, "at").ok()??;
    let limit = |limit: &Value| {
        let window = match limit["kind"].as_str()? {
            "five_hour" => FIVE_HOURS,
            "seven_day" => WEEK,
            _ => return None,
        };
        let resets_at = document::time(limit.as_object()?, "resetsAt").ok()??;
        Limit::new(window, limit["percentUsed"].as_f64()?, resets_at, measured_at)
    };
    let report = Value::Object(object);
    Some(ModReport {
        limits: report["rateLimits"].as_array().into_iter().flatten().filter_map(limit).collect(),
        session: report["session"].as_str().unwrap_or_default().to_owned(),
        context_size: report["contextWindow"].as_u64().filter(|&size| size > 0),
    })
}
