//! macOS, through the system's own programs. Only choosing a tab needs the user's permission.

use std::collections::BTreeSet;

use super::{Desktop, Sight};
use crate::place::Place;
use crate::tools::Tools;

const TERMINAL: &str = "com.apple.Terminal";
const ITERM: &str = "com.googlecode.iterm2";

const SELECT_IN_TERMINAL: &str = r#"on run {wanted}
tell application id "com.apple.Terminal"
repeat with aWindow in windows
repeat with aTab in tabs of aWindow
if tty of aTab is wanted then
set selected of aTab to true
set miniaturized of aWindow to false
set index of aWindow to 1
return
end if
end repeat
end repeat
end tell
end run"#;

const SELECT_IN_ITERM: &str = r#"on run {wanted}
tell application id "com.googlecode.iterm2"
repeat with aWindow in windows
repeat with aTab in tabs of aWindow
repeat with aSession in sessions of aTab
if tty of aSession is wanted then
tell aSession to select
tell aTab to select
tell aWindow to select
return
end if
end repeat
end repeat
end repeat
end tell
end run"#;

#[cfg(target_os = "macos")]
pub fn connect() -> Option<Box<dyn Desktop>> {
    Some(Box::new(MacOs))
}

struct MacOs;

impl Desktop for MacOs {
    fn raise(&self, place: &Place, tools: &dyn Tools) -> bool {
        // `open` would start an app that does not run, and a file could name any.
        let Some(app) = app(place).filter(|app| pid_of(app, tools).is_some()) else { return false };
        if tools.run("open", &["-b", app]).is_none() {
            return false;
        }
        let script = [(TERMINAL, SELECT_IN_TERMINAL), (ITERM, SELECT_IN_ITERM)].into_iter().find(|(id, _)| *id == app);
        if let Some((_, script)) = script
            && let Some(pid) = place.lineage.first()
            && let Some(tty) = processes(tools).into_iter().find(|process| process.pid == *pid).and_then(|it| it.tty)
        {
            tools.run("osascript", &["-e", script, &format!("/dev/{tty}")]);
        }
        true
    }

    fn sight(&self, place: &Place, tools: &dyn Tools) -> Sight {
        let Some(owner) = app(place).and_then(|app| pid_of(app, tools)) else { return Sight::Unknown };
        if tools.run("lsappinfo", &["front"]).and_then(|front| pid_of(front.trim(), tools)) != Some(owner) {
            return Sight::Elsewhere;
        }
        if terminals_below(owner, &processes(tools)).len() == 1 { Sight::Terminal } else { Sight::Program }
    }
}

fn app(place: &Place) -> Option<&str> {
    let is_bundle_id = |id: &&str| {
        id.starts_with(|first: char| first.is_ascii_alphanumeric())
            && id.bytes().all(|byte| byte.is_ascii_alphanumeric() || b".-".contains(&byte))
    };
    place.terminal.macos_app.as_deref().filter(is_bundle_id)
}

/// The answer is like `"pid"=304`.
fn pid_of(app: &str, tools: &dyn Tools) -> Option<u32> {
    tools.run("lsappinfo", &["info", "-only", "pid", app])?.rsplit_once('=')?.1.trim().parse().ok()
}

struct Process {
    pid: u32,
    parent: u32,
    tty: Option<String>,
}

/// Only `ps` may look at `login`, which stands between a terminal and its shell.
fn processes(tools: &dyn Tools) -> Vec<Process> {
    let process = |line: &str| {
        let mut fields = line.split_whitespace();
        let (pid, parent) = (fields.next()?.parse().ok()?, fields.next()?.parse().ok()?);
        Some(Process { pid, parent, tty: fields.next().filter(|tty| tty.starts_with("tty")).map(str::to_owned) })
    };
    let table = tools.run("ps", &["-A", "-o", "pid=", "-o", "ppid=", "-o", "tty="]).unwrap_or_default();
    table.lines().filter_map(process).collect()
}

/// Those of the app's children, and of its helpers' children.
fn terminals_below(app: u32, processes: &[Process]) -> BTreeSet<&str> {
    let children = |parent| processes.iter().filter(move |process| process.parent == parent);
    let helped = children(app).filter(|child| child.tty.is_none()).flat_map(|helper| children(helper.pid));
    children(app).chain(helped).filter_map(|process| process.tty.as_deref()).collect()
}

#[cfg(test)]
mod tests {
    use codogotchi_core::session::Terminal;

    use super::*;
    use crate::tools::Scripted;

    const ONE_TAB: &str = "  304  1 ??\n  410  304 ttys003\n  411  410 ttys003\n";
    const TWO_TABS: &str = "  304  1 ??\n  410  304 ttys003\n  411  410 ttys003\n  420  304 ttys004\n";

    fn place(app: &str) -> Place {
        let terminal = Terminal { macos_app: Some(app.into()), ..Terminal::default() };
        Place { lineage: vec![411], terminal, title_hint: None }
    }

    fn mac(front: &'static str, processes: &'static str) -> Scripted {
        Scripted::new(&[
            ("pid com.apple.Terminal", "\"pid\"=304\n"),
            ("lsappinfo front", "ASN:0x0-0x1f01f:\n"),
            ("pid ASN:0x0-0x1f01f:", front),
            ("ps -A", processes),
            ("", ""),
        ])
    }

    #[test]
    fn the_app_is_raised_and_its_tab_is_named_as_an_argument() {
        let tools = mac("", TWO_TABS);
        assert!(MacOs.raise(&place(TERMINAL), &tools));
        let calls = tools.calls.take();
        assert_eq!(calls[1], ["open", "-b", TERMINAL]);
        assert_eq!(calls[3], ["osascript", "-e", SELECT_IN_TERMINAL, "/dev/ttys003"]);
    }

    #[test]
    fn an_app_that_does_not_run_is_never_started() {
        let tools = mac("", ONE_TAB);
        for app in ["com.example.other", "-a", "x\" to quit"] {
            assert!(!MacOs.raise(&place(app), &tools));
        }
        assert_eq!(tools.lines(), ["lsappinfo info -only pid com.example.other"]);
    }

    #[test]
    fn only_the_front_app_with_one_tab_shows_the_terminal() {
        let sight = |front, processes| MacOs.sight(&place(TERMINAL), &mac(front, processes));
        assert_eq!(sight("\"pid\"=304", ONE_TAB), Sight::Terminal);
        assert_eq!(sight("\"pid\"=304", TWO_TABS), Sight::Program);
        assert_eq!(sight("\"pid\"=9", ONE_TAB), Sight::Elsewhere);
    }
}
