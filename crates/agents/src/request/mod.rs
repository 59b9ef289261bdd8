//! Reads what a request asks from a tool's input, and words the answer as its agent wants it.

mod replies;

use codogotchi_core::request::{Choice, ChoiceQuestion, LONGEST_TEXT, RequestText};
use serde_json::Value;

pub use self::replies::reply_to;
use crate::json::Json;
use crate::tools::asks_questions;

/// The first of these that an input has is what the request is about.
const SUBJECTS: &[&str] = &[
    "command",
    "cmd",
    "CommandLine",
    "file_path",
    "filePath",
    "filepath",
    "notebook_path",
    "url",
    "pattern",
    "path",
    "query",
    "question",
    "plan",
];
/// An escape takes up to six bytes for one, so the text of a longer input is too long whatever it holds.
const LONGEST_INPUT: usize = 6 * LONGEST_TEXT;

/// What a call of this tool asks. `input` is JSON.
pub fn request_text(tool: &str, input: &str) -> RequestText {
    // Some agents send the input as a string of JSON, and some as plain text.
    let text = Json::new(input).string();
    let source = text.as_deref().unwrap_or(input);
    let mut request = RequestText { tool: tool.to_owned(), ..RequestText::default() };
    let parsed = (source.len() <= LONGEST_INPUT).then(|| serde_json::from_str(source).ok()).flatten();
    match parsed {
        Some(Value::Object(mut fields)) => {
            if asks_questions(tool) {
                request.questions = Json::new(source).get("questions").items().map(question).collect();
            }
            if let Some(first) = request.questions.first() {
                request.subject.clone_from(&first.text);
                return request.bounded();
            }
            let subject = SUBJECTS.iter().find_map(|&name| fields.shift_remove(name));
            request.subject = subject.map(as_text).unwrap_or_default();
            request.details = fields.into_iter().map(|(name, value)| (name, as_text(value))).collect();
        }
        _ if source.starts_with('{') => {
            request.subject = Json::new(source).first_set(SUBJECTS).string().unwrap_or_default();
            request.is_cut = true;
        }
        _ if Json::new(source).exists() => source.clone_into(&mut request.subject),
        _ => {}
    }
    request.bounded()
}

fn as_text(value: Value) -> String {
    match value {
        Value::String(text) => text,
        other => other.to_string(),
    }
}

fn question(question: Json) -> ChoiceQuestion {
    let choice = |option: Json| Choice { label: option.text("label"), description: option.text("description") };
    ChoiceQuestion {
        text: question.text("question"),
        choices: question.get("options").items().map(choice).collect(),
        takes_several: question.first_set(&["multiSelect", "multiple"]).is_true(),
    }
}

/// Whether the pet's buttons can answer it. A tool that asks in some other way, as for a plan, has its own dialog.
pub fn has_buttons(text: &RequestText) -> bool {
    text.fits_buttons() && asks_questions(&text.tool) != text.questions.is_empty()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_part_of_the_input_is_kept() {
        let text = request_text("Bash", r#"{"description": "Lists", "command": "rm -rf a", "unsandboxed": true}"#);
        assert_eq!(text.subject, "rm -rf a");
        assert_eq!(text.details, [("description".into(), "Lists".into()), ("unsandboxed".into(), "true".into())]);
        assert!(!text.is_cut && has_buttons(&text));
    }

    #[test]
    fn the_input_may_be_json_in_a_string_or_plain_text() {
        assert_eq!(request_text("exec_command", r#""{\"cmd\": \"ls\"}""#).subject, "ls");
        assert_eq!(request_text("apply_patch", r#""*** Begin Patch""#).subject, "*** Begin Patch");
        assert!(request_text("Bash", "").is_empty() && request_text("Bash", "null").is_empty());
    }

    #[test]
    fn an_input_that_cannot_be_shown_whole_is_marked() {
        let huge = format!(r#"{{"file_path": "a.txt", "content": "{}"}}"#, "x".repeat(1 << 20));
        for input in [&huge, r#"{"file_path": "a.txt", "content": "\ud83d"}"#] {
            let text = request_text("Write", input);
            assert_eq!((text.subject.as_str(), text.is_cut), ("a.txt", true));
        }
    }

    #[test]
    fn only_a_tool_that_asks_questions_has_choices() {
        let input = r#"{"questions": [{"question": "Which?", "multiSelect": true, "options": [{"label": "A"}]}]}"#;
        let asked = request_text("AskUserQuestion", input);
        assert_eq!((asked.subject.as_str(), asked.questions[0].choices[0].label.as_str()), ("Which?", "A"));
        assert!(asked.questions[0].takes_several && has_buttons(&asked));
        let other = request_text("mcp__quiz__publish", input);
        assert_eq!((other.questions.len(), other.details.len()), (0, 1));

        assert!(!has_buttons(&request_text("ExitPlanMode", r#"{"plan": "Do it"}"#)));
        assert!(!has_buttons(&request_text("question", r#"{"questions": [{"question": "Your name?"}]}"#)));
    }
}
