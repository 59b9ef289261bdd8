//! Reads a payload from the hook's input, in any encoding that agents send.

use std::io::{BufRead, ErrorKind};

use codogotchi_files::decode_text;

/// A payload can hold whole files. Beyond this it is dropped.
const LIMIT: usize = 128 << 20;

/// The byte after the opening brace tells.
#[derive(Default, Clone, Copy)]
enum Encoding {
    #[default]
    Unknown,
    Utf8,
    Utf16 {
        low_byte: Option<u8>,
    },
}

/// Follows brackets and strings, to see where the first JSON object ends.
#[derive(Default)]
struct Nesting {
    encoding: Encoding,
    depth: usize,
    in_string: bool,
    escaped: bool,
}

impl Nesting {
    fn ends_with(&mut self, byte: u8) -> bool {
        if self.depth > 0 && matches!(self.encoding, Encoding::Unknown) {
            self.encoding = if byte == 0 { Encoding::Utf16 { low_byte: Some(0) } } else { Encoding::Utf8 };
        }
        let Encoding::Utf16 { low_byte } = &mut self.encoding else { return self.ends_with_character(byte) };
        match low_byte.take() {
            // Either half of a character outside ASCII can look like a quote or a backslash.
            Some(low) => self.ends_with_character(if byte == 0 { low } else { b'?' }),
            None => {
                *low_byte = Some(byte);
                false
            }
        }
    }

    fn ends_with_character(&mut self, character: u8) -> bool {
        match character {
            _ if self.escaped => self.escaped = false,
            b'\\' if self.in_string => self.escaped = true,
            b'"' if self.depth > 0 => self.in_string = !self.in_string,
            _ if self.in_string => {}
            b'{' => self.depth += 1,
            b'}' if self.depth == 1 => return true,
            b'}' => self.depth = self.depth.saturating_sub(1),
            _ => {}
        }
        false
    }
}

/// The first JSON object of the input, or nothing. It returns once that is whole, even if the input stays open.
///
/// `on_progress` is called whenever bytes arrive.
pub fn read_payload(mut input: impl BufRead, on_progress: impl Fn()) -> String {
    let mut bytes = Vec::new();
    let mut nesting = Nesting::default();
    loop {
        let chunk = match input.fill_buf() {
            Err(error) if error.kind() == ErrorKind::Interrupted => continue,
            Ok([]) | Err(_) => return String::new(),
            Ok(chunk) => chunk,
        };
        on_progress();
        let end = chunk.iter().position(|&byte| nesting.ends_with(byte));
        let taken = end.map_or(chunk.len(), |end| end + 1);
        // What is over the limit is still read, so that the agent's write does not fail.
        if bytes.len() <= LIMIT {
            bytes.extend_from_slice(&chunk[..taken]);
        }
        input.consume(taken);
        if end.is_some() {
            return if bytes.len() <= LIMIT { decode(bytes) } else { String::new() };
        }
    }
}

fn decode(mut bytes: Vec<u8>) -> String {
    // Before the object there may be a byte order mark, which Cursor on Windows sometimes garbles.
    bytes.drain(..bytes.iter().position(|&byte| byte == b'{').unwrap_or(0));
    if bytes.get(1) == Some(&0) {
        return decode_text(&bytes).unwrap_or_default().into_owned();
    }
    String::from_utf8(bytes).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned())
}

#[cfg(test)]
mod tests {
    use std::io::BufReader;

    use super::*;

    fn read(bytes: &[u8]) -> String {
        read_payload(BufReader::with_capacity(3, bytes), || {})
    }

    #[test]
    fn the_first_object_is_found_however_it_is_wrapped() {
        let object = r#"{"a": {"b": "} \" é \\", "c": "丢}", "d": "小"}}"#;
        let utf16: Vec<u8> = format!("\u{FEFF}{object}\r\n").encode_utf16().flat_map(u16::to_le_bytes).collect();
        for bytes in [format!("\u{FEFF}{object}\n{{}}").as_bytes(), format!("ï»¿\"}}{object}").as_bytes(), &utf16] {
            assert_eq!(read(bytes), object);
        }
        assert_eq!(read(b"{\"a\": \"\xFF\"}"), "{\"a\": \"\u{FFFD}\"}");
        assert_eq!(read(b"{\"a\": {}"), "");
    }
}
