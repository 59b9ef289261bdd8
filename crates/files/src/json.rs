//! Reads JSON as people save it: with a BOM, in UTF-16, with comments or trailing commas.

use std::path::Path;

use jsonc_parser::tokens::Token;
use jsonc_parser::{ParseOptions, Scanner, ScannerOptions};
use serde_json::{Map, Value};

use crate::error::FileError;
use crate::plain_text;
use crate::read::read_bounded;
pub use crate::salvage::salvage_object;
use crate::text::decode_text;

/// How deep arrays and objects may nest.
pub const MAX_DEPTH: usize = 64;

pub type Object = Map<String, Value>;

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum JsonError {
    #[error("it is neither UTF-8 nor UTF-16 text; save it as UTF-8")]
    Encoding,
    #[error("it is empty")]
    Empty,
    #[error("line {line}, column {column}: {message}")]
    Syntax { line: usize, column: usize, message: String },
    #[error("it nests more than {MAX_DEPTH} levels deep")]
    TooDeep,
    #[error("it holds no JSON object; it must start with {{")]
    NotAnObject,
}

impl From<jsonc_parser::errors::ParseError> for JsonError {
    fn from(error: jsonc_parser::errors::ParseError) -> Self {
        let message = plain_text(&error.kind().to_string());
        Self::Syntax { line: error.line_display(), column: error.column_display(), message }
    }
}

pub fn read_object(path: &Path, limit: u64) -> Result<Object, FileError> {
    parse_object(&read_bounded(path, limit)?).map_err(|error| FileError::new(path, error))
}

pub fn parse_object(bytes: &[u8]) -> Result<Object, JsonError> {
    let text = decode_text(bytes).ok_or(JsonError::Encoding)?;
    check_depth(&text)?;
    match jsonc_parser::parse_to_serde_value(&text, &ParseOptions::default())? {
        Some(Value::Object(object)) => Ok(object),
        None if text.trim().is_empty() => Err(JsonError::Empty),
        _ => Err(JsonError::NotAnObject),
    }
}

/// The parsers recurse, so this comes before any of them.
pub fn check_depth(text: &str) -> Result<(), JsonError> {
    if text.bytes().filter(|byte| matches!(byte, b'{' | b'[')).count() <= MAX_DEPTH {
        return Ok(());
    }
    let mut scanner = Scanner::new(text, &ScannerOptions::default());
    let mut depth = 0_usize;
    while let Some(token) = scanner.scan()? {
        match token {
            Token::OpenBrace | Token::OpenBracket if depth == MAX_DEPTH => return Err(JsonError::TooDeep),
            Token::OpenBrace | Token::OpenBracket => depth += 1,
            Token::CloseBrace | Token::CloseBracket => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    Ok(())
}
