//! Chooses what to show for a name that this machine's fonts cannot draw.

use codogotchi_core::text::letters;
use parley::BaseDirection;

use super::{Typesetter, is_in_our_font};
use crate::theme::TEXT_SIZE;

impl Typesetter {
    /// The name, if its letters can be drawn. If none can, the id; if only some, both.
    pub fn legible(&mut self, name: &str, id: &str) -> String {
        let plain = self.printable_start(name);
        let shown: Vec<_> = letters(&plain).filter(|letter| !letter.trim().is_empty()).collect();
        // Beside words, a missing emoji does not hide who it is.
        let is_letter = |letter: &&str| letter.starts_with(char::is_alphabetic);
        let has_words = shown.iter().any(is_letter);
        let telling: Vec<_> = shown.into_iter().filter(|letter| !has_words || is_letter(letter)).collect();
        let drawn = telling.iter().filter(|letter| self.can_draw(letter)).count();
        if drawn == 0 {
            self.spelled(id)
        } else if drawn == telling.len() {
            name.to_owned()
        } else {
            let id = self.spelled(id);
            if plain.contains(&id) { plain } else { format!("{plain} ({id})") }
        }
    }

    /// An id may be in the same script as the name. Boxes would make all such ids alike, and code points do not.
    fn spelled(&mut self, id: &str) -> String {
        let id = self.printable_start(id);
        let spell = |letter: &str| {
            if self.can_draw(letter) {
                return letter.to_owned();
            }
            letter.chars().map(|character| format!("<{:04X}>", u32::from(character))).collect()
        };
        letters(&id).map(spell).collect()
    }

    pub(super) fn can_draw(&mut self, letter: &str) -> bool {
        if letter.contains(char::REPLACEMENT_CHARACTER) {
            return false;
        }
        letter.chars().all(is_in_our_font) || {
            let line = self.shape(letter, TEXT_SIZE, 1.0, BaseDirection::Auto);
            self.has_every_glyph(&line)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_that_no_font_covers_shows_its_id() {
        let mut typesetter = Typesetter::with_only_our_font();
        for (name, id, shown) in [
            ("Łódź", "lodz", "Łódź"),
            ("Cafe\u{301}", "cafe", "Cafe\u{301}"),
            ("2048", "game", "2048"),
            ("Rex 🐶", "rex", "Rex 🐶"),
            ("米粉", "mi-fen", "mi-fen"),
            ("🐶", "rex", "rex"),
            (" \u{3164}\u{200B}", "blank", "blank"),
            ("\u{2800}", "blank", "blank"),
            ("米粉 v2", "mi-fen", "米粉 v2 (mi-fen)"),
            ("米粉 (mi-fen)", "mi-fen", "米粉 (mi-fen)"),
            ("小猫2", "小猫2", "<5C0F><732B>2"),
        ] {
            assert_eq!(typesetter.legible(name, id), shown);
        }
    }
}
