//! Breaks a request into lines, only as far as it has been scrolled.

use std::collections::VecDeque;
use std::fmt;

use codogotchi_core::overview::request::{Paragraph, ParagraphKind};

use crate::text::Typesetter;
use crate::theme::{SMALL_TEXT_SIZE, TEXT_SIZE};

/// For guessing how many lines are still to come.
const USUAL_BYTES_IN_A_LINE: usize = 40;

#[derive(Clone, PartialEq, Eq)]
pub struct RequestLine {
    pub text: String,
    pub kind: ParagraphKind,
    pub end: LineEnd,
}

/// In a command, each of these means something else.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum LineEnd {
    /// The line is full, and a space or nothing follows.
    Plain,
    /// The line is full, and the word goes on in the next.
    InWord,
    /// The text has a line break here.
    Break,
}

impl fmt::Debug for RequestLine {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("RequestLine").field("end", &self.end).finish_non_exhaustive()
    }
}

impl RequestLine {
    pub(super) fn size(&self) -> f32 {
        if self.kind == ParagraphKind::Note { SMALL_TEXT_SIZE } else { TEXT_SIZE }
    }
}

pub struct RequestLines {
    /// In logical pixels.
    room: f32,
    broken: Vec<RequestLine>,
    /// What is left of the line that is being broken. It is spelled out already.
    rest_of_line: Option<RequestLine>,
    unbroken: VecDeque<RequestLine>,
}

impl RequestLines {
    /// For a card of this width.
    pub fn new(paragraphs: Vec<Paragraph>, width: f32) -> Self {
        let mut unbroken = VecDeque::new();
        for Paragraph { text, kind } in paragraphs {
            unbroken.extend(text.split_inclusive('\n').map(|line| match line.strip_suffix('\n') {
                Some(text) => RequestLine { text: text.to_owned(), kind, end: LineEnd::Break },
                None => RequestLine { text: line.to_owned(), kind, end: LineEnd::Plain },
            }));
        }
        Self { room: super::room_for_text(width), broken: Vec::new(), rest_of_line: None, unbroken }
    }

    /// At least the first `count`, if there are so many.
    pub fn first(&mut self, count: usize, typesetter: &mut Typesetter) -> &[RequestLine] {
        while self.broken.len() < count
            && let Some(line) = self.next_unbroken(typesetter)
        {
            let fitting = typesetter.fitting_length(&line.text, line.size(), self.room);
            let (length, end) = match (line.text[..fitting].trim_end().rfind(' '), &line.text[fitting..]) {
                (_, "") => (fitting, line.end),
                _ if line.text[..fitting].ends_with(' ') => (fitting, LineEnd::Plain),
                (Some(space), _) if space >= fitting / 2 => (space + 1, LineEnd::Plain),
                _ => (fitting, LineEnd::InWord),
            };
            let (text, rest) = line.text.split_at(length);
            self.broken.push(RequestLine { text: text.to_owned(), kind: line.kind, end });
            self.rest_of_line = (!rest.is_empty()).then(|| RequestLine { text: rest.to_owned(), ..line });
        }
        &self.broken
    }

    /// Exact once all have been broken, and until then more than have been.
    pub fn count(&self) -> usize {
        let to_come = self.rest_of_line.iter().chain(&self.unbroken);
        self.broken.len() + to_come.map(|line| line.text.len() / USUAL_BYTES_IN_A_LINE + 1).sum::<usize>()
    }

    fn next_unbroken(&mut self, typesetter: &mut Typesetter) -> Option<RequestLine> {
        self.rest_of_line.take().or_else(|| {
            let line = self.unbroken.pop_front()?;
            Some(RequestLine { text: typesetter.spelled_out(&line.text), ..line })
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_lines_hold_every_character_and_say_how_each_ends() {
        let text = format!("echo {}\n\n  rm -rf /{} {}", "word ".repeat(30), "long/".repeat(200), " ".repeat(900));
        let paragraph = Paragraph { text: text.clone(), kind: ParagraphKind::Code };
        let (mut lines, mut typesetter) = (RequestLines::new(vec![paragraph], 304.0), Typesetter::default());
        assert_eq!(lines.first(2, &mut typesetter).len(), 2);
        assert!(lines.count() > 2);

        let all = lines.first(usize::MAX, &mut typesetter).to_vec();
        assert_eq!(lines.count(), all.len());
        let with_break = |line: &RequestLine| line.text.clone() + if line.end == LineEnd::Break { "\n" } else { "" };
        assert_eq!(all.iter().map(with_break).collect::<String>(), text);
        for line in &all[..all.len() - 1] {
            assert!(typesetter.exact_line(&line.text, line.size(), 2.0, true).width() <= lines.room + 1.0);
            assert_eq!(line.end == LineEnd::Plain, line.text.ends_with(' ') && line.end != LineEnd::Break);
        }
    }
}
