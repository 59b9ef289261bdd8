//! Raises terminals on macOS, through the system's own programs. Only choosing a tab needs the user's permission.

use std::collections::BTreeSet;
use std::env;

use codogotchi_core::overview::Reached;

use super::{Desktop, WindowFocus, macos_editors};
use crate::clues::TerminalClues;
use crate::programs::Programs;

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
    fn raise(&self, clues: &TerminalClues, programs: &dyn Programs) -> Option<Reached> {
        let app = app(clues)?;
        // `open` would start an app that does not run, and a file could name any.
        let owner = pid_of(app, programs)?;
        let folder = env::home_dir().and_then(|home| macos_editors::open_folder_holding(&clues.folders, app, &home));
        programs.run("open", &["-b", app].into_iter().chain(folder.as_deref()).collect::<Vec<_>>())?;
        let processes = processes(programs);
        let tty = processes.iter().find(|it| Some(&it.pid) == clues.lineage.first()).and_then(|it| it.tty.as_deref());
        let script = match app {
            TERMINAL => Some(SELECT_IN_TERMINAL),
            ITERM => Some(SELECT_IN_ITERM),
            _ => None,
        };
        if let Some((script, tty)) = script.zip(tty) {
            // The first time, this waits until the user has answered a prompt. The app is in front either way.
            programs.start("osascript", &["-e", script, &format!("/dev/{tty}")]);
            return Some(Reached::Session);
        }
        let may_show_another =
            macos_editors::is_editor(app) && folder.is_none() || terminals_below(owner, &processes).len() > 1;
        Some(if may_show_another { Reached::Window } else { Reached::Session })
    }

    fn window_focus(&self, clues: &TerminalClues, programs: &dyn Programs) -> WindowFocus {
        let Some(owner) = app(clues).and_then(|app| pid_of(app, programs)) else { return WindowFocus::Unknown };
        if programs.run("lsappinfo", &["front"]).and_then(|front| pid_of(front.trim(), programs)) != Some(owner) {
            return WindowFocus::Elsewhere;
        }
        if terminals_below(owner, &processes(programs)).len() == 1 {
            WindowFocus::Terminal
        } else {
            WindowFocus::Program
        }
    }
}

fn app(clues: &TerminalClues) -> Option<&str> {
    let is_bundle_id = |id: &&str| {
        id.starts_with(|first: char| first.is_ascii_alphanumeric())
            && id.bytes().all(|byte| byte.is_ascii_alphanumeric() || b".-".contains(&byte))
    };
    clues.terminal.macos_app.as_deref().filter(is_bundle_id)
}

fn pid_of(app: &str, programs: &dyn Programs) -> Option<u32> {
    programs.run("lsappinfo", &["info", "-only", "pid", app])?.lines().find_map(pid_in_line)
}

/// The whole answer is `"pid"=304`, until macOS 27 prints a record with the line `pid = 304 type=…`.
fn pid_in_line(line: &str) -> Option<u32> {
    let (key, rest) = line.split_once('=')?;
    (key.trim().trim_matches('"') == "pid").then(|| rest.split_whitespace().next()?.parse().ok())?
}

struct Process {
    pid: u32,
    parent: u32,
    tty: Option<String>,
}

/// Only `ps` may look at `login`, which stands between a terminal and its shell.
fn processes(programs: &dyn Programs) -> Vec<Process> {
    let process = |line: &str| {
        let mut fields = line.split_whitespace();
        let (pid, parent) = (fields.next()?.parse().ok()?, fields.next()?.parse().ok()?);
        Some(Process { pid, parent, tty: fields.next().filter(|tty| tty.starts_with("tty")).map(str::to_owned) })
    };
    let table = programs.run("ps", &["-A", "-o", "pid=", "-o", "ppid=", "-o", "tty="]).unwrap_or_default();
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
    use crate::programs::ScriptedPrograms;

    const ONE_TAB: &str = "  304  1 ??\n  410  304 ttys003\n  411  410 ttys003\n";
    const TWO_TABS: &str = "  304  1 ??\n  410  304 ttys003\n  411  410 ttys003\n  420  304 ttys004\n";

    fn clues(app: &str) -> TerminalClues {
        let terminal = Terminal { macos_app: Some(app.into()), ..Terminal::default() };
        TerminalClues { lineage: vec![411], terminal, ..TerminalClues::default() }
    }

    fn mac(front: &'static str, processes: &'static str) -> ScriptedPrograms {
        ScriptedPrograms::new(&[
            ("pid com.apple.Terminal", "\"pid\"=304\n"),
            ("lsappinfo front", "ASN:0x0-0x1f01f:\n"),
            ("pid ASN:0x0-0x1f01f:", front),
            ("ps -A", processes),
            ("", ""),
        ])
    }

    #[test]
    fn the_app_is_raised_and_its_tab_is_named_as_an_argument() {
        let programs = mac("", TWO_TABS);
        assert_eq!(MacOs.raise(&clues(TERMINAL), &programs), Some(Reached::Session));
        let calls = programs.calls.take();
        assert_eq!(calls[1], ["open", "-b", TERMINAL]);
        assert_eq!(calls[3], ["osascript", "-e", SELECT_IN_TERMINAL, "/dev/ttys003", "&"]);
    }

    #[test]
    fn another_app_with_several_tabs_is_raised_without_its_tab() {
        for (processes, reached) in [(ONE_TAB, Reached::Session), (TWO_TABS, Reached::Window)] {
            let programs = ScriptedPrograms::new(&[("lsappinfo", "\"pid\"=304\n"), ("ps -A", processes), ("open", "")]);
            assert_eq!(MacOs.raise(&clues("com.mitchellh.ghostty"), &programs), Some(reached));
        }
    }

    #[test]
    fn the_pid_is_found_in_the_answer_of_every_macos() {
        const RECORD: &str = "[ NULL ]  [ NULL ]  \n    bundleID=[ NULL ] \n    bundle path=\"/pid = 7\" \n    \
            pid = 15883 !cgsConnection !signalled type=[ NULL ]  flavor=[ NULL ]  Version=[ NULL ]  Arch=!!none \n";
        let pid = |answer| pid_of(TERMINAL, &ScriptedPrograms::new(&[("lsappinfo", answer)]));
        assert_eq!(pid("\"pid\"=304\n"), Some(304));
        assert_eq!(pid(RECORD), Some(15883));
        for not_running in ["", "\"pid\"=[ NULL ] \n", "    pid = [ NULL ] Version=3\n"] {
            assert_eq!(pid(not_running), None);
        }
    }

    #[test]
    fn an_app_that_does_not_run_is_never_started() {
        let programs = mac("", ONE_TAB);
        for app in ["com.example.other", "-a", "x\" to quit"] {
            assert_eq!(MacOs.raise(&clues(app), &programs), None);
        }
        assert_eq!(programs.lines(), ["lsappinfo info -only pid com.example.other"]);
    }

    #[test]
    fn only_the_front_app_with_one_tab_shows_the_terminal() {
        let window_focus = |front, processes| MacOs.window_focus(&clues(TERMINAL), &mac(front, processes));
        assert_eq!(window_focus("\"pid\"=304", ONE_TAB), WindowFocus::Terminal);
        assert_eq!(window_focus("\"pid\"=304", TWO_TABS), WindowFocus::Program);
        assert_eq!(window_focus("\"pid\"=9", ONE_TAB), WindowFocus::Elsewhere);
    }
}
