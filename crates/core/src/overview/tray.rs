//! The sessions as the tray's menu lists them.

use super::{Overview, SessionState, ShownSession};
use crate::session::SessionKey;

const MOST_LISTED: usize = 12;
const LONGEST_NAME: usize = 40;

/// A line of the menu, with the session that choosing it goes to.
pub type TrayLine = (String, Option<SessionKey>);

impl Overview<'_> {
    /// They do not say which tool is at work, so that an open menu does not change with each.
    pub fn tray_lines(&self) -> Vec<TrayLine> {
        let listed = self.listed(MOST_LISTED);
        let mut lines: Vec<_> = listed.iter().map(|session| (session.tray_line(), Some(session.key.clone()))).collect();
        let left_out = self.sessions.len() - listed.len();
        lines.extend((left_out > 0).then(|| (format!("and {left_out} more"), None)));
        lines
    }
}

impl ShownSession<'_> {
    fn tray_line(&self) -> String {
        let status = if self.state() == SessionState::Working { "working".to_owned() } else { self.card_status() };
        let status = self.remark.map_or(status, |remark| remark.words().to_owned());
        let host = self.host.map(|host| format!(" on {host}")).unwrap_or_default();
        format!("{}{host} · {status}", self.label_or(self.agent_name(), LONGEST_NAME))
    }
}
