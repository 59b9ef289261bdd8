//! Someone else's text: hostile names are made plain, and real ones stay as they are.

use codogotchi_files::{left_to_right, plain_json, plain_text};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

#[test]
fn real_names_stay_as_they_are() {
    for name in [
        "חנות (ישן)\u{200F}",
        "שֶּֽׁ֖ל",
        "مُحَمَّد",
        "کتاب\u{200C}ها iPhone\u{200C}ها",
        "क्\u{200D}ष हिन्दी",
        "ශ්\u{200D}රී",
        "น้ำ\u{200B}ผึ้ง",
        "བསྒྲུབས ཧཱུྃ",
        "ကြော့်",
        "ᠮᠣᠩᠭ\u{180B}ᠣᠯ",
        "Vie\u{323}\u{302}t α\u{313}\u{301}\u{345}",
        "葛\u{E0100}城",
        "\u{1112}\u{1161}\u{11AB}",
        "👩🏽\u{200D}❤\u{FE0F}\u{200D}💋\u{200D}👨🏿 1\u{FE0F}\u{20E3} ©\u{FE0F} ℹ\u{FE0F} 🇺🇦",
        "🏴\u{E0067}\u{E0062}\u{E0073}\u{E0063}\u{E0074}\u{E007F}",
    ] {
        assert_eq!(plain_text(name), name);
    }
}

#[test]
fn what_would_disguise_a_name_shows() {
    for (name, plain) in [
        ("shop\u{202E}gpj.exe", "shop\u{FFFD}gpj.exe"),
        ("\u{2067}חנות\u{2069}", "\u{FFFD}חנות\u{FFFD}"),
        ("\u{200F}1\u{61C}-2", "\u{FFFD}1\u{FFFD}-2"),
        ("sh\u{200B}o\u{200D}p\u{FE0F}", "sh\u{FFFD}o\u{FFFD}p\u{FFFD}"),
        ("shop\u{E0041}\u{FEFF}", "shop\u{FFFD}\u{FFFD}"),
        ("\u{3164}", "\u{FFFD}"),
        ("\u{301}shop", "\u{FFFD}shop"),
        ("work\u{AD}shop", "workshop"),
    ] {
        assert_eq!(plain_text(name), plain);
    }
}

#[test]
fn a_stack_of_marks_is_cut_to_what_a_script_needs() {
    let accents: String = ('\u{300}'..='\u{33F}').cycle().take(100_000).collect();
    assert_eq!(plain_text(&format!("s{accents}猫{accents}")), "s\u{300}\u{301}\u{302}猫\u{300}\u{301}\u{302}");
    assert_eq!(plain_text(&format!("ก{}", "\u{E49}".repeat(50))), "ก\u{E49}");
    assert_eq!(plain_text(&format!("א{}", String::from_iter('\u{591}'..='\u{5AF}'))).chars().count(), 7);
    // A joiner does not begin a new letter.
    assert_eq!(plain_text("猫\u{300}\u{301}\u{34F}\u{302}\u{303}\u{304}"), "猫\u{300}\u{301}\u{34F}\u{302}");
}

#[test]
fn only_a_sentence_that_begins_from_the_right_is_given_a_direction() {
    assert_eq!(left_to_right("2 חנות needs you".into()), "\u{200E}2 חנות needs you");
    assert_eq!(left_to_right("Codex in חנות".into()), "Codex in חנות");
}

#[test]
fn json_keeps_its_values() {
    let value = serde_json::json!({"name": "猫\\\u{202E}\u{9B}\u{7F}\u{2028}\n"});
    let plain = plain_json(&format!("{value:#}"));
    assert_eq!(plain, "{\n  \"name\": \"猫\\\\\\u202e\\u009b\\u007f\\u2028\\n\"\n}");
    assert_eq!(serde_json::from_str::<serde_json::Value>(&plain).unwrap(), value);
}

proptest! {
    #![proptest_config(Config { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    /// A name may pass through it several times on its way to a view.
    #[test]
    fn plain_text_is_plain_already(
        text in "[a1 א猫🏴\n\x1b\u{AD}\u{300}-\u{304}\u{34F}\u{5B0}-\u{5B7}\u{200B}-\u{200F}\u{202E}\u{3164}\u{FE0F}\u{E0067}]{0,24}"
    ) {
        let plain = plain_text(&text);
        prop_assert_eq!(&plain_text(&plain), &plain);
    }
}
