//! The words for where a session runs, when a jump does not get there.

use crate::text::shortened;

/// How near a jump has come.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Reached {
    Session,
    /// Its window, which may be showing another tab or pane.
    Window,
    /// A terminal that is connected to its machine, but may not show it. With its pane there if that is detached.
    Host {
        tmux_pane: Option<String>,
    },
}

impl Reached {
    /// What is left for the user to do, if anything. With `presenting`, it names no host or tmux session.
    pub fn sentence(&self, host: Option<&str>, presenting: bool) -> Option<String> {
        let host = host.filter(|_| !presenting).unwrap_or("its machine");
        let rest = match self {
            Self::Session => return None,
            Self::Window => return Some("Its window was raised, but its tab or pane could not be selected".to_owned()),
            Self::Host { tmux_pane: None } => "the session may be in another".to_owned(),
            Self::Host { .. } if presenting => "the session's tmux is detached".to_owned(),
            Self::Host { tmux_pane: Some(pane) } => format!("its tmux pane {} is detached", shortened(pane, 60)),
        };
        Some(format!("A terminal on {host} was raised, but {rest}"))
    }
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Whereabouts {
    pub host: Option<String>,
    pub tmux_pane: Option<String>,
    pub zellij_session: Option<String>,
    /// The terminal's.
    pub program: Option<String>,
    pub folder: Option<String>,
}

impl Whereabouts {
    /// With `presenting`, it names no host, project, or session of tmux or Zellij.
    pub fn sentence(&self, presenting: bool) -> String {
        let location = match (&self.host, &self.tmux_pane, &self.zellij_session, &self.program) {
            (Some(_), ..) if presenting => Some("on another machine".to_owned()),
            (Some(host), ..) => Some(format!("on {host}")),
            (_, Some(_), ..) if presenting => Some("in tmux".to_owned()),
            (_, Some(pane), ..) => Some(format!("in the tmux pane {}", shortened(pane, 60))),
            (.., Some(_), _) if presenting => Some("in Zellij".to_owned()),
            (.., Some(session), _) => Some(format!("in the Zellij session {}", shortened(session, 60))),
            (.., Some(program)) => Some(format!("in {}", shortened(program, 40))),
            _ => None,
        };
        match (location, self.folder.as_ref().filter(|_| !presenting)) {
            (Some(location), Some(folder)) => format!("It runs {location}, in {folder}"),
            (Some(location), None) => format!("It runs {location}"),
            (None, Some(folder)) => format!("Its terminal was not found; it runs in {folder}"),
            (None, None) => "Its terminal was not found".to_owned(),
        }
    }
}
