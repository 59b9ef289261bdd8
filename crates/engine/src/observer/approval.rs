//! Notices that an approval was granted. No agent reports that, but none starts the command before then.

use std::collections::{BTreeMap, BTreeSet};

use codogotchi_core::session::{Liveness, SessionKey, Urgency};
use codogotchi_core::time::later;
use codogotchi_process::runs_command_begun_within;
use jiff::{SignedDuration, Timestamp};

use super::{Finding, KnownSessions, Observer};

/// How often to look for the command, while the session drives the animation and after.
const LOOK_OFTEN: SignedDuration = SignedDuration::from_secs(1);
const LOOK_RARELY: SignedDuration = SignedDuration::from_secs(15);

#[derive(Default)]
pub struct ApprovalObserver {
    /// For each session that has asked for an approval, and whose agent lives.
    next_looks: BTreeMap<SessionKey, Timestamp>,
}

struct Look {
    /// When the approval was asked for, if its command runs.
    approved: Option<Timestamp>,
    again_after: SignedDuration,
}

impl Observer for ApprovalObserver {
    fn observe(&mut self, sessions: &KnownSessions, now: Timestamp) -> Vec<Finding> {
        let due = self.next_looks.iter().filter(|&(_, &at)| at <= now).map(|(key, _)| key);
        let keys: BTreeSet<_> = due.chain(sessions.changed()).cloned().collect();
        let mut findings = Vec::new();
        for key in keys {
            if let Some(Look { approved, again_after }) = look(sessions, &key) {
                self.next_looks.insert(key.clone(), later(now, again_after));
                findings.push(Finding::Approved { session: key, asked_at: approved });
            } else if self.next_looks.remove(&key).is_some() {
                findings.push(Finding::Approved { session: key, asked_at: None });
            }
        }
        findings
    }

    fn next_look(&self) -> Option<Timestamp> {
        self.next_looks.values().copied().min()
    }
}

/// `None` if there is nothing to look for.
fn look(sessions: &KnownSessions, key: &SessionKey) -> Option<Look> {
    let known = sessions.get(key).filter(|known| known.liveness == Liveness::Alive)?;
    let (asked_at, agent, view) = (known.session.sole_approval()?, known.process?, known.view?);
    // The command of one session says nothing about another in the same process.
    let mut others = sessions.in_process(agent).filter(|other| *other != key).filter_map(|other| sessions.get(other));
    let is_alone = others.all(|other| !other.session.last_activity().is_busy());
    let asked_ago = known.now.duration_since(asked_at).try_into().unwrap_or_default();
    let is_approved = is_alone && runs_command_begun_within(agent, asked_ago);
    let again_after = if is_approved || view.urgency != Urgency::None { LOOK_OFTEN } else { LOOK_RARELY };
    Some(Look { approved: is_approved.then_some(asked_at), again_after })
}
