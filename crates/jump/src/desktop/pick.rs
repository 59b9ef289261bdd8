//! Which of a desktop's windows is a place's.

use super::Sight;
use crate::place::Place;

#[derive(Debug, Clone, Default)]
pub struct Window {
    /// The desktop's own handle.
    pub id: u64,
    pub pid: Option<u32>,
    pub x11_id: Option<u32>,
    pub title: String,
    pub has_focus: bool,
}

/// The windows that it may be: those of its nearest ancestor that has any, narrowed by `WINDOWID`.
///
/// The variable alone is believed last, since a terminal passes it on to every other that is started from it.
pub fn candidates<'a>(windows: &'a [Window], place: &Place) -> Vec<&'a Window> {
    let named = place.terminal.x11_window.as_ref().and_then(|id| id.parse().ok());
    let named = named.and_then(|id| windows.iter().find(|window| window.x11_id == Some(id)));
    let owner = place.lineage.iter().copied().find(|&pid| windows.iter().any(|window| window.pid == Some(pid)));
    match named {
        Some(window) if owner.is_none() || window.pid == owner => vec![window],
        _ => windows.iter().filter(|window| owner.is_some() && window.pid == owner).collect(),
    }
}

/// A title decides only if no other candidate has the same words.
pub fn pick<'a>(windows: &'a [Window], place: &Place) -> Option<&'a Window> {
    let mut candidates = candidates(windows, place);
    if let (2.., Some(hint)) = (candidates.len(), &place.title_hint) {
        candidates.retain(|window| window.title.contains(hint));
    }
    candidates.pop().filter(|_| candidates.is_empty())
}

pub fn sight(windows: &[Window], place: &Place, has_tabs: impl FnOnce(&Window) -> bool) -> Sight {
    match candidates(windows, place).as_slice() {
        [] => Sight::Unknown,
        [only] if only.has_focus && !has_tabs(only) => Sight::Terminal,
        some if some.iter().any(|window| window.has_focus) => Sight::Program,
        _ => Sight::Elsewhere,
    }
}

#[cfg(test)]
mod tests {
    use codogotchi_core::session::Terminal;

    use super::*;

    #[test]
    fn the_nearest_ancestor_decides_and_a_guess_is_never_made() {
        let window = |id: u32, pid, title: &str| Window {
            id: id.into(),
            pid: Some(pid),
            x11_id: Some(id),
            title: title.into(),
            has_focus: id == 2,
        };
        let windows = [window(1, 10, "xterm"), window(2, 20, "shop - Editor"), window(3, 20, "blog - Editor")];
        let cases = [
            (&[5, 10][..], "", "shop", Some(1), Sight::Elsewhere),
            (&[], "2", "", Some(2), Sight::Terminal),
            (&[5, 20], "3", "shop", Some(3), Sight::Elsewhere),
            // The editor was started from the xterm.
            (&[5, 20, 10], "1", "blog", Some(3), Sight::Program),
            (&[5, 20], "", "Editor", None, Sight::Program),
            (&[5, 20], "", "other", None, Sight::Program),
            (&[5], "", "shop", None, Sight::Unknown),
            (&[], "99", "", None, Sight::Unknown),
        ];
        for (lineage, window_id, hint, picked, seen) in cases {
            let terminal = Terminal { x11_window: Some(window_id.into()), ..Terminal::default() };
            let place = Place { lineage: lineage.to_vec(), terminal, title_hint: Some(hint.into()) };
            assert_eq!(pick(&windows, &place).map(|window| window.id), picked, "{place:?}");
            assert_eq!(sight(&windows, &place, |_| false), seen, "{place:?}");
        }
    }
}
