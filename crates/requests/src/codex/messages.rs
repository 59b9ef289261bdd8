//! Reads the daemon's requests to its clients.

use codogotchi_agents::{has_buttons, request_text};
use codogotchi_core::request::RequestText;
use serde_json::{Map, Value, json};

/// These say nothing of what would be granted. Any other field is shown, known or not.
const BOOKKEEPING: &[&str] = &[
    "approvalId",
    "availableDecisions",
    "commandActions",
    "itemId",
    "proposedExecpolicyAmendment",
    "proposedNetworkPolicyAmendments",
    "startedAtMs",
    "threadId",
    "turnId",
];
const USUAL_VALUES: &[(&str, &str)] = &[("kind", "command"), ("environmentId", "local")];

/// The text and the input of a request that the pet can answer.
///
/// A change to files is not among them: the daemon does not show its patch to a client that joins while it waits.
pub fn answerable(message: &Value, thread: &str) -> Option<(RequestText, String)> {
    let params = message["params"].as_object().filter(|_| message["params"]["threadId"] == thread)?;
    let (tool, input) = match message["method"].as_str()? {
        "item/commandExecution/requestApproval" if can_be_accepted(params) => ("shell", telling_fields(params)),
        "item/tool/requestUserInput" => ("request_user_input", json!({"questions": params.get("questions")?})),
        _ => return None,
    };
    let input = input.to_string();
    let text = request_text(tool, &input);
    (has_buttons(&text) && !text.is_empty()).then_some((text, input))
}

fn can_be_accepted(params: &Map<String, Value>) -> bool {
    params.get("availableDecisions").and_then(Value::as_array).is_none_or(|all| all.iter().any(|it| it == "accept"))
}

fn telling_fields(params: &Map<String, Value>) -> Value {
    let mut fields = params.clone();
    fields.retain(|name, value| {
        let is_usual = USUAL_VALUES.iter().any(|(usual_name, usual)| name == usual_name && value == usual);
        !value.is_null() && !is_usual && !BOOKKEEPING.contains(&name.as_str())
    });
    fields.into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn whatever_else_a_command_asks_for_is_shown() {
        let params = json!({
            "kind": "command", "threadId": "t", "itemId": "call_5", "reason": null, "command": "ls",
            "networkApprovalContext": {"host": "example.com"}, "availableDecisions": ["accept", "cancel"],
        });
        let mut message = json!({"method": "item/commandExecution/requestApproval", "id": 0, "params": params});
        let (text, _) = answerable(&message, "t").unwrap();
        assert_eq!(text.subject, "ls");
        assert_eq!(text.details, [("networkApprovalContext".into(), r#"{"host":"example.com"}"#.into())]);
        assert_eq!(answerable(&message, "another"), None);

        message["method"] = "item/fileChange/requestApproval".into();
        assert_eq!(answerable(&message, "t"), None);
    }
}
