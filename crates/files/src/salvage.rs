//! Recovers the members that are still whole from a JSON object that does not parse.

use crate::json::{Object, parse_object};
use crate::text::decode_text;

/// The top-level members that parse by themselves. One that the end of the text may have cut short is left out.
pub fn salvage_object(bytes: &[u8]) -> Object {
    let decoded = decode_text(bytes);
    let is_lossy = decoded.is_none();
    let text = decoded.unwrap_or_else(|| String::from_utf8_lossy(bytes));
    let parse = |member: &str| {
        let is_garbled = is_lossy && member.contains(char::REPLACEMENT_CHARACTER);
        parse_object(format!("{{{member}\n}}").as_bytes()).ok().filter(|_| !is_garbled)
    };
    members(&text).into_iter().filter_map(parse).flatten().collect()
}

/// Splits the text at the outer object's commas, and where a line in it begins with another key.
fn members(text: &str) -> Vec<&str> {
    let bytes = text.as_bytes();
    let mut members = Vec::new();
    let (mut depth, mut start, mut index) = (0_usize, 0, 0);
    let mut is_first_on_line = true;
    while let Some(&byte) = bytes.get(index) {
        let rest = &bytes[index..];
        let length = token_length(rest);
        let is_key = || rest[length..].trim_ascii_start().starts_with(b":");
        match byte {
            b'{' if depth == 0 => (depth, start) = (1, index + 1),
            b'{' | b'[' if depth > 0 => depth += 1,
            b'}' | b']' if depth > 1 => depth -= 1,
            // Going on after a closing brace finds the members that follow a stray one.
            b',' | b'}' if depth == 1 => {
                members.push(&text[start..index]);
                start = index + 1;
            }
            b'"' if depth == 1 && is_first_on_line && is_key() => {
                members.push(&text[start..index]);
                start = index;
            }
            _ => {}
        }
        is_first_on_line = byte == b'\n' || (is_first_on_line && byte.is_ascii_whitespace());
        index += length;
    }
    members
}

/// The length of the string or comment that begins here, or else 1. A string that is not closed ends with its line.
fn token_length(rest: &[u8]) -> usize {
    match rest {
        [b'/', b'/', ..] => rest.iter().position(|&byte| byte == b'\n').unwrap_or(rest.len()),
        [b'/', b'*', inside @ ..] => inside.windows(2).position(|pair| pair == b"*/").map_or(rest.len(), |end| end + 4),
        [b'"', ..] => {
            let mut index = 1;
            while let Some(byte) = rest.get(index) {
                match byte {
                    b'"' => return index + 1,
                    b'\n' => return index,
                    b'\\' => index += 2,
                    _ => index += 1,
                }
            }
            rest.len()
        }
        _ => 1,
    }
}
