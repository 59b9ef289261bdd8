//! Copies the far side's state into our mirror of it, with its times moved to our clock.
//!
//! Only ages cross, so the two clocks need not agree.

use codogotchi_core::remote::{RemoteGate, RemoteSession};
use codogotchi_core::time::later;
use codogotchi_store::links::{Mirror, Mirrored};
use jiff::Timestamp;

use crate::stream::State;

/// Puts a state that arrived at `now` in place of the mirror's.
pub fn update_mirror(mirror: &mut Mirror, state: State, now: Timestamp) {
    let on_our_clock = |moment: Timestamp| later(now, moment.duration_since(state.now));
    let not_after_now = |moment| on_our_clock(moment).min(now);
    let session = |far: RemoteSession| {
        let known = mirror.sessions.iter().find(|known| known.session.id == far.id && known.session.agent == far.agent);
        let alert = known.filter(|known| known.far_alert == far.alert).and_then(|known| known.session.alert);
        let unchanged = known.filter(|known| known.far_updated_at == far.updated_at);
        Mirrored {
            far_alert: far.alert,
            far_updated_at: far.updated_at,
            session: RemoteSession {
                alert: alert.or(far.alert.map(not_after_now)),
                updated_at: unchanged.map_or(not_after_now(far.updated_at), |known| known.session.updated_at),
                turn_started_at: unchanged
                    .map_or(far.turn_started_at.map(not_after_now), |known| known.session.turn_started_at),
                ..far
            },
        }
    };
    mirror.sessions = state.sessions.into_iter().map(session).collect();
    mirror.gate = state.gate.map(|far| RemoteGate {
        since: not_after_now(far.since),
        expires_at: on_our_clock(far.expires_at),
        ..far
    });
}

#[cfg(test)]
mod tests {
    use codogotchi_core::gate::Gate;
    use codogotchi_store::links::Connection;

    use super::*;
    use crate::stream::tests::state;

    fn at(second: i64) -> Timestamp {
        Timestamp::from_second(1_800_000_000 + second).unwrap()
    }

    fn waiting(since: Timestamp, now: Timestamp) -> State {
        let mut state = State { now, ..state(since, ["s".to_owned()]) };
        state.sessions[0].alert = Some(since);
        state.gate = Some(RemoteGate { gate: Gate::OpenPr, since, expires_at: since, ticket: None });
        state
    }

    #[test]
    fn ages_survive_any_skew_and_an_alert_keeps_its_time_when_the_skew_changes() {
        for skew in [0, 86_400, -86_400, -1_800_000_000] {
            let mut mirror = Mirror { connection: Connection::Connecting, sessions: Vec::new(), gate: None };
            update_mirror(&mut mirror, waiting(at(skew - 40), at(skew)), at(0));
            assert_eq!(mirror.sessions[0].session.alert, Some(at(-40)));
            assert_eq!(mirror.gate.as_ref().unwrap().expires_at, at(-40));
            update_mirror(&mut mirror, waiting(at(skew - 40), at(skew + 7000)), at(3));
            assert_eq!(mirror.sessions[0].session.alert, Some(at(-40)));
            update_mirror(&mut mirror, waiting(at(skew + 7001), at(skew + 7002)), at(5));
            assert_eq!(mirror.sessions[0].session.alert, Some(at(4)));
            update_mirror(&mut mirror, waiting(Timestamp::MAX, Timestamp::MIN), at(6));
            assert_eq!(mirror.sessions[0].session.alert, Some(at(6)));
        }
    }
}
