//! Makes someone else's text safe to show, and keeps all that real names need in any script.

use icu_properties::props::{BidiClass, DefaultIgnorableCodePoint, GeneralCategory};
use icu_properties::{CodePointMapData, CodePointSetData};

const REPLACEMENT: char = char::REPLACEMENT_CHARACTER;
const LEFT_TO_RIGHT_MARK: char = '\u{200E}';
const SOFT_HYPHEN: char = '\u{AD}';
/// With tags after it, it is the flag of a region such as Scotland.
const BLACK_FLAG: char = '\u{1F3F4}';
/// The scripts before Hebrew, such as Latin, Greek and Cyrillic, need no joiners and few marks.
const FIRST_COMPLEX: char = '\u{590}';

/// On one letter. Polytonic Greek needs three.
const MOST_ACCENTS: usize = 3;
/// On one letter of a complex script. Pointed Hebrew and Tibetan need six.
const MOST_MARKS: usize = 6;
/// After one letter. An emoji may have a selector and a joiner.
const MOST_INVISIBLE: usize = 2;
/// A region's code and its end.
const MOST_TAGS: usize = 7;

/// Someone else's text as one line that cannot steer a terminal, reorder what is around it, or reach into other lines.
///
/// A control, a direction override, or an invisible character with no job where it stands becomes U+FFFD, so that it
/// shows. Marks beyond what any script puts on one letter are left out.
pub fn plain_text(text: &str) -> String {
    let has_right_to_left = !text.is_ascii() && text.chars().any(|character| direction(character) == Some(true));
    let mut plain = String::with_capacity(text.len());
    let mut letter = Letter::default();
    let mut characters = text.chars().filter(|&character| character != SOFT_HYPHEN).peekable();
    while let Some(character) = characters.next() {
        let base = match kind(character) {
            Kind::Visible => character,
            Kind::Break => ' ',
            Kind::Control => REPLACEMENT,
            // It would attach itself to whatever is printed before the text.
            Kind::Mark if letter.base.is_none() => REPLACEMENT,
            Kind::Mark => {
                if letter.add_mark(character) {
                    plain.push(character);
                }
                continue;
            }
            Kind::Invisible if letter.add_invisible(character, characters.peek().copied(), has_right_to_left) => {
                plain.push(character);
                continue;
            }
            Kind::Invisible => REPLACEMENT,
        };
        plain.push(base);
        letter = Letter { base: Some(base), ..Letter::default() };
    }
    plain
}

/// One of our sentences, for a program that takes a line's direction from its first letter. A name in Hebrew or
/// Arabic at its start would otherwise turn all of it around.
pub fn left_to_right(sentence: String) -> String {
    match sentence.chars().find_map(direction) {
        Some(true) => format!("{LEFT_TO_RIGHT_MARK}{sentence}"),
        _ => sentence,
    }
}

/// The same JSON, with an escape for each character that could steer a terminal or reorder a line.
pub fn plain_json(json: &str) -> String {
    let mut plain = String::with_capacity(json.len());
    for character in json.chars() {
        // Those below DEL are escaped already, or are the layout.
        if character >= '\x7F' && matches!(kind(character), Kind::Control | Kind::Break) {
            plain += &format!("\\u{:04x}", u32::from(character));
        } else {
            plain.push(character);
        }
    }
    plain
}

#[derive(PartialEq)]
pub(crate) enum Kind {
    Visible,
    /// A tab, or the end of a line.
    Break,
    /// Of a terminal, or of the direction of what follows.
    Control,
    /// Drawn on the letter before it.
    Mark,
    Invisible,
}

pub(crate) fn kind(character: char) -> Kind {
    match character {
        ' '..='~' => Kind::Visible,
        '\t' | '\n' | '\r' | '\u{2028}' | '\u{2029}' => Kind::Break,
        '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{206F}' | '\u{FFF9}'..='\u{FFFB}' => Kind::Control,
        _ if character.is_control() => Kind::Control,
        _ if CodePointSetData::new::<DefaultIgnorableCodePoint>().contains(character) => Kind::Invisible,
        _ => match CodePointMapData::<GeneralCategory>::new().get(character) {
            GeneralCategory::NonspacingMark | GeneralCategory::EnclosingMark => Kind::Mark,
            _ => Kind::Visible,
        },
    }
}

/// Whether a visible letter runs from right to left. `None` for what has no direction of its own.
fn direction(character: char) -> Option<bool> {
    match CodePointMapData::<BidiClass>::new().get(character) {
        BidiClass::LeftToRight => Some(false),
        BidiClass::RightToLeft | BidiClass::ArabicLetter if kind(character) == Kind::Visible => Some(true),
        _ => None,
    }
}

/// A letter of a script that is shaped, or an emoji.
fn is_complex(character: char) -> bool {
    character >= FIRST_COMPLEX && character != REPLACEMENT && kind(character) == Kind::Visible
}

/// A mark that belongs to no one script, and so stacks on any letter.
fn is_accent(mark: char) -> bool {
    mark < FIRST_COMPLEX
        || matches!(mark, '\u{1AB0}'..='\u{1AFF}' | '\u{1DC0}'..='\u{1DFF}' | '\u{20D0}'..='\u{20FF}' | '\u{FE20}'..='\u{FE2F}')
}

/// The last visible character, and what has been kept since.
#[derive(Default)]
struct Letter {
    base: Option<char>,
    marks: Vec<char>,
    invisible: usize,
}

impl Letter {
    /// Returns whether it is kept.
    fn add_mark(&mut self, mark: char) -> bool {
        let is_part_of_script = self.base.is_some_and(is_complex) && !is_accent(mark);
        let most = if is_part_of_script { MOST_MARKS } else { MOST_ACCENTS };
        let has_room = self.marks.len() < most && !self.marks.contains(&mark);
        if has_room {
            self.marks.push(mark);
        }
        has_room
    }

    /// Returns whether it has a job here, and so is kept.
    fn add_invisible(&mut self, character: char, next: Option<char>, has_right_to_left: bool) -> bool {
        let follows_complex = self.base.is_some_and(is_complex);
        let has_room = self.invisible < MOST_INVISIBLE;
        let has_job = match character {
            LEFT_TO_RIGHT_MARK | '\u{200F}' | '\u{61C}' => has_room && has_right_to_left,
            '\u{E0020}'..='\u{E007F}' => self.base == Some(BLACK_FLAG) && self.invisible < MOST_TAGS,
            // Asks for an emoji or for its plain form. A keycap's base is a digit, `#` or `*`.
            '\u{FE0E}' | '\u{FE0F}' => {
                self.invisible == 0 && self.base.is_some_and(|base| follows_complex || !base.is_alphabetic())
            }
            // Persian puts a non-joiner between a Latin word and its ending.
            '\u{200C}' | '\u{200D}' => has_room && (follows_complex || next.is_some_and(is_complex)),
            // Hangul's fillers are blanks that pass for letters.
            '\u{115F}' | '\u{1160}' | '\u{3164}' | '\u{FFA0}' => false,
            _ => has_room && follows_complex,
        };
        self.invisible += usize::from(has_job);
        has_job
    }
}
