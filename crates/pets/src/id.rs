//! Makes a pet's id from its manifest or its folder's name.

const LONGEST: usize = 80;

/// As pi-sprite does it: lower case, with one dash for each run outside a-z and 0-9. `None` if nothing is left.
pub fn normalise(text: &str) -> Option<String> {
    slug(text, |character| character.is_ascii_alphanumeric())
}

/// The first of these names that leaves an ASCII id, or else the first that has letters of any script.
pub fn choose(declared: Option<&str>, folder: &str) -> String {
    let names = || declared.into_iter().chain([folder]);
    let in_any_script = || names().find_map(|name| slug(name, char::is_alphanumeric));
    names().find_map(normalise).or_else(in_any_script).unwrap_or_else(|| "pet".to_owned())
}

fn slug(text: &str, keeps: fn(char) -> bool) -> Option<String> {
    let lower = text.to_lowercase();
    let words: Vec<_> = lower.split(|character| !keeps(character)).filter(|word| !word.is_empty()).collect();
    let joined = words.join("-");
    // A cut can end on a dash, which normalising again would drop.
    let cut = joined[..joined.floor_char_boundary(LONGEST)].trim_end_matches('-');
    (!cut.is_empty()).then(|| cut.to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ids_fall_back_to_the_folder_and_then_to_any_script() {
        for (declared, folder, id) in [
            (Some("  Pixel Duck--By_Me! "), "x", "pixel-duck-by-me"),
            (Some("../../etc"), "x", "etc"),
            (None, "My Pet", "my-pet"),
            (Some("米粉"), "mi-fen", "mi-fen"),
            (Some("米粉"), "猫", "米粉"),
            (Some("!!"), "猫 咪", "猫-咪"),
            (None, "..", "pet"),
        ] {
            assert_eq!(choose(declared, folder), id);
        }
        assert_eq!(choose(Some(&format!("{} b", "a".repeat(79))), "x"), "a".repeat(79));
    }
}
