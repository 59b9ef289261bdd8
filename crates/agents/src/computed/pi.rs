//! Computed fields of pi's payloads.

use crate::json::Json;

/// That of the last message which has one.
pub(super) fn stop_reason<'a>(payload: &Json<'a>) -> Option<Json<'a>> {
    let mut reasons = payload.get("event.messages").items().map(|message| message.get("stopReason"));
    reasons.rfind(|reason| reason.string().is_some())
}
