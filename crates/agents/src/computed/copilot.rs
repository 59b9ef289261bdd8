//! Computed fields of Copilot CLI's payloads, and of VS Code's.

use crate::json::Json;

/// Stands in for a call's id. A start that also comes through Claude Code's hooks has the same time, spelled otherwise.
pub(super) fn millisecond<'a>(payload: &Json<'a>) -> Option<&'a str> {
    let digits = payload.get("timestamp").source().trim_end_matches(['"', 'Z']);
    digits.get(digits.len().checked_sub(3)?..)
}

pub(super) fn tool_failed(payload: &Json) -> bool {
    let result = payload.first_set(&["toolResult", "tool_result"]);
    let outcome = result.first_set(&["resultType", "result_type"]).string();
    // A command that fails is still a "success", and its text ends `<shellId: 1 completed with exit code 2>`.
    let text = result.first_set(&["textResultForLlm", "text_result_for_llm"]).string().unwrap_or_default();
    let code = text.trim_end().strip_suffix('>').and_then(|text| text.rsplit_once("with exit code "));
    outcome.is_some_and(|outcome| outcome != "success") || code.is_some_and(|(_, code)| Json::new(code).is_nonzero())
}
