//! What a transcript's line says of the context, of the account's limits, and of the tokens that a reply took.

use codogotchi_core::session::{Record, stable_hash};
use codogotchi_core::usage::{ContextUse, FIVE_HOURS, Limit, WEEK};
use codogotchi_specs::spec::FileFormat;
use jiff::Timestamp;

use crate::json::Json;

/// All that the model was given, which is what fills its context.
const CLAUDE_INPUTS: [&str; 3] = ["input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens"];

pub(super) fn records(format: FileFormat, line: &Json) -> Vec<Record> {
    let is_of_subagent = line.get("isSidechain").is_true() || line.get("agentId").exists();
    match (format, line.text("type").as_str()) {
        _ if is_of_subagent => Vec::new(),
        (FileFormat::ClaudeCode, "assistant") => match claude_spent_limit(line) {
            Some(limit) => vec![limit],
            None => context(Some(sum(&line.get("message.usage"), &CLAUDE_INPUTS)), None),
        },
        (FileFormat::ClaudeCode, "system") if line.text("subtype") == "compact_boundary" => vec![Record::Compacted],
        (FileFormat::Codex, "compacted") | (FileFormat::Copilot, "session.compaction_complete") => {
            vec![Record::Compacted]
        }
        (FileFormat::Codex, "event_msg") => codex_records(line),
        (FileFormat::Copilot, "session.usage_record") => {
            let usage = line.get("data.usage");
            // It also calls the model for titles and the like.
            let is_conversation =
                matches!(usage.text("interactionType").as_str(), "" | "conversation-user" | "conversation-agent");
            context(usage.get("inputTokens").count().filter(|_| is_conversation), usage.get("maxPromptTokens").count())
        }
        (FileFormat::Gemini, "gemini") => context(line.get("tokens.input").count(), None),
        _ => Vec::new(),
    }
}

/// Replies that an agent makes up itself count no tokens.
fn context(used: Option<u64>, size: Option<u64>) -> Vec<Record> {
    let context = ContextUse { used: used.filter(|&used| used > 0), size: size.filter(|&size| size > 0) };
    Vec::from_iter(context.used.map(|_| Record::Context(context)))
}

/// Its transcript has a limit only once that has refused a turn.
fn claude_spent_limit(line: &Json) -> Option<Record> {
    let quota = Some(line.get("quotaLimits")).filter(|quota| quota.text("status") == "rejected")?;
    let (window, record): (_, fn(Limit) -> Record) = match quota.text("rateLimitType").as_str() {
        "five_hour" => (FIVE_HOURS, Record::Limit),
        "seven_day" => (WEEK, Record::Limit),
        kind if kind.starts_with("seven_day_") => (WEEK, Record::ModelLimit),
        _ => return None,
    };
    Limit::new(window, 100.0, unix_time(&quota.get("resetsAt"))?, line.get("timestamp").time()?).map(record)
}

fn codex_records(line: &Json) -> Vec<Record> {
    let event = line.get("payload");
    if event.text("type") != "token_count" {
        return Vec::new();
    }
    let (info, limits) = (event.get("info"), event.get("rate_limits"));
    let mut records =
        context(info.get("last_token_usage.total_tokens").count(), info.get("model_context_window").count());
    let limit = |limit: Json| {
        let (window, percent) =
            (limit.get("window_minutes").count()?, limit.get("used_percent").source().parse().ok()?);
        Limit::new(window.try_into().ok()?, percent, unix_time(&limit.get("resets_at"))?, line.get("timestamp").time()?)
    };
    let record =
        if matches!(limits.text("limit_id").as_str(), "" | "codex") { Record::Limit } else { Record::ModelLimit };
    records.extend(["primary", "secondary"].into_iter().filter_map(|key| limit(limits.get(key))).map(record));
    records
}

/// The tokens of one reply, as far as one line knows them.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ReplyTokens {
    pub at: Timestamp,
    /// The same for every line about that reply.
    pub reply: u32,
    pub tokens: u64,
}

impl ReplyTokens {
    /// Counted as the macOS app does: for Claude Code and Codex alone, and with what was read from a cache.
    pub fn read(format: FileFormat, line: &str) -> Option<Self> {
        let json = Json::new(line);
        // Most lines are passed over without being parsed.
        let (tokens, id) = match format {
            FileFormat::ClaudeCode if line.contains("\"usage\"") => {
                let usage = json.get("message.usage");
                let tokens = sum(&usage, &CLAUDE_INPUTS).saturating_add(sum(&usage, &["output_tokens"]));
                (tokens, json.first_set(&["message.id", "uuid", "timestamp"]))
            }
            FileFormat::Codex if line.contains("\"token_count\"") && json.text("payload.type") == "token_count" => {
                // It repeats the last reply's figures whenever its limits change.
                let id = json.first_set(&["payload.info.total_token_usage.total_tokens", "timestamp"]);
                (json.get("payload.info.last_token_usage.total_tokens").count()?, id)
            }
            _ => return None,
        };
        (tokens > 0).then_some(Self {
            at: json.get("timestamp").time()?,
            reply: stable_hash(id.source()) as u32,
            tokens,
        })
    }
}

fn sum(object: &Json, keys: &[&str]) -> u64 {
    keys.iter().filter_map(|key| object.get(key).count()).fold(0, u64::saturating_add)
}

fn unix_time(seconds: &Json) -> Option<Timestamp> {
    Timestamp::from_second(seconds.count()?.try_into().ok()?).ok()
}
