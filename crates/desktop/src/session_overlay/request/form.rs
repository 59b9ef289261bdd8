//! One request on its way to an answer: what is read, which buttons it has, and what each does.

use codogotchi_core::overview::request::{self as words, Paragraph};
use codogotchi_core::request::{Answer, ChoiceQuestion, Request};
use codogotchi_overlay::ButtonStyle;

use super::reading::Reading;
use crate::session_overlay::panels::CARD_WIDTH;

/// In letters. A longer label gets a row to itself.
const LONGEST_LABEL_IN_HALF_A_ROW: usize = 18;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Button {
    Allow,
    Deny,
    Choice(usize),
    Send,
    ReadOn,
    GoToTerminal,
    Next,
}

impl Button {
    /// The others cost nothing if they are hit by mistake.
    pub const fn answers(self) -> bool {
        matches!(self, Self::Allow | Self::Deny | Self::Choice(_) | Self::Send)
    }
}

pub struct Form {
    /// `None` while its text is not known.
    pub request: Option<Request>,
    pub reading: Reading,
    /// For each question before the present one.
    answers: Vec<Vec<usize>>,
    chosen: Vec<usize>,
}

impl Form {
    pub fn new(request: Option<Request>) -> Self {
        let reading = Reading::new(paragraphs(request.as_ref(), 0), CARD_WIDTH);
        Self { request, reading, answers: Vec::new(), chosen: Vec::new() }
    }

    /// Of the present question.
    pub fn step(&self) -> usize {
        self.answers.len()
    }

    /// In rows. Nothing can be granted before all of it has been on screen.
    pub fn buttons(&self) -> Vec<Vec<Button>> {
        let Some(text) = self.request.as_ref().filter(|it| it.can_be_answered).map(|it| &it.text) else {
            return vec![vec![Button::GoToTerminal]];
        };
        let is_read = self.reading.is_all_shown();
        match self.question() {
            None if text.is_cut => vec![vec![Button::GoToTerminal, Button::Deny]],
            None => vec![vec![if is_read { Button::Allow } else { Button::ReadOn }, Button::Deny]],
            Some(_) if !is_read => vec![vec![Button::ReadOn]],
            Some(question) => {
                let is_short =
                    question.choices.iter().all(|it| it.label.chars().count() <= LONGEST_LABEL_IN_HALF_A_ROW);
                let choices: Vec<_> = (0..question.choices.len()).map(Button::Choice).collect();
                let rows = choices.chunks(if is_short { 2 } else { 1 }).map(<[_]>::to_vec);
                rows.chain(question.takes_several.then(|| vec![Button::Send])).collect()
            }
        }
    }

    /// `None` for one that is not the form's own.
    pub fn look_of(&self, button: Button) -> Option<(&str, ButtonStyle)> {
        let bright_if = |is_bright| if is_bright { ButtonStyle::Bright } else { ButtonStyle::Plain };
        Some(match button {
            Button::Allow => (words::ALLOW, ButtonStyle::Bright),
            Button::Deny => (words::DENY, ButtonStyle::Plain),
            Button::Choice(index) => {
                (&self.question()?.choices.get(index)?.label, bright_if(self.chosen.contains(&index)))
            }
            Button::Send => (words::SEND, ButtonStyle::Bright),
            Button::ReadOn => (words::READ_ON, ButtonStyle::Plain),
            Button::GoToTerminal => (words::GO_TO_TERMINAL, ButtonStyle::Plain),
            Button::Next => return None,
        })
    }

    pub fn is_usable(&self, button: Button) -> bool {
        button != Button::Send || !self.chosen.is_empty()
    }

    /// Returns the answer, once it is complete.
    pub fn click(&mut self, button: Button) -> Option<Answer> {
        match button {
            Button::Allow => return Some(Answer::Allow),
            Button::Deny => return Some(Answer::Deny),
            Button::Choice(index) if self.chosen.contains(&index) => self.chosen.retain(|&other| other != index),
            Button::Choice(index) => {
                self.chosen.push(index);
                if !self.question()?.takes_several {
                    return self.finish_question();
                }
            }
            Button::Send => return self.finish_question(),
            Button::ReadOn => self.reading.read_on(),
            Button::GoToTerminal | Button::Next => {}
        }
        None
    }

    fn question(&self) -> Option<&ChoiceQuestion> {
        self.request.as_ref()?.text.questions.get(self.step())
    }

    fn finish_question(&mut self) -> Option<Answer> {
        self.chosen.sort_unstable();
        self.answers.push(std::mem::take(&mut self.chosen));
        if self.question().is_none() {
            return Some(Answer::Chosen(self.answers.clone()));
        }
        self.reading = Reading::new(paragraphs(self.request.as_ref(), self.step()), CARD_WIDTH);
        None
    }
}

fn paragraphs(request: Option<&Request>, step: usize) -> Vec<Paragraph> {
    match request {
        Some(Request { text, can_be_answered: true, .. }) => {
            text.questions.get(step).map_or_else(|| text.in_full(), ChoiceQuestion::in_full)
        }
        Some(request) => request.text.summary(),
        None => Vec::new(),
    }
}
