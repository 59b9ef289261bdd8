//! Computed fields of Gemini CLI's payloads.

use crate::json::Json;

pub(super) fn command_cancelled(payload: &Json) -> bool {
    shell_result(payload).trim_start_matches("<untrusted_context>\n").starts_with("Command was cancelled by user")
}

pub(super) fn command_failed(payload: &Json) -> bool {
    is_failed_command(&shell_result(payload))
}

/// A shell's result ends with a few labelled lines, one of them `Exit Code: N` if it failed.
pub(crate) fn is_failed_command(result: &str) -> bool {
    const LATER_LINES: &[&str] = &["</", "Process Group PGID:", "Background PIDs:", "Signal: (none)"];
    let last = result.lines().rev().find(|line| !LATER_LINES.iter().any(|label| line.starts_with(label)));
    let last = last.unwrap_or_default();
    last.starts_with("Signal: ") || last.strip_prefix("Exit Code: ").is_some_and(|code| Json::new(code).is_nonzero())
}

/// Empty for any other tool.
fn shell_result(payload: &Json) -> String {
    if payload.text("tool_name") == "run_shell_command" {
        payload.text("tool_response.llmContent")
    } else {
        String::new()
    }
}
