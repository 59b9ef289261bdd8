//! Finds and selects a pane of tmux, which clients in any number of other terminals may show.

use std::cmp::Reverse;

use crate::clues::TerminalClues;
use crate::programs::Programs;

pub enum PaneLookup<'a> {
    Found(Pane<'a>),
    Outside,
    /// It ran in tmux, so its other variables describe whichever terminal started the server.
    Unreachable,
}

pub struct Pane<'a> {
    programs: &'a dyn Programs,
    socket: &'a str,
    id: String,
    session: String,
    /// As people write it: `work:1.0`.
    pub name: String,
}

pub struct Client {
    pub pid: u32,
    pub shows_pane: bool,
    is_in_session: bool,
    last_used: u64,
    name: String,
}

impl<'a> Pane<'a> {
    pub fn find(clues: &'a TerminalClues, programs: &'a dyn Programs) -> PaneLookup<'a> {
        let (Some(socket), Some(id)) = (&clues.terminal.tmux_socket, &clues.terminal.tmux_pane) else {
            return PaneLookup::Outside;
        };
        let describe = || {
            let id = format!("%{}", id.strip_prefix('%')?.parse::<u32>().ok()?);
            let mut pane = Self { programs, socket, id, session: String::new(), name: String::new() };
            let format = "#{pane_id} #{pane_pid} #{session_id} #{session_name}:#{window_index}.#{pane_index}";
            let answer = pane.tmux(&["display-message", "-p", "-t", &pane.id, format])?;
            // Asked about a pane that has closed, tmux still succeeds.
            let [_, pid, session, name] = fields::<4>(answer.trim_end()).filter(|[id, ..]| *id == pane.id)?;
            (pane.session, pane.name) = (session.to_owned(), name.to_owned());
            Some((pid.parse::<u32>().ok()?, pane))
        };
        if !socket.starts_with('/') {
            return PaneLookup::Unreachable;
        }
        match describe() {
            Some((pid, pane)) if clues.lineage.is_empty() || clues.lineage.contains(&pid) => PaneLookup::Found(pane),
            // An editor that was started from a pane hands that pane's variables on to its own terminals.
            Some(_) => PaneLookup::Outside,
            None => PaneLookup::Unreachable,
        }
    }

    /// Those in the pane's session first, and then the one last used.
    pub fn clients(&self) -> Vec<Client> {
        let format = "#{client_pid} #{client_activity} #{session_id} #{pane_id} #{client_name}";
        let client = |line| {
            let [pid, last_used, session, pane, name] = fields(line)?;
            Some(Client {
                pid: pid.parse().ok()?,
                shows_pane: pane == self.id,
                is_in_session: session == self.session,
                last_used: last_used.parse().ok()?,
                name: name.to_owned(),
            })
        };
        let answer = self.tmux(&["list-clients", "-F", format]).unwrap_or_default();
        let mut clients: Vec<_> = answer.lines().filter_map(client).collect();
        clients.sort_by_key(|client| Reverse((client.is_in_session, client.last_used)));
        clients
    }

    /// Selects the pane, and returns the client that now shows it.
    pub fn show(&self) -> Option<Client> {
        self.tmux(&["select-window", "-t", &self.id, ";", "select-pane", "-t", &self.id])?;
        let client = self.clients().into_iter().next()?;
        if !client.is_in_session {
            self.tmux(&["switch-client", "-c", &client.name, "-t", &self.session])?;
        }
        Some(client)
    }

    /// `-u` keeps names whole where the desktop gave us no locale.
    fn tmux(&self, command: &[&str]) -> Option<String> {
        self.programs.run("tmux", &[&["-u", "-S", self.socket], command].concat())
    }
}

/// The last field may hold spaces.
fn fields<const N: usize>(line: &str) -> Option<[&str; N]> {
    line.splitn(N, ' ').collect::<Vec<_>>().try_into().ok()
}
