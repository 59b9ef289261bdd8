//! Spells out every character of a text that would not be seen, for a request that the user is to judge.

use crate::plain_text::{Kind, kind};

/// On one letter. More could draw over the line above.
const MOST_MARKS: usize = 2;

/// Nothing is left out, unlike in a name. A control, a direction mark, an invisible character or an unusual space
/// becomes its code, such as `<U+202E>`. So does a line break: split the text first to keep its lines.
pub fn visible_text(text: &str) -> String {
    let mut visible = String::with_capacity(text.len());
    let mut room_for_marks = 0;
    for character in text.chars() {
        match kind(character) {
            Kind::Visible if character == ' ' || !character.is_whitespace() => {
                room_for_marks = if character.is_alphabetic() { MOST_MARKS } else { 0 };
                visible.push(character);
            }
            Kind::Mark if room_for_marks > 0 => {
                room_for_marks -= 1;
                visible.push(character);
            }
            _ => {
                room_for_marks = 0;
                visible += &spelled(character);
            }
        }
    }
    visible
}

pub fn spelled(character: char) -> String {
    match character {
        '\t' => "<TAB>".to_owned(),
        '\n' => "<LF>".to_owned(),
        '\r' => "<CR>".to_owned(),
        '\x1B' => "<ESC>".to_owned(),
        _ => format!("<U+{:04X}>", u32::from(character)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_hides() {
        for (text, visible) in [
            ("ls  cafe\u{301} 米粉", "ls  cafe\u{301} 米粉"),
            ("rm a\u{202E}txt.b", "rm a<U+202E>txt.b"),
            ("rm -rf ~\r\x1B[2Kls\n", "rm -rf ~<CR><ESC>[2Kls<LF>"),
            ("a\u{A0}b\u{200B}c\u{AD}\u{3164}\t", "a<U+00A0>b<U+200B>c<U+00AD><U+3164><TAB>"),
            ("a\u{301}\u{301}\u{301} ;\u{338}", "a\u{301}\u{301}<U+0301> ;<U+0338>"),
        ] {
            assert_eq!(visible_text(text), visible);
        }
    }
}
