//! Text that the user is to judge. Unlike a name, it is never shortened, tidied or reordered.

use codogotchi_core::text::{letter_ends, letters};
use codogotchi_files::{spelled, visible_text};
use parley::BaseDirection;

use super::{Line, Typesetter};

/// No line has room for more.
const MOST_BYTES_IN_A_LINE: usize = 512;
const LEFT_TO_RIGHT_MARK: char = '\u{200E}';

impl Typesetter {
    /// With the code of each character that would not be seen, or that no font has.
    pub(crate) fn spelled_out(&mut self, text: &str) -> String {
        let text = visible_text(text);
        self.load_fonts_for(&text);
        let mut shown = String::new();
        for (letter, whole) in letters(&text).zip(whole_letters(&text)) {
            if letter == whole && self.can_draw(letter) {
                shown += letter;
            } else {
                shown.extend(whole.chars().map(spelled));
            }
        }
        shown
    }

    /// How many bytes of it fit in `room` logical pixels. It is at least one letter.
    pub(crate) fn fitting_length(&mut self, text: &str, size: f32, room: f32) -> usize {
        let start = &text[..text.floor_char_boundary(MOST_BYTES_IN_A_LINE)];
        let ends = letter_ends(start);
        let fitting = ends.partition_point(|&end| self.exact_line(&start[..end], size, 1.0, true).width() <= room);
        ends.get(fitting.saturating_sub(1)).copied().unwrap_or_default()
    }

    /// With `keeps_order`, words in Hebrew or Arabic do not swap places or turn a `>` between them around.
    pub(crate) fn exact_line(&mut self, text: &str, size: f32, scale: f32, keeps_order: bool) -> Line {
        let mut marked = String::with_capacity(text.len());
        let mut follows_other_script = false;
        for character in text.chars() {
            if keeps_order && follows_other_script && character.is_ascii() {
                marked.push(LEFT_TO_RIGHT_MARK);
            }
            follows_other_script =
                character >= '\u{590}' && character.is_alphabetic() || follows_other_script && !character.is_ascii();
            marked.push(character);
        }
        self.load_fonts_for(text);
        self.shape(&marked, size, scale, if keeps_order { BaseDirection::Ltr } else { BaseDirection::Auto })
    }
}

fn whole_letters(text: &str) -> impl Iterator<Item = &str> {
    letter_ends(text).into_iter().scan(0, |start, end| Some(&text[std::mem::replace(start, end)..end]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_letter_that_no_font_has_shows_its_code() {
        let shown = Typesetter::with_only_our_font().spelled_out("rm  米\u{202E}é");
        assert_eq!(shown, "rm  <U+7C73><U+202E>é");
    }

    #[test]
    fn a_command_keeps_the_order_of_its_words() {
        let mut typesetter = Typesetter::with_only_our_font();
        let mut runs_from_the_right = |keeps_order| {
            let line = typesetter.exact_line("cat אב > גד", 12.0, 1.0, keeps_order);
            line.layout.lines().flat_map(|line| line.runs()).filter(|run| run.is_rtl()).count()
        };
        assert_eq!((runs_from_the_right(true), runs_from_the_right(false)), (2, 1));
    }
}
