//! Which sessions an action is meant for.

use codogotchi_core::overview::ShownSession;
use codogotchi_core::session::SessionKey;
use serde::{Deserialize, Serialize};

use super::ActionError;
use crate::sessions::{SessionStatus, Sessions};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Selection {
    All,
    /// A title, a label, a project, a branch or an id, with `@HOST` for one link's.
    Named(String),
    /// One that was clicked. If it has ended since, that is no error.
    Key(SessionKey),
}

impl Selection {
    pub(super) fn of<'a>(&self, sessions: &'a Sessions) -> Result<Vec<&'a SessionStatus>, ActionError> {
        match self {
            Self::All => Ok(sessions.iter().collect()),
            Self::Key(key) => Ok(sessions.iter().filter(|session| session.key == *key).collect()),
            Self::Named(name) => named(sessions, name),
        }
    }
}

/// How a name fits a session, the best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    Id,
    Title,
    /// As the screen shows it, unless that is only its project.
    Label,
    /// Its project, the start of its id, or its label in another form.
    Name,
    Branch,
    /// Views cut long titles.
    StartOfTitle,
}

/// The sessions that the name fits best.
fn named<'a>(sessions: &'a Sessions, name: &str) -> Result<Vec<&'a SessionStatus>, ActionError> {
    // The label that the user sees may be either.
    let (with_names, presenting) = (sessions.overview(false), sessions.overview(true));
    let shown = with_names.sessions().iter().zip(presenting.sessions());
    let fit = |(session, (with_names, presenting)): (&'a SessionStatus, (&ShownSession, &ShownSession))| {
        let name = session.host().and_then(|host| name.strip_suffix(host)?.strip_suffix('@')).unwrap_or(name);
        let (names, title) = (sessions.names(&session.key), with_names.title().map(str::to_lowercase));
        let untitled = with_names.without_generated_title();
        let labels = [untitled.label(), presenting.label(), untitled.name().unwrap_or_default()];
        let is_project = [session.project(), names.repository()].contains(&Some(name));
        let start = name.trim_end_matches('…').to_lowercase();
        let fit = match name {
            "" => return None,
            _ if session.key.id() == name => Fit::Id,
            _ if title == Some(name.to_lowercase()) => Fit::Title,
            _ if !is_project && with_names.label() == name => Fit::Label,
            _ if is_project || session.key.id().starts_with(name) || labels.iter().any(|it| it == name) => Fit::Name,
            _ if [names.branch(), names.worktree()].contains(&Some(name)) => Fit::Branch,
            _ if !start.is_empty() && title.is_some_and(|title| title.starts_with(&start)) => Fit::StartOfTitle,
            _ => return None,
        };
        Some((fit, session))
    };
    let fitting: Vec<_> = sessions.iter().zip(shown).filter_map(fit).collect();
    let best = fitting.iter().map(|(fit, _)| *fit).min().ok_or_else(|| ActionError::NoSuchSession(name.to_owned()))?;
    Ok(fitting.into_iter().filter(|(fit, _)| *fit == best).map(|(_, session)| session).collect())
}
