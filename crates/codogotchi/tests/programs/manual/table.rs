//! Writes Markdown tables.

pub fn table(headings: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let rows: String = rows.into_iter().map(|cells| row(&cells)).collect();
    format!("{}|{}\n{rows}", row(headings), "---|".repeat(headings.len()))
}

fn row(cells: &[impl AsRef<str>]) -> String {
    let cell = |text: &str| if text.is_empty() { " |".to_owned() } else { format!(" {} |", text.replace('|', r"\|")) };
    format!("|{}\n", cells.iter().map(|text| cell(text.as_ref())).collect::<String>())
}

/// Such as `` `a`, `b` ``.
pub fn code_list<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    names.into_iter().map(|name| format!("`{name}`")).collect::<Vec<_>>().join(", ")
}

/// A table of names from the code, each with the description that `old_table` gives it.
pub fn described_names(headings: [&str; 2], names: &[&str], old_table: &str) -> String {
    let row = |name: &&str| {
        let start = format!("| `{name}` | ");
        let description = old_table.lines().find_map(|line| line.strip_prefix(&start)?.strip_suffix(" |"));
        vec![format!("`{name}`"), description.unwrap_or(UNDESCRIBED).replace(r"\|", "|")]
    };
    table(&headings, names.iter().map(row))
}

/// Stands in the row of a new name, and fails the test until it is replaced.
pub const UNDESCRIBED: &str = "DESCRIBE THIS";

#[test]
fn descriptions_follow_their_names() {
    let old = "| Name | Is |\n|---|---|\n| `b` | x \\| y |\n| `gone` | z |\n";
    let new = "| Name | Is |\n|---|---|\n| `a` | DESCRIBE THIS |\n| `b` | x \\| y |\n";
    assert_eq!(described_names(["Name", "Is"], &["a", "b"], old), new);
}
