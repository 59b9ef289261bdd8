//! Lists of words, and the words within a name.

use codogotchi_core::activity::Activity;

/// Whether a list separated by white space holds this word.
pub(crate) fn listed(list: &str, word: &str) -> bool {
    // The search is much quicker than the split, and most lists lack the word.
    list.contains(word) && list.split_ascii_whitespace().any(|entry| entry == word)
}

/// The activity of the first row that lists this word.
pub(crate) fn lookup(table: &[(Activity, &str)], word: &str) -> Option<Activity> {
    table.iter().find(|(_, list)| listed(list, word)).map(|row| row.0)
}

/// `app:testDebug_unit` is `app`, `test`, `debug` and `unit`.
pub(crate) fn words_of(name: &str) -> Vec<String> {
    const LONGEST_NAME: usize = 200;
    let mut spaced = String::new();
    let mut previous = ' ';
    for letter in name.chars().take(LONGEST_NAME) {
        if previous.is_lowercase() && letter.is_uppercase() {
            spaced.push(' ');
        }
        spaced.push(if letter.is_alphanumeric() { letter.to_ascii_lowercase() } else { ' ' });
        previous = letter;
    }
    spaced.split_whitespace().map(str::to_owned).collect()
}
