//! Limits and contexts: when a figure is current, and how each view words it. And the curve of levels.

use std::collections::BTreeMap;

use codogotchi_core::activity::Activity;
use codogotchi_core::agent::Agent;
use codogotchi_core::history::{Stage, Step};
use codogotchi_core::level::Level;
use codogotchi_core::overview::{Ages, Overview, SessionFacts, Tone};
use codogotchi_core::session::{Evidence, Session, SessionKey, Source};
use codogotchi_core::usage::{AgentLimit, ContextUse, FIVE_HOURS, Gauges, Limit, Limits, SessionGauges, WEEK};

use crate::{DAY, HOUR, MINUTE, at, facts};

fn limit(window: u32, percent: f64, resets: f64, measured: f64) -> Limit {
    Limit::new(window, percent, at(resets), at(measured)).unwrap()
}

#[test]
fn a_figure_is_current_for_an_hour_or_until_its_reset_and_a_spent_one_until_its_reset() {
    let is_current = |percent, resets, now| limit(WEEK, percent, resets, 0.0).is_current(at(now));
    assert!(is_current(99.9, DAY, HOUR - 1.0) && !is_current(99.9, DAY, HOUR));
    assert!(is_current(42.0, MINUTE, 59.0) && !is_current(42.0, MINUTE, MINUTE));
    assert!(is_current(100.0, DAY, DAY - 1.0) && !is_current(250.0, DAY, DAY));
    assert!(!is_current(42.0, DAY, -HOUR), "the clock was set back");
    for percent in [-1.0, f64::NAN] {
        assert_eq!(Limit::new(WEEK, percent, at(DAY), at(0.0)), None);
    }
}

#[test]
fn the_newest_figure_counts_and_a_failure_waits_for_the_last_spent_limit() {
    let (short, long) = (limit(FIVE_HOURS, 100.0, HOUR, 50.0), limit(WEEK, 100.0, DAY, 50.0));
    let mut limits = Limits::default();
    limits.add([long, short], at(50.0));
    limits.add([limit(FIVE_HOURS, 10.0, HOUR, 5.0)], at(60.0));
    assert_eq!(limits.iter().collect::<Vec<_>>(), [short, long]);
    assert_eq!((limits.cause_of_failure(at(51.0)), limits.cause_of_failure(at(500.0))), (Some(long), None));
}

/// What the card, a bar, `watch` and `status` say.
fn words(presenting: bool, activity: Activity, own: SessionGauges, limits: &[Limit]) -> [String; 5] {
    let key = SessionKey::new("codex", "s");
    let view =
        Session::stated(activity, at(0.0), None, None).view(Source::Script, Evidence::default(), at(0.0)).unwrap();
    let host = Some("secret-box".to_owned());
    let limits = limits.iter().map(|&limit| AgentLimit { agent: Agent::Codex, host: host.clone(), limit }).collect();
    let gauges = Gauges { sessions: BTreeMap::from([(key.clone(), own)]).into(), limits, zone: None };
    let sessions = [SessionFacts::new(&key, Some("/secret"), &view)];
    let overview = Overview::new(facts(sessions), presenting).with_gauges(&gauges);
    let session = overview.sessions()[0];
    let part = |tone, text| if tone == Tone::Warning { format!("<{text}>") } else { text };
    [
        session.card_entry(&mut Ages::for_card(at(0.0))).detail,
        overview.bar_parts().into_iter().map(|it| part(it.tone, it.text)).collect::<Vec<_>>().join(" · "),
        overview.watch_parts()[1..].join(" | "),
        session.status_cells(at(0.0))[4].clone(),
        overview.limit_rows().iter().map(|row| row.sentence()).collect::<Vec<_>>().join("; "),
    ]
}

fn context(used: u64, size: Option<u64>) -> SessionGauges {
    SessionGauges { context: ContextUse { used: Some(used), size }, ..SessionGauges::default() }
}

#[test]
fn every_view_has_the_figures_and_warns_near_the_end() {
    let limits = [limit(FIVE_HOURS, 42.0, 14.5 * HOUR, 0.0), limit(WEEK, 91.5, DAY, 0.0)];
    assert_eq!(
        words(false, Activity::Testing, context(50_000, Some(1_000_000)), &limits)[1..],
        [
            "1 working · secret context 5% · <Codex@secret-box 5 h 42%, week 91%>",
            "1 session | Codex@secret-box week limit 91%",
            "context 5%",
            "Codex@secret-box 5 h limit: 42% used, resets 14:30; Codex@secret-box week limit: 91% used, resets Tue 00:00",
        ]
    );
    assert_eq!(words(false, Activity::Idle, context(79, Some(100)), &[])[1], "");
    assert_eq!(words(false, Activity::Idle, context(80, Some(100)), &[])[1], "<secret context 80%>");
    assert_eq!(
        words(false, Activity::Testing, context(50_500, None), &[])[1..4],
        ["1 working", "1 session", "context 50k"]
    );
    assert!(!words(true, Activity::Testing, context(95, Some(100)), &limits).concat().contains("secret"));
}

#[test]
fn a_session_that_a_limit_stopped_says_when_it_can_go_on() {
    for (window, can_go_on, expected) in [
        (FIVE_HOURS, false, "Codex · can go on at 02:00"),
        (WEEK, false, "Codex · can go on Mon 02:00"),
        (WEEK, true, "Codex · can go on now"),
    ] {
        let stopped_by = Some(limit(window, 100.0, 2.0 * HOUR, 0.0));
        let own = SessionGauges { stopped_by, can_go_on, ..SessionGauges::default() };
        assert_eq!(words(false, Activity::Errored, own, &[])[0], expected);
    }
}

#[test]
fn a_short_list_of_missed_outcomes_keeps_what_went_wrong_and_presenting_hides_its_names() {
    let step = |id: &str, stage, seconds| {
        Step::new(&SessionKey::new("codex", id).on("box"), Some("/shop"), stage, at(seconds))
    };
    let unseen = [step("a", Stage::Finished, 50.0), step("b", Stage::Finished, 40.0), step("c", Stage::Vanished, 0.0)];
    let rows = |presenting| {
        let rows =
            Overview::new(facts([]), presenting).with_unseen(&unseen).missed_rows(2, &mut Ages::for_card(at(60.0)));
        rows.into_iter().map(|row| [row.title, row.detail, row.age].join("|")).collect::<Vec<_>>()
    };
    assert_eq!(rows(false), ["shop@box|Codex finished|10 s", "shop@box|Codex vanished|1 min"]);
    assert_eq!(rows(true), ["Codex|finished|10 s", "Codex|vanished|1 min"]);
}

#[test]
fn levels_begin_where_the_macos_apps_do() {
    let thresholds = [
        (2, 697_302),
        (3, 3_944_536),
        (10, 169_444_392),
        (25, 1_967_655_349),
        (50, 11_719_555_129),
        (100, 68_000_000_000),
    ];
    for (number, tokens) in thresholds {
        assert_eq!((Level::of_tokens(tokens - 1).number, Level::of_tokens(tokens).number), (number - 1, number));
        assert_eq!(Level::of_tokens(tokens - 1).tokens(), tokens - 1);
    }
    let level = Level::of_tokens(1_000_000);
    assert_eq!((level.number, format!("{:.4}", level.fraction)), (2, "0.0932".to_owned()));
    assert_eq!(Level::of_tokens(u64::MAX), Level { number: 100, fraction: 1.0 });
    assert_eq!((Level::nearest(1e9, 7.0).tokens_to_next(), Level::nearest(0.0, 0.0)), (None, Level::default()));
}
