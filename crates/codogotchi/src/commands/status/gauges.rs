//! The gauges and the level, as `status` and `health` print them.

use codogotchi_core::level::Level;
use codogotchi_core::overview::token_amount;
use codogotchi_core::session::SessionKey;
use codogotchi_core::usage::{AgentLimit, Fullness, Gauges};
use serde_json::{Value, json};

pub fn limits_json(gauges: &Gauges) -> Value {
    let limit = |AgentLimit { agent, host, limit }: &AgentLimit| {
        json!({
            "agent": agent,
            "host": host,
            "window_minutes": limit.window_minutes,
            "used_percent": limit.used_percent,
            "resets_at": format!("{:.0}", limit.resets_at),
            "measured_at": format!("{:.0}", limit.measured_at),
            "warning": limit.fullness() > Fullness::Roomy,
        })
    };
    gauges.limits.iter().map(limit).collect()
}

/// Adds the figures that are known to a session's JSON.
pub fn with_gauges(mut session: Value, key: &SessionKey, gauges: &Gauges) -> Value {
    let own = gauges.sessions.get(key).copied().unwrap_or_default();
    session["context"] = json!(own.context.used.map(|used| json!({"used": used, "size": own.context.size})));
    session["can_go_on_at"] = json!(own.stopped_by.map(|limit| format!("{:.0}", limit.resets_at)));
    session
}

/// `None` until a token has counted.
pub fn level_line(level: Option<Level>) -> Option<String> {
    let level = level.filter(|level| level.has_begun())?;
    Some(match level.tokens_to_next() {
        Some(tokens) => format!("{}; the next after {} more tokens", level.number, token_amount(tokens)),
        None => format!("{}, the highest", level.number),
    })
}
