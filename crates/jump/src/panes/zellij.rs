//! Finds and selects a pane of Zellij, through `zellij action`.

use std::path::Path;
use std::time::{Duration, SystemTime};

use codogotchi_process::RunningProgram;

use crate::clues::{TerminalClues, variable_of};
use crate::programs::Programs;

/// Of tabs, and of the panes in one.
const MOST_STEPS: usize = 64;
/// A client that makes a new session starts its server within this.
const SERVER_START: Duration = Duration::from_secs(5);

pub struct Pane<'a> {
    programs: &'a dyn Programs,
    socket_folder: String,
    pub session: String,
    /// Such as `terminal_3`.
    id: String,
    server_started_at: Option<SystemTime>,
}

impl<'a> Pane<'a> {
    /// Only for a process that runs, since a session's file has no place for Zellij's variables.
    pub fn find(clues: &TerminalClues, programs: &'a dyn Programs) -> Option<Self> {
        let number: u32 = variable_of(*clues.lineage.first()?, "ZELLIJ_PANE_ID")?.parse().ok()?;
        let mut ancestors = clues.lineage.iter().filter_map(|&pid| RunningProgram::of(pid));
        // A terminal or an editor that was started from a pane hands that pane's variables on, but reads no terminal.
        let server =
            ancestors.by_ref().skip_while(|it| !it.reads_terminal()).find(|it| !it.reads_terminal() || is_server(it));
        let server = server.filter(is_server)?;
        // The socket is `FOLDER/VERSION/SESSION`.
        let socket = Path::new(server.arguments.get(2)?);
        Some(Self {
            programs,
            socket_folder: socket.parent()?.parent()?.to_str()?.to_owned(),
            session: socket.file_name()?.to_str()?.to_owned(),
            id: format!("terminal_{number}"),
            server_started_at: server.id.started_at(),
        })
    }

    /// The process that shows its session, if one is attached and can be told from other sessions' clients.
    pub fn client(&self) -> Option<u32> {
        self.focused_panes().filter(|panes| !panes.is_empty())?;
        let mut clients = RunningProgram::in_terminals(&["zellij"]);
        clients.retain(|client| !is_server(client));
        let names_session = |client: &&RunningProgram| {
            let mut arguments = client.arguments.iter().skip(1);
            arguments.any(|word| word.strip_prefix("--session=").unwrap_or(word) == self.session)
        };
        let time_before_server = |client: &RunningProgram| {
            // Start times are known only to a tick of the clock.
            let server_started_at = self.server_started_at? + Duration::from_millis(20);
            server_started_at.duration_since(client.id.started_at()?).ok().filter(|time| *time < SERVER_START)
        };
        let founder =
            || clients.iter().filter(|it| time_before_server(it).is_some()).min_by_key(|it| time_before_server(it));
        let only = || clients.first().filter(|_| clients.len() == 1);
        clients.iter().find(names_session).or_else(founder).or_else(only).map(|client| client.id.pid())
    }

    pub fn is_shown(&self) -> bool {
        self.focused_panes().is_some_and(|panes| panes.contains(&self.id))
    }

    /// Returns whether it has the focus afterwards.
    pub fn select(&self) -> bool {
        if self.is_shown() || self.action(&["focus-pane-id", &self.id]).is_some() && self.is_shown() {
            return true;
        }
        // Up to 0.43 no action names a pane. Going all the way round leaves the other tabs as they were.
        let is_in_this_tab = || self.go_round("focus-next-pane", &|| self.is_shown());
        self.go_round("go-to-next-tab", &|| self.is_shown()) || self.go_round("go-to-next-tab", &is_in_this_tab)
    }

    /// Repeats a step until the pane is found, or the focus is back where it began.
    fn go_round(&self, step: &str, is_found: &dyn Fn() -> bool) -> bool {
        let start = self.focused_panes();
        for _ in 0..MOST_STEPS {
            if is_found() {
                return true;
            }
            if self.action(&[step]).is_none() || self.focused_panes() == start {
                break;
            }
        }
        false
    }

    /// One for each client. They are the second column, below a heading.
    fn focused_panes(&self) -> Option<Vec<String>> {
        let table = self.action(&["list-clients"])?;
        Some(table.lines().skip(1).filter_map(|row| Some(row.split_whitespace().nth(1)?.to_owned())).collect())
    }

    fn action(&self, words: &[&str]) -> Option<String> {
        let session = format!("--session={}", self.session);
        let arguments = [&[session.as_str(), "action"], words].concat();
        self.programs.run_with(&[("ZELLIJ_SOCKET_DIR", &self.socket_folder)], "zellij", &arguments)
    }
}

fn is_server(program: &RunningProgram) -> bool {
    program.name == "zellij" && program.arguments.get(1).is_some_and(|word| word == "--server")
}

#[cfg(test)]
mod tests {
    use std::cell::RefCell;

    use super::*;

    /// Zellij 0.43 with one client. The tab and the pane that have the focus are the first of each list.
    struct OldZellij(RefCell<Vec<Vec<u32>>>);

    impl Programs for OldZellij {
        fn run_with(&self, _: &[(&str, &str)], _: &'static str, arguments: &[&str]) -> Option<String> {
            let mut tabs = self.0.borrow_mut();
            match arguments {
                ["--session=work", "action", "go-to-next-tab"] => tabs.rotate_left(1),
                ["--session=work", "action", "focus-next-pane"] => tabs[0].rotate_left(1),
                ["--session=work", "action", "list-clients"] => {}
                _ => return None,
            }
            Some(format!("CLIENT_ID ZELLIJ_PANE_ID RUNNING_COMMAND\n1         terminal_{}     vim a b\n", tabs[0][0]))
        }

        fn start(&self, _: &'static str, _: &[&str]) {}
    }

    #[test]
    fn a_pane_is_found_by_going_round_and_the_other_tabs_stay_as_they_were() {
        for (wanted, is_found, expected) in [
            (1, true, [[1, 2], [3, 4], [5, 6]]),
            (5, true, [[5, 6], [1, 2], [3, 4]]),
            (6, true, [[6, 5], [1, 2], [3, 4]]),
            (7, false, [[1, 2], [3, 4], [5, 6]]),
        ] {
            let zellij = OldZellij(vec![vec![1, 2], vec![3, 4], vec![5, 6]].into());
            let (socket_folder, id) = ("/run/zellij".into(), format!("terminal_{wanted}"));
            let pane = Pane { programs: &zellij, socket_folder, session: "work".into(), id, server_started_at: None };
            assert_eq!(pane.select(), is_found);
            assert_eq!(zellij.0.take(), expected);
        }
    }
}
