//! What holds of a session after any sequence of events.

use codogotchi_core::activity::Activity;
use codogotchi_core::agent::Agent;
use codogotchi_core::event::EventKind::{self, *};
use codogotchi_core::event::{Question, Tool};
use codogotchi_core::health::{Health, HealthRules};
use codogotchi_core::session::{Evidence, Liveness, Session, Source, View};
use jiff::SignedDuration;
use jiff::tz::TimeZone;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use crate::{DAY, at};

fn event() -> impl Strategy<Value = EventKind> {
    let activities = vec![Activity::Reading, Activity::Testing, Activity::WaitingForInput];
    let tool = (prop::option::of(0..3_u8), 0..3_u64, select(activities)).prop_map(|(id, fingerprint, activity)| Tool {
        call_id: id.map(|id| id.to_string()),
        fingerprint,
        activity,
    });
    let plain = vec![
        Opened,
        Prompt,
        Working,
        Answered,
        Interrupted,
        TurnEnded,
        TurnFailed,
        Settled,
        SubagentStarted,
        SubagentStopped,
        Alive,
        Closed,
    ];
    prop_oneof![
        select(plain),
        tool.clone().prop_map(ToolStarted),
        tool.clone().prop_map(ToolEnded),
        tool.clone().prop_map(ToolFailed),
        (select(Question::ALL), prop::option::of(tool)).prop_map(|(question, tool)| Asked(question, tool)),
    ]
}

/// Whole seconds, from none to hours.
fn pause() -> impl Strategy<Value = f64> {
    prop_oneof![3 => 0..4, 1 => 0..100, 1 => 0..9000].prop_map(f64::from)
}

/// A session after any events, with the time of the last.
fn history() -> impl Strategy<Value = (Session, Source, f64)> {
    let step = (pause(), select(vec![None, None, Some("a"), Some("b")]), event());
    (select(Agent::ALL), prop::collection::vec(step, 0..30)).prop_map(|(agent, steps)| {
        let (mut session, source, mut seconds) = (Session::new(at(0.0)), Source::Agent(agent), 0.0);
        for (pause, sender, kind) in steps {
            seconds += pause;
            session.apply(source, sender, &kind, at(seconds));
        }
        (session, source, seconds)
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_view_holds_until_its_deadline_and_silence_ends_in_rest(
        (session, source, seconds) in history(),
        liveness in select(vec![Liveness::Alive, Liveness::Gone, Liveness::Unknown]),
    ) {
        let view_at = |now| session.view(source, Evidence { liveness, ..Evidence::default() }, now);
        let mut now = at(seconds);
        while let Some(view @ View { next_change: Some(next), .. }) = view_at(now) {
            prop_assert!(now < next && next <= at(seconds + DAY));
            prop_assert_eq!(view_at(next - SignedDuration::from_nanos(1)), Some(view));
            now = next;
        }
        prop_assert_eq!(view_at(at(seconds + 400.0 * DAY)), view_at(now));
        prop_assert!(liveness == Liveness::Alive || view_at(now).is_none());
    }

    #[test]
    fn whatever_came_before_an_interrupt_and_a_turn_end_rightly((mut session, source, seconds) in history()) {
        let mut after = |kind| {
            session.apply(source, None, &kind, at(seconds));
            session.view(source, Evidence::default(), at(seconds)).map(|view| (view.activity, view.needs_you))
        };
        after(Prompt);
        prop_assert_eq!(after(Interrupted), Some((Activity::Idle, false)));
        prop_assert_eq!(after(Prompt), Some((Activity::Thinking, false)));
        prop_assert_eq!(after(TurnEnded), Some((Activity::Standby, true)));
        prop_assert_eq!(after(Closed), None);
    }

    #[test]
    fn a_session_survives_its_file_and_a_move_in_time((session, source, seconds) in history(), shift in -9000..9000) {
        let mut moved: Session = serde_json::from_str(&serde_json::to_string(&session)?)?;
        prop_assert_eq!(&moved, &session);
        let shift = f64::from(shift);
        moved.move_to(session.updated_at() + SignedDuration::from_secs_f64(shift));
        for wait in [0.0, 3.0, 60.0, 600.0, 1800.0] {
            let shown = |session: &Session, now| {
                session.view(source, Evidence::default(), at(now)).map(|view| (view.activity, view.urgency))
            };
            prop_assert_eq!(shown(&moved, seconds + shift + wait), shown(&session, seconds + wait));
        }
    }

    #[test]
    fn health_holds_until_its_deadline_and_only_activity_raises_it(
        gaps in prop::collection::vec(prop_oneof![4 => 0..120, 1 => 0..300_000], 1..60),
    ) {
        let (mut health, mut seconds) = (Health::default(), 0.0);
        let rules = HealthRules { heal_minutes: 6, ..HealthRules::default() };
        let zone = || TimeZone::posix("CET-1CEST,M3.5.0,M10.5.0/3").unwrap();
        for gap in gaps {
            let before = health.vitals(at(seconds), &rules, &zone);
            seconds += f64::from(gap);
            let after = health.vitals(at(seconds), &rules, &zone);
            prop_assert!(after.half_hearts <= before.half_hearts);
            if before.next_change.is_none_or(|next| at(seconds) < next) {
                prop_assert_eq!((after.half_hearts, after.reviving), (before.half_hearts, before.reviving));
            }
            health.count_activity(at(seconds), &rules, &zone);
            let gain = health.vitals(at(seconds), &rules, &zone).half_hearts.checked_sub(after.half_hearts);
            prop_assert!(matches!(gain, Some(0 | 1)));
        }
    }
}
