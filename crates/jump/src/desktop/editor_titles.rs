//! Chooses among the windows of VS Code and its kin, which all belong to one process, by the folder in their titles.
//!
//! A title reads `FILE - FOLDER - PROFILE - EDITOR`, where the file and the profile may be missing.

use super::find_window::Window;
use crate::clues::{Editor, TerminalClues};

const EDITORS: [&str; 6] = ["Visual Studio Code", "Cursor", "VSCodium", "Code - OSS", "Windsurf", "Antigravity"];

/// The parts before the editor's name, if this is an editor's title.
fn parts(title: &str) -> Option<Vec<&str>> {
    let title = title.trim_end_matches(" [Administrator]").trim_end_matches(" - Insiders");
    let before = EDITORS.iter().find_map(|editor| title.strip_suffix(editor)?.strip_suffix(" - "))?;
    Some(before.split(" - ").collect())
}

pub fn is_editor(window: &Window) -> bool {
    parts(&window.title).is_some()
}

/// How many parts follow the one that names this folder. On another machine it reads `shop [SSH: server]`.
fn place_of(folder: &str, host: Option<&str>, title: &str) -> Option<usize> {
    let is_it = |part: &&str| {
        let (name, remote) = part.strip_suffix(']').and_then(|part| part.rsplit_once(" [")).unzip();
        let name = name.unwrap_or(part);
        let its_host = remote.map(|remote| remote.rsplit([' ', '@']).next().unwrap_or(remote));
        name.strip_suffix(" (Workspace)").unwrap_or(name) == folder && its_host == host
    };
    parts(title)?.iter().rev().position(is_it)
}

/// The window that has one of the clues' folders open, or else the nearest folder above it. No guess is made.
pub fn choose<'a>(windows: &[&'a Window], clues: &TerminalClues) -> Option<&'a Window> {
    let host = match &clues.editor {
        Some(Editor::ConnectedTo(host)) => Some(host.as_str()),
        _ => None,
    };
    for name in clues.folders.iter().flat_map(|folder| folder.rsplit(['/', '\\'])).filter(|name| !name.is_empty()) {
        let mut named: Vec<_> = windows.iter().filter_map(|&it| Some((place_of(name, host, &it.title)?, it))).collect();
        // A file can have a folder's name, but comes before it.
        named.sort_by_key(|(place, _)| *place);
        match named[..] {
            [] => {}
            [(first, _), (second, _), ..] if first == second => return None,
            [(_, window), ..] => return Some(window),
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_window_with_the_folder_or_the_nearest_above_it_is_chosen() {
        let titles = [
            "● main.rs - shop - Visual Studio Code",
            "shop - shop-api - Visual Studio Code",
            "a.md - blog (Workspace) - Writing - Cursor",
            "shop [SSH: me@server] - Visual Studio Code - Insiders",
            "web - Mozilla Firefox",
            "a - twin - Cursor",
            "b - twin - Cursor",
        ];
        let window = |(title, id): (&str, u64)| Window { id, title: title.into(), ..Window::default() };
        let windows: Vec<_> = titles.into_iter().zip(0..).map(window).collect();
        for (folders, host, expected) in [
            (&["/work/shop"][..], None, Some(0)),
            (&["/work/shop/web"], None, Some(0)),
            (&[r"C:\work\shop-api\"], None, Some(1)),
            // Its terminal was opened in one, and the agent runs in another.
            (&["/work/blog", "/work/shop"], None, Some(2)),
            (&["/srv/shop"], Some("server"), Some(3)),
            (&["/srv/shop"], Some("other"), None),
            (&["/work/shop/twin"], None, None),
            (&["/work/sho"], None, None),
        ] {
            let clues = TerminalClues {
                folders: folders.iter().map(|&folder| folder.to_owned()).collect(),
                editor: host.map(|host: &str| Editor::ConnectedTo(host.into())),
                ..TerminalClues::default()
            };
            assert_eq!(choose(&Vec::from_iter(&windows), &clues).map(|window| window.id), expected, "{folders:?}");
        }
    }
}
