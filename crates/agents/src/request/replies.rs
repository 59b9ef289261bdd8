//! An answer in the form that each agent takes.

use codogotchi_core::request::{Answer, RequestText};
use codogotchi_specs::spec::AnswerRoute;
use serde_json::{Map, Value, json};

const DENIED: &str = "The user denied this.";

/// `input` is the tool's, as JSON. `None` for an answer that this request cannot have.
pub fn reply_to(route: AnswerRoute, text: &RequestText, input: &str, answer: &Answer) -> Option<Value> {
    if !text.accepts(answer) {
        return None;
    }
    Some(match (route, answer) {
        (AnswerRoute::ClaudeHook, Answer::Allow) => claude_decision(json!({"behavior": "allow"})),
        (AnswerRoute::ClaudeHook, Answer::Deny) => claude_decision(json!({"behavior": "deny", "message": DENIED})),
        (AnswerRoute::ClaudeHook, Answer::Chosen(chosen)) => {
            let questions = text.questions.iter().map(|question| question.text.clone());
            let labels = text.labels(chosen).into_iter().map(|labels| labels.join(", ").into());
            let mut input: Map<String, Value> = serde_json::from_str(input).ok()?;
            input.insert("answers".to_owned(), Value::Object(questions.zip(labels).collect()));
            claude_decision(json!({"behavior": "allow", "updatedInput": input}))
        }
        (AnswerRoute::OpencodePlugin, Answer::Allow) => json!({"response": "once"}),
        (AnswerRoute::OpencodePlugin, Answer::Deny) => json!({"response": "reject"}),
        (AnswerRoute::OpencodePlugin, Answer::Chosen(chosen)) => json!({"answers": text.labels(chosen)}),
        (AnswerRoute::CodexDaemon, Answer::Allow) => json!({"decision": "accept"}),
        (AnswerRoute::CodexDaemon, Answer::Deny) => json!({"decision": "decline"}),
        (AnswerRoute::CodexDaemon, Answer::Chosen(chosen)) => {
            let input: Value = serde_json::from_str(input).ok()?;
            let ids = input["questions"].as_array()?.iter().map(|question| question["id"].as_str());
            let answer = |(id, labels): (Option<&str>, Vec<&str>)| Some((id?.to_owned(), json!({"answers": labels})));
            json!({"answers": ids.zip(text.labels(chosen)).map(answer).collect::<Option<Map<_, _>>>()?})
        }
    })
}

fn claude_decision(decision: Value) -> Value {
    json!({"hookSpecificOutput": {"hookEventName": "PermissionRequest", "decision": decision}})
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::request::request_text;

    const QUESTION: &str =
        r#"{"questions":[{"id":"q","question":"Which?","multiSelect":true,"options":[{"label":"A"},{"label":"B"}]}]}"#;

    #[test]
    fn choices_are_sent_by_their_labels() {
        let (text, both) = (request_text("question", QUESTION), Answer::Chosen(vec![vec![0, 1]]));
        let reply = |route| reply_to(route, &text, QUESTION, &both).unwrap();
        let to_claude = &reply(AnswerRoute::ClaudeHook)["hookSpecificOutput"]["decision"]["updatedInput"];
        assert_eq!(to_claude["answers"], json!({"Which?": "A, B"}));
        assert_eq!(to_claude["questions"][0]["question"], "Which?");
        assert_eq!(reply(AnswerRoute::OpencodePlugin), json!({"answers": [["A", "B"]]}));
        assert_eq!(reply(AnswerRoute::CodexDaemon), json!({"answers": {"q": {"answers": ["A", "B"]}}}));
    }

    #[test]
    fn an_answer_of_the_wrong_kind_is_not_sent() {
        assert_eq!(reply_to(AnswerRoute::ClaudeHook, &request_text("question", QUESTION), "", &Answer::Allow), None);
    }
}
