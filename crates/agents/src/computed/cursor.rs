//! Computed fields of Cursor's payloads.

use crate::json::Json;

/// The exit code is in the tool's output, which may be a string of JSON.
pub(super) fn command_failed(payload: &Json) -> bool {
    let output = payload.get("tool_output");
    let nested = output.string();
    Json::new(nested.as_deref().unwrap_or(output.source())).get("exitCode").is_nonzero()
}
