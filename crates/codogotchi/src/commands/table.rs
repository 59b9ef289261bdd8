//! Lines up columns of someone else's text in a terminal.

use codogotchi_files::plain_text;
use unicode_width::UnicodeWidthStr;

const GAP: usize = 2;
/// A wider cell pushes only its own row aside.
const WIDEST_COLUMN: usize = 100;

/// One line a row. Cells are measured as they will show: accents take no room, and an ideograph takes two places.
pub fn aligned<const N: usize>(rows: impl IntoIterator<Item = [String; N]>) -> Vec<String> {
    let rows: Vec<_> = rows.into_iter().map(|row| row.map(|cell| plain_text(&cell))).collect();
    let widths: [usize; N] = std::array::from_fn(|column| {
        rows.iter().map(|row| row[column].width()).filter(|&width| width <= WIDEST_COLUMN).max().unwrap_or(0)
    });
    let padded = |(cell, width): (&String, usize)| cell.clone() + &" ".repeat(width.saturating_sub(cell.width()) + GAP);
    rows.iter().map(|row| row.iter().zip(widths).map(padded).collect::<String>().trim_end().to_owned()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_name_moves_the_columns_of_other_rows() {
        let (piled, long) = (format!("s{}hop", "\u{301}".repeat(500)), "x".repeat(100_000));
        let lines = aligned([piled.as_str(), "米粉", "a", &long].map(|name| [name.to_owned(), "idle".to_owned()]));
        assert_eq!(lines, ["s\u{301}hop  idle", "米粉  idle", "a     idle", &format!("{long}  idle")]);
    }
}
