//! Makes a pet's id from its manifest or its folder's name.

use codogotchi_core::session::stable_hash;
use codogotchi_files::plain_text;
use icu_normalizer::ComposingNormalizerBorrowed;
use icu_properties::props::{DefaultIgnorableCodePoint, GeneralCategory, GeneralCategoryGroup};
use icu_properties::{CodePointMapData, CodePointSetData};

/// In bytes.
const LONGEST: usize = 80;
/// A dash and sixteen digits.
const HASH_LENGTH: usize = 17;

/// The [`full`] id, unless the folder is named by the [`earlier`] one: so it was installed, and so settings know it.
pub fn choose(declared: Option<&str>, folder: &str) -> String {
    let earlier = earlier(declared, folder);
    if slug(folder).as_ref() == Some(&earlier) { earlier } else { full(declared, folder) }
}

/// The id that leaves out no letter, and so tells pets apart.
pub fn full(declared: Option<&str>, folder: &str) -> String {
    declared.into_iter().chain([folder]).find_map(slug).unwrap_or_else(|| "pet".to_owned())
}

/// The id that earlier versions gave: only a-z and 0-9, if either name has any.
pub fn earlier(declared: Option<&str>, folder: &str) -> String {
    let names = || declared.into_iter().chain([folder]);
    let in_any_script = || names().find_map(|name| slug_of(name, char::is_alphanumeric));
    names().find_map(ascii_slug).or_else(in_any_script).unwrap_or_else(|| "pet".to_owned())
}

/// As pi-sprite does it: lower case, with one dash for each run outside a-z and 0-9. `None` if nothing is left.
pub fn ascii_slug(text: &str) -> Option<String> {
    slug_of(text, |character| character.is_ascii_alphanumeric())
}

/// The same, but with the letters and marks of every script, and emoji.
pub fn slug(text: &str) -> Option<String> {
    let is_invisible = |character| CodePointSetData::new::<DefaultIgnorableCodePoint>().contains(character);
    let plain = folded(&plain_text(&folded(text)).replace(is_invisible, ""));
    let is_mark = |character| GeneralCategoryGroup::Mark.contains(category(character));
    // A mark at the start of a word is on no letter.
    let words = plain.split(|character| !belongs_in_slug(character)).map(|word| word.trim_start_matches(is_mark));
    let slug = dashed(words);
    if slug.is_ascii() || slug.len() <= LONGEST {
        return cut(&slug);
    }
    // Few letters of these scripts fit, so two names may well differ only after the cut.
    let start = slug[..slug.floor_char_boundary(LONGEST - HASH_LENGTH)].trim_end_matches('-');
    Some(format!("{start}-{:016x}", stable_hash(&slug)))
}

/// Lower case with composed accents: the form in which two spellings of one name are equal.
pub fn folded(text: &str) -> String {
    ComposingNormalizerBorrowed::new_nfc().normalize(&text.to_lowercase()).into_owned()
}

fn belongs_in_slug(character: char) -> bool {
    use GeneralCategoryGroup as Group;
    if character.is_ascii() || character == char::REPLACEMENT_CHARACTER {
        return character.is_ascii_alphanumeric();
    }
    [Group::Letter, Group::Mark, Group::Number, Group::Symbol].iter().any(|group| group.contains(category(character)))
}

fn category(character: char) -> GeneralCategory {
    CodePointMapData::<GeneralCategory>::new().get(character)
}

fn slug_of(text: &str, keeps: fn(char) -> bool) -> Option<String> {
    cut(&dashed(text.to_lowercase().split(|character| !keeps(character))))
}

fn dashed<'a>(words: impl Iterator<Item = &'a str>) -> String {
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-")
}

fn cut(slug: &str) -> Option<String> {
    // A cut can end on a dash, which a slug of the slug would drop.
    let start = slug[..slug.floor_char_boundary(LONGEST)].trim_end_matches('-');
    (!start.is_empty()).then(|| start.to_owned())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    #[test]
    fn ids_keep_every_script_and_fall_back_to_the_folder() {
        for (declared, folder, id) in [
            (Some("  Pixel Duck--By_Me! "), "x", "pixel-duck-by-me"),
            (Some("../../etc"), "x", "etc"),
            (None, "My Pet", "my-pet"),
            (Some("米粉"), "mi-fen", "mi-fen"),
            (Some("米粉"), "猫", "米粉"),
            (Some("!!"), "猫 咪", "猫-咪"),
            (None, "..", "pet"),
            (Some("小猫2"), "x", "小猫2"),
            (None, "Кот v2", "кот-v2"),
            (Some("CAFE\u{301}"), "x", "caf\u{E9}"),
            (Some("ข้าว 2"), "x", "ข้าว-2"),
            (Some("❤\u{FE0F}2"), "x", "❤2"),
            (Some("cat\u{202E}gpj"), "x", "cat-gpj"),
        ] {
            assert_eq!(choose(declared, folder), id);
        }
        assert_eq!(choose(Some(&format!("{} b", "a".repeat(79))), "x"), "a".repeat(79));
    }

    #[test]
    fn a_folder_that_has_the_earlier_id_keeps_it() {
        for (declared, id) in [("小猫2", "2"), ("Café", "caf"), ("ข้าว", "ข-าว"), ("🐱", "pet")] {
            assert_eq!((earlier(Some(declared), declared).as_str(), choose(Some(declared), id).as_str()), (id, id));
        }
    }

    #[test]
    fn long_ids_that_differ_only_at_the_end_stay_apart() {
        let [cat, dog] = ["猫", "狗"].map(|end| slug(&("小".repeat(40) + end)).unwrap());
        assert!(cat != dog && cat.len() <= LONGEST, "{cat}");
    }

    proptest! {
        #![proptest_config(Config { cases: 1000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        /// A pet is installed in a folder of that name.
        #[test]
        fn an_id_is_its_own_slug(name in "[aİßΣé1 ./猫ก🐱\u{300}-\u{303}\u{E49}\u{200D}\u{202E}\u{FE0F}]{0,60}") {
            let id = full(Some(&name), "");
            prop_assert_eq!(slug(&id), Some(id));
        }
    }
}
