//! What the history, the gauges and the level need to know of a session that has just been worked out again.

use codogotchi_core::history::Stage;
use codogotchi_core::session::{Liveness, SessionKey, Standing};
use codogotchi_core::time::later;
use codogotchi_core::usage::Usage;
use jiff::{SignedDuration, Timestamp};

use crate::session_entry::Entry;

/// Longer than an agent's files are given to settle. Those of a session that is over have no more to say.
const SETTLED_AFTER: SignedDuration = SignedDuration::from_secs(2);

pub struct SessionNews {
    pub key: SessionKey,
    pub project_folder: Option<String>,
    /// `None` if nothing is left of it.
    pub standing: Option<Standing>,
    pub is_listed: bool,
    /// The step that its end amounts to, if it has ended and that says anything.
    pub last_step: Option<(Stage, Timestamp)>,
    pub usage: Usage,
}

impl Entry {
    /// Call it before the entry's rank is replaced.
    pub fn news(&self, key: &SessionKey, is_listed: bool, liveness: Liveness, now: Timestamp) -> SessionNews {
        let (file, followed) = (self.file(), self.followed.as_ref());
        let settled = (!is_listed).then(|| self.session(later(now, SETTLED_AFTER))).flatten().map(|(it, _)| it);
        let session = settled.as_deref().or(self.merged.as_ref()).or(file.map(|file| &file.session));
        let is_approved = self.approved.is_some() && self.approved == session.and_then(|it| it.sole_approval());
        let standing = session.map(|session| session.standing()).map(|mut standing| {
            if is_approved && standing.stage == Stage::Asked {
                (standing.stage, standing.since) = (Stage::Working, now);
            }
            standing
        });
        let has_died = liveness == Liveness::Gone;
        let last_step = standing.filter(|_| !is_listed).and_then(|standing| match standing.closed_at {
            // Where hooks report the session, one of them would have said that the user closed it.
            Some(at) if file.is_none() || !has_died => Some((standing.stage_once_closed(key.source(), at)?, at)),
            _ => {
                let has_just_died = has_died && self.rank.is_some();
                let at = if has_just_died { now } else { standing.updated_at };
                Some((standing.stage_once_gone(key.source(), has_died)?, at))
            }
        });
        let mut usage = followed.map(|followed| followed.evidence.transcript.usage().clone()).unwrap_or_default();
        usage.context = usage.context.or(file.map(|file| file.session.context()).unwrap_or_default());
        SessionNews {
            key: key.clone(),
            project_folder: file.and_then(|it| it.project_folder.clone()).or_else(|| followed?.project_folder.clone()),
            standing,
            is_listed,
            last_step,
            usage,
        }
    }
}
