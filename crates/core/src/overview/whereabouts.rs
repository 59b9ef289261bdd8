//! The words for where a session runs, when its terminal cannot be raised.

use crate::text::shortened;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Whereabouts {
    pub host: Option<String>,
    pub tmux_pane: Option<String>,
    /// The terminal's.
    pub program: Option<String>,
    pub folder: Option<String>,
}

impl Whereabouts {
    /// With `presenting`, it names no host, project or tmux session.
    pub fn sentence(&self, presenting: bool) -> String {
        let location = match (&self.host, &self.tmux_pane, &self.program) {
            (Some(_), ..) if presenting => Some("on another machine".to_owned()),
            (Some(host), ..) => Some(format!("on {host}")),
            (_, Some(_), _) if presenting => Some("in tmux".to_owned()),
            (_, Some(pane), _) => Some(format!("in the tmux pane {}", shortened(pane, 60))),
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
