//! The words for what a session asks, and for the buttons that answer it.

use super::ShownSession;
use crate::event::Question;
use crate::request::{ChoiceQuestion, RequestText};

pub const ALLOW: &str = "Allow";
pub const DENY: &str = "Deny";
pub const SEND: &str = "Send";
pub const READ_ON: &str = "Read on";
pub const GO_TO_TERMINAL: &str = "Go to terminal";
const TOO_LONG: &str = "Too long to show whole. Read it in the terminal.";
/// In bytes. The heading may cut a longer name, which for a tool of an MCP server says what it does.
const LONGEST_TOOL_IN_HEADING: usize = 12;

/// A part of a request as it is shown. It is outside text: pass it through `visible_text`.
#[derive(Clone, PartialEq, Eq)]
pub struct Paragraph {
    pub text: String,
    pub kind: ParagraphKind,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ParagraphKind {
    /// A command, a path or a file's text, in which every character and its place count.
    Code,
    Sentence,
    /// The name of what follows, or a remark.
    Note,
}

impl ParagraphKind {
    fn with(self, text: impl Into<String>) -> Paragraph {
        Paragraph { text: text.into(), kind: self }
    }
}

impl ShownSession<'_> {
    pub(super) fn request_status(&self) -> String {
        self.status_for_tool(self.names.asked_tool.as_deref())
    }

    fn status_for_tool(&self, tool: Option<&str>) -> String {
        match (self.view.question, tool) {
            (Some(Question::Approval), Some(tool)) => format!("asks to use {}", tool_title(tool)),
            (Some(Question::Approval), None) => "needs approval".to_owned(),
            (Some(Question::Answer), _) => "has a question".to_owned(),
            (None, _) => "needs you".to_owned(),
        }
    }

    /// The second line above a request's text. A session can have several requests, each for another tool.
    pub fn request_heading(&self, text: Option<&RequestText>) -> String {
        let status = match text {
            Some(text) if !text.questions.is_empty() => "has a question".to_owned(),
            Some(text) => self.status_for_tool(Some(text.tool.as_str()).filter(|tool| !tool.is_empty())),
            None => self.request_status(),
        };
        format!("{} · {status}", self.agent_name())
    }
}

/// `mcp__github__create_issue` as `create_issue (github)`, so that a narrow row keeps what tells most.
fn tool_title(name: &str) -> String {
    match name.strip_prefix("mcp__").and_then(|rest| rest.split_once("__")) {
        Some((server, tool)) => format!("{tool} ({server})"),
        None => name.to_owned(),
    }
}

/// Of the button that shows the next request, such as "2 of 4 ›". Nothing for the only one.
pub fn next_label(index: usize, count: usize) -> Option<String> {
    (count > 1).then(|| format!("{} of {count} ›", index + 1))
}

impl RequestText {
    /// For a row of the bubble or the card.
    pub fn one_line(&self) -> String {
        let first_detail = || self.details.first().map(|(name, value)| format!("{name}: {value}")).unwrap_or_default();
        let start = if self.subject.is_empty() { first_detail() } else { self.subject.clone() };
        if self.tool.is_empty() || !self.questions.is_empty() {
            start
        } else {
            format!("{}: {start}", tool_title(&self.tool))
        }
    }

    /// The command, the file or the question, and no more.
    pub fn summary(&self) -> Vec<Paragraph> {
        match self.questions.first() {
            Some(question) => vec![ParagraphKind::Sentence.with(&question.text)],
            None if self.subject.is_empty() => self.in_full(),
            None => self.with_remark_if_cut(vec![ParagraphKind::Code.with(&self.subject)]),
        }
    }

    /// All that an approval would grant.
    pub fn in_full(&self) -> Vec<Paragraph> {
        let mut paragraphs = Vec::new();
        if self.tool.len() > LONGEST_TOOL_IN_HEADING {
            paragraphs.push(ParagraphKind::Code.with(&self.tool));
        }
        paragraphs.extend((!self.subject.is_empty()).then(|| ParagraphKind::Code.with(&self.subject)));
        for (name, value) in &self.details {
            if value.contains('\n') || value.is_empty() {
                paragraphs.push(ParagraphKind::Note.with(format!("{name}:")));
                paragraphs.extend((!value.is_empty()).then(|| ParagraphKind::Code.with(value)));
            } else {
                paragraphs.push(ParagraphKind::Note.with(format!("{name}: {value}")));
            }
        }
        self.with_remark_if_cut(paragraphs)
    }

    fn with_remark_if_cut(&self, mut paragraphs: Vec<Paragraph>) -> Vec<Paragraph> {
        if self.is_cut {
            paragraphs.insert(0, ParagraphKind::Note.with(TOO_LONG));
        }
        paragraphs
    }
}

impl ChoiceQuestion {
    /// With each choice, since a button may be too narrow for its label.
    pub fn in_full(&self) -> Vec<Paragraph> {
        let choices = self.choices.iter().map(|choice| match choice.description.as_str() {
            "" => ParagraphKind::Note.with(&choice.label),
            description => ParagraphKind::Note.with(format!("{}: {description}", choice.label)),
        });
        [ParagraphKind::Sentence.with(&self.text)].into_iter().chain(choices).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_name_of_a_tool_is_part_of_what_must_be_read() {
        let texts = |tool: &str| {
            let text = RequestText { tool: tool.into(), subject: "x".into(), ..RequestText::default() };
            text.in_full().into_iter().map(|paragraph| paragraph.text).collect::<Vec<_>>()
        };
        assert_eq!(texts("mcp__github__delete_repository"), ["mcp__github__delete_repository", "x"]);
        assert_eq!(texts("Bash"), ["x"]);
    }
}
