//! Chooses, among a desktop's windows, the one that shows a terminal.

use codogotchi_core::overview::Reached;

use super::{WindowFocus, editor_titles};
use crate::clues::TerminalClues;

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
pub fn candidates<'a>(windows: &'a [Window], clues: &TerminalClues) -> Vec<&'a Window> {
    let named = clues.terminal.x11_window.as_ref().and_then(|id| id.parse().ok());
    let named = named.and_then(|id| windows.iter().find(|window| window.x11_id == Some(id)));
    let owner = clues.lineage.iter().copied().find(|&pid| windows.iter().any(|window| window.pid == Some(pid)));
    match named {
        Some(window) if owner.is_none() || window.pid == owner => vec![window],
        _ => windows.iter().filter(|window| owner.is_some() && window.pid == owner).collect(),
    }
}

/// A title decides only if no other candidate has the same words.
pub fn choose<'a>(windows: &'a [Window], clues: &TerminalClues) -> Option<&'a Window> {
    let candidates = candidates(windows, clues);
    let only_with = |fits: &dyn Fn(&str) -> bool| only(candidates.iter().copied().filter(|window| fits(&window.title)));
    match candidates[..] {
        [] if clues.editor.is_some() => editor_titles::choose(&Vec::from_iter(windows), clues),
        [only] => Some(only),
        // An editor's title has a file's name too, which could hold any words.
        _ if candidates.iter().any(|window| editor_titles::is_editor(window)) => {
            editor_titles::choose(&candidates, clues)
        }
        _ => only_with(&|title| shows_session(title, clues))
            .or_else(|| clues.title_hints.iter().find_map(|hint| only_with(&|title| title.contains(hint)))),
    }
}

/// How near raising this window comes. Its title is that of the tab in front.
pub fn reached(window: &Window, clues: &TerminalClues, has_tabs: bool) -> Reached {
    if has_tabs && !shows_session(&window.title, clues) { Reached::Window } else { Reached::Session }
}

/// Agents write `✳ TITLE` or `TITLE | PROJECT`.
fn shows_session(window_title: &str, clues: &TerminalClues) -> bool {
    clues.session_title.as_ref().is_some_and(|title| window_title.split(" | ").any(|part| part.ends_with(title)))
}

fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    items.next().filter(|_| items.next().is_none())
}

pub fn window_focus(windows: &[Window], clues: &TerminalClues, has_tabs: impl FnOnce(&Window) -> bool) -> WindowFocus {
    match candidates(windows, clues).as_slice() {
        [] => WindowFocus::Unknown,
        [only] if only.has_focus && !has_tabs(only) => WindowFocus::Terminal,
        some if some.iter().any(|window| window.has_focus) => WindowFocus::Program,
        _ => WindowFocus::Elsewhere,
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
            (&[5, 10][..], "", "shop", Some(1), WindowFocus::Elsewhere),
            (&[], "2", "", Some(2), WindowFocus::Terminal),
            (&[5, 20], "3", "shop", Some(3), WindowFocus::Elsewhere),
            // The editor was started from the xterm.
            (&[5, 20, 10], "1", "blog", Some(3), WindowFocus::Program),
            (&[5, 20], "", "Editor", None, WindowFocus::Program),
            (&[5, 20], "", "other", None, WindowFocus::Program),
            (&[5], "", "shop", None, WindowFocus::Unknown),
            (&[], "99", "", None, WindowFocus::Unknown),
        ];
        for (lineage, window_id, hint, picked, seen) in cases {
            let terminal = Terminal { x11_window: Some(window_id.into()), ..Terminal::default() };
            let clues = TerminalClues {
                lineage: lineage.to_vec(),
                terminal,
                title_hints: vec![hint.into()],
                ..TerminalClues::default()
            };
            assert_eq!(choose(&windows, &clues).map(|window| window.id), picked, "{clues:?}");
            assert_eq!(window_focus(&windows, &clues, |_| false), seen, "{clues:?}");
        }
    }

    #[test]
    fn a_sessions_title_tells_its_window_and_that_its_tab_is_in_front() {
        let window = |id, title: &str| Window { id, pid: Some(7), title: title.into(), ..Window::default() };
        let windows = [window(1, "~/shop"), window(2, "✳ Fix refunds")];
        let (session_title, title_hints) = (Some("Fix refunds".into()), vec!["shop".into()]);
        let clues = TerminalClues { lineage: vec![7], session_title, title_hints, ..TerminalClues::default() };
        assert_eq!(choose(&windows, &clues).map(|window| window.id), Some(2));
        assert_eq!(windows.each_ref().map(|window| reached(window, &clues, true)), [Reached::Window, Reached::Session]);
    }
}
