//! Notices that an approval was granted, where no hook or file says so: no agent starts the command before then.

use std::collections::{BTreeMap, BTreeSet};

use codogotchi_core::session::{Liveness, SessionKey, Source, Urgency};
use codogotchi_core::time::later;
use codogotchi_process::{ProcessId, commands_begun_within, environment};
use jiff::{SignedDuration, Timestamp};

use super::{Finding, KnownSession, KnownSessions, Observer};

/// How often to look for the command, while the session drives the animation and after.
const LOOK_OFTEN: SignedDuration = SignedDuration::from_secs(1);
const LOOK_RARELY: SignedDuration = SignedDuration::from_secs(15);
/// A command that has been gone for longer, with no hook to report its end, was not the one that was asked for.
const END_REPORTED_WITHIN: SignedDuration = SignedDuration::from_secs(2);

#[derive(Default)]
pub struct ApprovalObserver {
    /// For each session that has asked for an approval, and whose agent lives.
    looks: BTreeMap<SessionKey, Look>,
}

struct Look {
    asked_at: Timestamp,
    /// Its command, and when that was last seen to run.
    command: Option<(ProcessId, Timestamp)>,
    again_at: Timestamp,
}

impl Observer for ApprovalObserver {
    fn observe(&mut self, sessions: &KnownSessions, now: Timestamp) -> Vec<Finding> {
        let due = self.looks.iter().filter(|(_, look)| look.again_at <= now).map(|(key, _)| key);
        let keys: BTreeSet<_> = due.chain(sessions.changed()).cloned().collect();
        let mut findings = Vec::new();
        for key in keys {
            let earlier = self.looks.remove(&key);
            let look = look(sessions, &key, earlier.as_ref(), now);
            if look.is_some() || earlier.is_some() {
                let asked_at = look.as_ref().filter(|look| look.command.is_some()).map(|look| look.asked_at);
                findings.push(Finding::Approved { session: key.clone(), asked_at });
            }
            self.looks.extend(look.map(|look| (key, look)));
        }
        findings
    }

    fn next_look(&self) -> Option<Timestamp> {
        self.looks.values().map(|look| look.again_at).min()
    }
}

/// `None` if there is nothing to look for.
fn look(sessions: &KnownSessions, key: &SessionKey, earlier: Option<&Look>, now: Timestamp) -> Option<Look> {
    let known = sessions.get(key).filter(|known| known.liveness == Liveness::Alive)?;
    let (asked_at, view) = (known.session.sole_approval()?, known.view?);
    let command = match earlier.filter(|earlier| earlier.asked_at == asked_at).and_then(|it| it.command.clone()) {
        Some((command, _)) if command.liveness() == Liveness::Alive => Some((command, now)),
        Some((command, seen_at)) if now.duration_since(seen_at).abs() < END_REPORTED_WITHIN => Some((command, seen_at)),
        _ => find_command(sessions, key, &known, asked_at).map(|command| (command, now)),
    };
    let again_after = if command.is_some() || view.urgency != Urgency::None { LOOK_OFTEN } else { LOOK_RARELY };
    Some(Look { asked_at, command, again_at: later(now, again_after) })
}

/// A command that the agent has begun since it asked, and that can be no other call's or session's.
fn find_command(
    sessions: &KnownSessions,
    key: &SessionKey,
    known: &KnownSession,
    asked_at: Timestamp,
) -> Option<ProcessId> {
    let agent = known.daemon.or(known.process).filter(|_| !known.session.may_run_other_command(asked_at))?;
    let mut others = sessions.in_process(agent).filter(|other| *other != key).filter_map(|other| sessions.get(other));
    let is_alone = others.all(|other| !other.session.is_in_turn() && !other.session.last_activity().is_busy());
    let asked_ago = known.now.duration_since(asked_at).try_into().unwrap_or_default();
    let is_its_own = |&pid: &u32| is_alone || names_session(pid, key);
    commands_begun_within(agent, asked_ago).into_iter().find(is_its_own).and_then(ProcessId::of)
}

/// Whether the agent has told this command that it belongs to the session.
fn names_session(pid: u32, key: &SessionKey) -> bool {
    let Source::Agent(agent) = key.source() else { return false };
    let variable = agent.spec().process.as_ref().and_then(|process| process.session_variable);
    variable.is_some_and(|variable| environment(pid).contains(&format!("{variable}={}", key.id())))
}
