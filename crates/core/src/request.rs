//! What a request asks, and the answers to it. Its text lives only in memory, and no `Debug` output has any of it.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::session::SessionKey;

/// In bytes. Nobody reads more than this in a bubble, so a longer request is left to its terminal.
pub const LONGEST_TEXT: usize = 16 << 10;
const MOST_CHOICES: usize = 8;

#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct RequestText {
    /// Empty if the agent does not name it.
    pub tool: String,
    /// The command, the file or the first question.
    pub subject: String,
    /// All the rest of the tool's input, each part under its name.
    pub details: Vec<(String, String)>,
    /// Empty for an approval.
    pub questions: Vec<ChoiceQuestion>,
    /// Some of the request is missing here.
    pub is_cut: bool,
}

#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ChoiceQuestion {
    pub text: String,
    pub choices: Vec<Choice>,
    pub takes_several: bool,
}

#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Choice {
    pub label: String,
    pub description: String,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Answer {
    Allow,
    Deny,
    /// For each question, the numbers of its choices.
    Chosen(Vec<Vec<usize>>),
}

/// Never used twice while the window runs, so an answer cannot reach another request than the one that was shown.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct RequestId(pub u64);

/// An open request whose text the window has.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Request {
    pub id: RequestId,
    pub session: SessionKey,
    pub text: Arc<RequestText>,
    pub can_be_answered: bool,
}

impl fmt::Debug for RequestText {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("RequestText").field("tool", &self.tool).finish_non_exhaustive()
    }
}

impl RequestText {
    pub fn is_empty(&self) -> bool {
        self.subject.is_empty() && self.details.is_empty()
    }

    /// Within [`LONGEST_TEXT`]. Of one that is longer, only the start of its subject is kept.
    #[must_use]
    pub fn bounded(mut self) -> Self {
        let details = self.details.iter().map(|(name, value)| name.len() + value.len() + 1);
        let choices = self.questions.iter().flat_map(|question| &question.choices);
        let length = self.tool.len()
            + self.subject.len()
            + details.sum::<usize>()
            + self.questions.iter().map(|question| question.text.len() + 1).sum::<usize>()
            + choices.map(|choice| choice.label.len() + choice.description.len() + 1).sum::<usize>();
        if length > LONGEST_TEXT {
            self.tool.truncate(self.tool.floor_char_boundary(LONGEST_TEXT / 64));
            self.subject.truncate(self.subject.floor_char_boundary(LONGEST_TEXT / 2));
            self = Self { details: Vec::new(), questions: Vec::new(), is_cut: true, ..self };
        }
        self
    }

    /// Whether each of its questions has choices, and few enough for a button each.
    pub fn fits_buttons(&self) -> bool {
        self.questions.iter().all(|question| (1..=MOST_CHOICES).contains(&question.choices.len()))
    }

    /// Whether this is an answer that the request can have. Only one that is whole can be granted.
    pub fn accepts(&self, answer: &Answer) -> bool {
        let fits = |(question, chosen): (&ChoiceQuestion, &Vec<usize>)| {
            (chosen.len() == 1 || question.takes_several && !chosen.is_empty())
                && chosen.iter().all(|&index| index < question.choices.len())
        };
        match answer {
            Answer::Deny => self.questions.is_empty(),
            Answer::Allow => self.questions.is_empty() && !self.is_cut,
            Answer::Chosen(all) => {
                !all.is_empty() && all.len() == self.questions.len() && self.questions.iter().zip(all).all(fits)
            }
        }
    }

    /// For each question, the labels of what was chosen.
    pub fn labels<'a>(&'a self, chosen: &[Vec<usize>]) -> Vec<Vec<&'a str>> {
        let labels = |(question, chosen): (&'a ChoiceQuestion, &Vec<usize>)| {
            chosen.iter().filter_map(|&index| Some(question.choices.get(index)?.label.as_str())).collect()
        };
        self.questions.iter().zip(chosen).map(labels).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn command(subject: &str) -> RequestText {
        RequestText { tool: "Bash".into(), subject: subject.into(), ..RequestText::default() }
    }

    #[test]
    fn a_request_that_was_cut_can_be_denied_but_not_allowed() {
        assert!(command(&"é".repeat(8000)).bounded().accepts(&Answer::Allow));
        let long = RequestText { details: vec![("content".into(), "é".repeat(9000))], ..command("a.txt") }.bounded();
        assert_eq!((long.subject.as_str(), long.details.len()), ("a.txt", 0));
        assert!(!long.accepts(&Answer::Allow) && long.accepts(&Answer::Deny));
    }

    #[test]
    fn a_question_takes_only_its_own_choices() {
        let question = |takes_several| ChoiceQuestion {
            choices: vec![Choice::default(); 2],
            takes_several,
            ..ChoiceQuestion::default()
        };
        let text = RequestText { questions: vec![question(false), question(true)], ..RequestText::default() };
        assert!(text.accepts(&Answer::Chosen(vec![vec![1], vec![0, 1]])));
        for wrong in [vec![vec![1]], vec![vec![0, 1], vec![0]], vec![vec![2], vec![0]], vec![vec![0], vec![]]] {
            assert!(!text.accepts(&Answer::Chosen(wrong)));
        }
        assert!(!text.accepts(&Answer::Allow) && !command("ls").accepts(&Answer::Chosen(Vec::new())));
    }

    #[test]
    fn no_text_can_reach_a_log() {
        assert_eq!(format!("{:?}", command("secret")), r#"RequestText { tool: "Bash", .. }"#);
    }
}
