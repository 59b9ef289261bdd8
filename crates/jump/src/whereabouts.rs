//! Where a session is, in words.

use codogotchi_engine::SessionStatus;
use codogotchi_files::plain_text;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Whereabouts {
    host: Option<String>,
    tmux_pane: Option<String>,
    program: Option<String>,
    folder: Option<String>,
}

impl Whereabouts {
    pub(crate) fn new(session: &SessionStatus, tmux_pane: Option<String>) -> Self {
        let (host, program) = (session.host().map(str::to_owned), session.terminal.program.clone());
        Self { host, tmux_pane, program, folder: session.project_folder.clone() }
    }

    /// One line of plain text. When `presenting`, it names no host, project or tmux session.
    pub fn sentence(&self, presenting: bool) -> String {
        let place = match (&self.host, &self.tmux_pane, &self.program) {
            (Some(_), ..) if presenting => Some("on another machine".to_owned()),
            (Some(host), ..) => Some(format!("on {host}")),
            (_, Some(_), _) if presenting => Some("in tmux".to_owned()),
            (_, Some(pane), _) => Some(format!("in the tmux pane {pane:.60}")),
            (.., Some(program)) => Some(format!("in {program:.40}")),
            _ => None,
        };
        plain_text(&match (place, self.folder.as_ref().filter(|_| !presenting)) {
            (Some(place), Some(folder)) => format!("It runs {place}, in {folder}"),
            (Some(place), None) => format!("It runs {place}"),
            (None, Some(folder)) => format!("Its terminal was not found; it runs in {folder}"),
            (None, None) => "Its terminal was not found".to_owned(),
        })
    }
}
