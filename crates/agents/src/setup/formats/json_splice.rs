//! Adds an item to JSON text and takes it out again, changing no other byte.
//!
//! A syntax tree that prints itself tidies commas and white space as it goes, and so cannot undo its own edit.

use std::ops::Range;

use jsonc_parser::ast::Value as Node;
use jsonc_parser::common::Ranged;
use jsonc_parser::tokens::Token;
use jsonc_parser::{Scanner, ScannerOptions};
use serde::Serialize;
use serde_json::Value;
use serde_json::ser::{PrettyFormatter, Serializer};

use super::{line_start, newline, replaced};

const BLANKS: [char; 4] = [' ', '\t', '\r', '\n'];

pub(super) fn span(node: &impl Ranged) -> Range<usize> {
    node.start()..node.end()
}

/// An object or array within a text.
pub(super) struct Container<'a> {
    text: &'a str,
    span: Range<usize>,
    items: Vec<Range<usize>>,
}

impl<'a> Container<'a> {
    pub fn new(text: &'a str, node: &Node) -> Self {
        let items = match node {
            Node::Object(object) => object.properties.iter().map(span).collect(),
            Node::Array(array) => array.elements.iter().map(span).collect(),
            _ => Vec::new(),
        };
        Self { text, span: span(node), items }
    }

    pub fn is_empty(&self) -> bool {
        self.items.is_empty()
    }

    pub fn source(&self) -> &'a str {
        &self.text[self.span.clone()]
    }

    /// What is between its brackets, apart from white space at the ends.
    pub fn contents(&self) -> &'a str {
        self.text[self.span.start + 1..self.span.end - 1].trim_matches(BLANKS)
    }

    /// The whole text with this container replaced.
    pub fn replaced(&self, source: &str) -> String {
        replaced(self.text, self.span.clone(), source)
    }

    /// The whole text with one item replaced.
    pub fn with_item(&self, index: usize, value: &Value) -> String {
        let item = &self.items[index];
        let indent = self.text[item.clone()].contains('\n').then(|| self.indent_at(item.start));
        replaced(self.text, item.clone(), &self.print(None, value, indent))
    }

    /// The whole text with one more item at the end, laid out like its neighbours.
    pub fn appended(&self, key: Option<&str>, value: &Value) -> String {
        let (text, closer) = (self.text, self.span.end - 1);
        // After any comments, which stay with the item that they describe.
        let offset = text[..closer].trim_end_matches(BLANKS).len();
        let is_one_line = |text: &str| !text.trim_matches(BLANKS).contains('\n');
        let is_compact = match self.items.last() {
            Some(_) => is_one_line(self.source()),
            None => is_one_line(text) && text.trim_matches(BLANKS) != self.source(),
        };
        let outer = self.indent_at(self.span.start);
        let indent = match self.items.last().map(|last| (last.start, self.indent_at(last.start))) {
            Some((start, indent)) if text[..start - indent.len()].ends_with('\n') => indent.to_owned(),
            _ => format!("{outer}{}", self.indent_unit()),
        };
        let mut item = self.print(key, value, (!is_compact).then_some(&indent));
        if !is_compact {
            item = format!("{}{indent}{item}", newline(text));
            if self.is_empty() && !text[offset..closer].contains('\n') {
                item.extend([newline(text), outer]);
            }
        }
        match self.items.last() {
            None => [&text[..offset], &item, &text[offset..]].concat(),
            // JSON5 allows a comma after the last item.
            Some(last) if self.comma_in(last.end..closer).is_some() => {
                [&text[..offset], &item, ",", &text[offset..]].concat()
            }
            Some(last) => [&text[..last.end], ",", &text[last.end..offset], &item, &text[offset..]].concat(),
        }
    }

    /// The whole text without one item: exactly as it was before, if that item was appended.
    pub fn without(&self, index: usize) -> String {
        let (text, item) = (self.text, &self.items[index]);
        let mut start = text[..item.start].trim_end_matches(BLANKS).len();
        let previous_end = index.checked_sub(1).map_or(self.span.start + 1, |previous| self.items[previous].end);
        let is_line_comment = |(token, _): &(Token, usize)| matches!(token, Token::CommentLine(_));
        let after_comment = self.tokens(previous_end..item.start).last().is_some_and(is_line_comment);
        let next_start = self.items.get(index + 1).map_or(self.span.end - 1, |next| next.start);
        let next_comma = self.comma_in(item.end..next_start);
        let rest = match next_comma {
            Some(comma) => [&text[item.end..comma], &text[comma + 1..]].concat(),
            None => text[item.end..].to_owned(),
        };
        // The line break that ends a comment must stay, or the comment swallows what follows.
        if after_comment && !rest.trim_start_matches([' ', '\t', '\r']).starts_with('\n') {
            start = item.start;
        }
        match self.comma_in(previous_end..item.start).filter(|_| next_comma.is_none()) {
            Some(comma) => [&text[..comma], &text[comma + 1..start], &rest].concat(),
            None => [&text[..start], &rest].concat(),
        }
    }

    fn comma_in(&self, gap: Range<usize>) -> Option<usize> {
        self.tokens(gap).into_iter().find(|(token, _)| *token == Token::Comma).map(|(_, offset)| offset)
    }

    /// The commas and comments in a gap between items, each with its offset.
    fn tokens(&self, gap: Range<usize>) -> Vec<(Token<'a>, usize)> {
        let mut scanner = Scanner::new(&self.text[gap.clone()], &ScannerOptions::default());
        std::iter::from_fn(|| Some((scanner.scan().ok()??, gap.start + scanner.token_start()))).collect()
    }

    /// The white space that begins the line of this offset.
    fn indent_at(&self, offset: usize) -> &'a str {
        let line = &self.text[line_start(self.text, offset)..offset];
        &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
    }

    /// One level of the file's indentation.
    fn indent_unit(&self) -> &'a str {
        let indents = self.text.lines().filter_map(|line| Some(&line[..line.find('"')?]));
        indents
            .into_iter()
            .find(|indent| !indent.is_empty() && indent.trim_matches([' ', '\t']).is_empty())
            .unwrap_or("  ")
    }

    /// On one line if there is no indent.
    fn print(&self, key: Option<&str>, value: &Value, indent: Option<&str>) -> String {
        let mut pretty = Vec::new();
        let formatter = PrettyFormatter::with_indent(self.indent_unit().as_bytes());
        let printed = value.serialize(&mut Serializer::with_formatter(&mut pretty, formatter));
        let (separator, value) = match (indent, printed) {
            (Some(indent), Ok(())) => {
                (": ", String::from_utf8_lossy(&pretty).replace('\n', &format!("{}{indent}", newline(self.text))))
            }
            _ => (":", value.to_string()),
        };
        key.map_or_else(String::new, |key| format!("{}{separator}", Value::from(key))) + &value
    }
}
