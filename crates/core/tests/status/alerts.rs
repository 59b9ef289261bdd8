//! Each step of the rule for alerts, with a clock that jumps from one deadline to the next.

use std::collections::BTreeMap;
use std::time::Duration;

use codogotchi_core::activity::Activity::{self, *};
use codogotchi_core::alert::{AlertRecord, AlertRules, AlertSettings, AlertTracker, DoNotDisturb, Presence, Step};
use codogotchi_core::event::EventKind;
use codogotchi_core::overview::{NotificationText, Overview, Remark, SessionFacts};
use codogotchi_core::session::{Evidence, Liveness, Session, SessionKey};
use jiff::Timestamp;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::{HOUR, MINUTE, at, facts};

const NOTHING: [&str; 0] = [];

/// Sound is on without reminders, a notification comes after 20 s, and a command is run after a minute.
struct Desk {
    now: Timestamp,
    sessions: BTreeMap<SessionKey, (Session, Evidence)>,
    settings: AlertSettings,
    presence: Presence,
    presenting: bool,
    tracker: AlertTracker,
    record: AlertRecord,
    /// The words of the last step.
    text: Option<NotificationText>,
}

fn key(id: &str) -> SessionKey {
    SessionKey::new(if id.starts_with("run") { SessionKey::EXEC } else { "codex" }, id)
}

impl Desk {
    fn new() -> Self {
        let mut settings = AlertSettings { command: vec!["page-me".into()], ..AlertSettings::default() };
        (settings.sound.enabled, settings.sound.reminders) = (true, false);
        Self {
            now: at(0.0),
            sessions: BTreeMap::new(),
            settings,
            presence: Presence::Elsewhere,
            presenting: false,
            tracker: AlertTracker::default(),
            record: AlertRecord::default(),
            text: None,
        }
    }

    /// After a turn of two minutes.
    fn set(&mut self, id: &str, activity: Activity) {
        self.set_after_turn(id, activity, 2.0 * MINUTE);
    }

    fn set_after_turn(&mut self, id: &str, activity: Activity, seconds: f64) {
        let session = Session::stated(activity, self.now, Some(self.now - Duration::from_secs_f64(seconds)), None);
        self.sessions.insert(key(id), (session, Evidence { liveness: Liveness::Alive, ..Evidence::default() }));
    }

    /// A run whose process ends with this event, after two minutes.
    fn end_run(&mut self, id: &str, ending: EventKind) {
        let began = self.now - Duration::from_mins(2);
        let mut session = Session::new(began);
        for (kind, at) in [(EventKind::Prompt, began), (ending, self.now)] {
            session.apply(key(id).source(), None, &kind, at);
        }
        self.sessions.insert(key(id), (session, Evidence { liveness: Liveness::Gone, ..Evidence::default() }));
    }

    fn acknowledge(&mut self, id: &str) {
        let (session, evidence) = self.sessions.get_mut(&key(id)).unwrap();
        evidence.acknowledged = Some(session.updated_at());
    }

    fn restart(&mut self) {
        let saved = serde_json::to_string(&self.record).unwrap();
        (self.tracker, self.record) = (AlertTracker::default(), serde_json::from_str(&saved).unwrap());
    }

    /// Each step that is taken up to this second, as `SECOND STEP IDS`.
    fn until(&mut self, second: f64) -> Vec<String> {
        let mut steps = Vec::new();
        loop {
            let next = self.look(&mut steps);
            if self.now >= at(second) {
                return steps;
            }
            self.now = next.map_or(at(second), |next| next.min(at(second)));
        }
    }

    /// Returns when the rule or a session next changes.
    fn look(&mut self, steps: &mut Vec<String>) -> Option<Timestamp> {
        let (now, rules) = (self.now, AlertRules::new(&self.settings, Some(Duration::from_secs(20))));
        let mut views = Vec::new();
        for (key, (session, evidence)) in &self.sessions {
            let remark = key.id().starts_with("chore").then_some(Remark::Background);
            let view = session.view(key.source(), *evidence, now);
            views.extend(view.map(|view| (key, if remark.is_some() { view.silenced() } else { view }, remark)));
        }
        let sessions = views.iter().map(|(key, view, remark)| SessionFacts {
            remark: *remark,
            ..SessionFacts::new(key, Some(key.id()), view)
        });
        self.tracker.follow(&Overview::new(facts(sessions), self.presenting), self.presenting, &rules, now);
        while !self.tracker.due(&rules, &self.record, now).is_empty() {
            for burst in self.tracker.take_due(&rules, &mut self.record, |_| self.presence, now) {
                let ids: Vec<_> = burst.alerts.iter().map(|alert| alert.key.id()).collect();
                steps.push(format!("{} {:?} {}", now.duration_since(at(0.0)).as_secs_f64(), burst.step, ids.join("+")));
                self.text = NotificationText::for_desktop(&burst.alerts, now);
            }
        }
        let next = self.tracker.next_change(&rules, &self.record, now);
        assert!(next.is_none_or(|next| next > now), "it would spin");
        views.iter().filter_map(|(_, view, _)| view.next_change).chain(next).min()
    }

    fn words(&self) -> String {
        self.text.as_ref().map(|text| format!("{}|{}", text.summary, text.body)).unwrap()
    }
}

#[test]
fn each_outcome_is_sounded_then_notified_then_sent_on_once() {
    for (activity, words) in [
        (WaitingForInput, "a needs you|Codex has waited 1 min for an answer."),
        (Errored, "a failed|Codex failed after 2 min."),
        (Standby, "a finished|Codex finished after 2 min."),
    ] {
        let mut desk = Desk::new();
        desk.set("a", activity);
        assert_eq!(desk.until(24.0 * HOUR), ["1 Sound a", "20 Notify a", "60 Send a"]);
        assert_eq!(desk.words(), words);
        assert_eq!(desk.look(&mut Vec::new()), None, "nothing is left to wake for");
    }
}

#[test]
fn by_default_an_alert_is_only_shown() {
    assert!(!AlertRules::new(&AlertSettings::default(), None).has_any_step());
}

#[test]
fn a_restart_repeats_no_step_and_loses_none() {
    let mut desk = Desk::new();
    desk.set("a", WaitingForInput);
    for (second, steps) in [(5.0, &["1 Sound a"][..]), (30.0, &["20 Notify a"]), (90.0, &["60 Send a"]), (HOUR, &[])] {
        assert_eq!(desk.until(second), steps);
        desk.restart();
    }
}

#[test]
fn a_wait_that_the_released_version_notified_is_not_notified_again() {
    let mut desk = Desk::new();
    desk.record = serde_json::from_value(serde_json::json!({ "waits": [at(0.0)] })).unwrap();
    desk.set("a", WaitingForInput);
    assert_eq!(desk.until(HOUR), ["1 Sound a", "60 Send a"]);
}

#[test]
fn moving_on_acknowledging_or_leaving_closes_the_alert() {
    let endings: [fn(&mut Desk); 3] =
        [|desk| desk.set("a", Thinking), |desk| desk.acknowledge("a"), |desk| desk.sessions.clear()];
    for activity in [WaitingForInput, Errored, Standby] {
        for end in endings {
            let mut desk = Desk::new();
            desk.set("a", activity);
            assert_eq!(desk.until(30.0), ["1 Sound a", "20 Notify a"]);
            end(&mut desk);
            assert_eq!((desk.until(31.0), desk.tracker.open().count()), (vec![], 0));
            assert_eq!(desk.until(HOUR), NOTHING);
        }
    }
}

#[test]
fn a_request_that_is_settled_at_once_raises_nothing_and_each_new_one_calls_afresh() {
    let mut desk = Desk::new();
    desk.set("a", WaitingForInput);
    desk.until(0.5);
    desk.set("a", Editing);
    assert_eq!(desk.until(10.0), NOTHING);
    desk.set("a", WaitingForInput);
    assert_eq!(desk.until(13.0), ["11 Sound a"]);
    desk.set("a", WaitingForInput);
    assert_eq!(desk.until(15.0), ["14 Sound a"]);
}

#[test]
fn a_background_session_or_a_very_short_turn_raises_nothing() {
    let mut desk = Desk::new();
    desk.set("chore-1", WaitingForInput);
    desk.set("chore-2", Errored);
    desk.set_after_turn("quick", Standby, 4.9);
    assert_eq!(desk.until(HOUR), NOTHING);

    for (activity, length) in [(Standby, 5.0), (WaitingForInput, 0.1), (Errored, 0.1)] {
        let mut desk = Desk::new();
        desk.set_after_turn("a", activity, length);
        assert_eq!(desk.until(2.0), ["1 Sound a"], "{activity}");
    }
}

#[test]
fn a_burst_is_one_alert_and_its_most_urgent_session_leads() {
    let mut desk = Desk::new();
    for (index, (id, activity)) in [("a", Standby), ("b", Errored), ("c", WaitingForInput)].into_iter().enumerate() {
        assert_eq!(desk.until(index as f64 / 2.0), NOTHING);
        desk.set(id, activity);
    }
    assert_eq!(desk.until(6.0), ["2 Sound c+b+a"]);
    desk.set("d", Standby);
    desk.set("e", Standby);
    assert_eq!(desk.until(HOUR), ["20 Notify c+b+a+d+e", "60 Send c+b+a+d+e"]);
    let others = "b failed, a finished, d finished, and 1 more";
    assert_eq!(desk.words(), format!("c and 4 more need you|Codex has waited 59 s for an answer. Also: {others}."));
}

#[test]
fn a_request_is_not_lost_in_the_sound_of_a_finished_turn_nor_behind_a_stream_of_them() {
    let mut desk = Desk::new();
    desk.set("a", Standby);
    assert_eq!(desk.until(3.0), ["1 Sound a"]);
    desk.set("b", WaitingForInput);
    let mut steps = Vec::new();
    for index in 0..16 {
        desk.set(&format!("more-{index}"), Standby);
        steps.extend(desk.until(3.5 + f64::from(index) / 2.0));
    }
    assert!(matches!(&steps[..], [only] if only.starts_with("8 Sound b+")), "{steps:?}");
}

#[test]
fn an_outcome_that_the_user_saw_at_its_terminal_raises_nothing_even_when_they_leave() {
    for activity in [Errored, Standby] {
        let mut desk = Desk::new();
        desk.set("a", activity);
        desk.presence = Presence::Focused { last_input: Some(at(0.5)) };
        assert_eq!(desk.until(2.0), NOTHING);
        desk.presence = Presence::Elsewhere;
        assert_eq!(desk.until(HOUR), NOTHING);
    }
}

#[test]
fn a_wait_is_held_while_the_user_is_at_its_terminal_and_raised_once_they_leave_it_blocked() {
    let mut desk = Desk::new();
    desk.set("a", WaitingForInput);
    for second in 1..=100 {
        desk.presence = Presence::Focused { last_input: Some(at(f64::from(second) - 0.5)) };
        assert_eq!(desk.until(second.into()), NOTHING);
    }
    assert_eq!(desk.until(HOUR), ["129.5 Notify a", "129.5 Send a"]);
}

#[test]
fn a_terminal_that_was_left_in_front_counts_for_half_a_minute_after_the_last_input() {
    for (last_input, steps) in [
        (Some(at(-5.0 * MINUTE)), ["1 Sound a", "20 Notify a", "60 Send a"]),
        (Some(at(-5.0)), ["25 Sound a", "25 Notify a", "60 Send a"]),
        (None, ["30 Sound a", "30 Notify a", "60 Send a"]),
    ] {
        let mut desk = Desk::new();
        desk.set("a", Standby);
        desk.presence = Presence::Focused { last_input };
        assert_eq!(desk.until(HOUR), steps);
    }
}

#[test]
fn only_a_wait_sounds_again_and_a_missed_reminder_is_not_made_up_for() {
    let mut desk = Desk::new();
    (desk.settings.sound.reminders, desk.settings.command) = (true, Vec::new());
    desk.set("a", WaitingForInput);
    desk.set("b", Errored);
    let reminders = ["120 Sound a", "300 Sound a", "900 Sound a"];
    assert_eq!(desk.until(24.0 * HOUR), [&["1 Sound a+b", "20 Notify a+b"][..], &reminders].concat());

    desk.now = at(0.0);
    desk.set("a", Idle);
    desk.set("c", WaitingForInput);
    desk.now = at(7.0 * MINUTE);
    assert_eq!(desk.until(HOUR), ["420 Notify c", "900 Sound c"]);
}

#[test]
fn do_not_disturb_ends_by_itself_and_then_only_what_is_still_news_is_raised() {
    let mut desk = Desk::new();
    desk.settings.do_not_disturb = DoNotDisturb::Until(at(HOUR));
    desk.set("blocked", WaitingForInput);
    desk.set("old", Standby);
    assert_eq!(desk.until(55.0 * MINUTE), NOTHING);
    desk.set("recent", Errored);
    assert_eq!(desk.until(2.0 * HOUR), ["3600 Notify blocked+recent", "3600 Send blocked+recent"]);
}

#[test]
fn do_not_disturb_with_no_end_lasts_until_it_is_turned_off() {
    let mut desk = Desk::new();
    desk.settings.do_not_disturb = DoNotDisturb::On;
    desk.set("a", WaitingForInput);
    assert_eq!(desk.until(10.0 * HOUR), NOTHING);
    desk.settings.do_not_disturb = DoNotDisturb::Off;
    assert_eq!(desk.until(11.0 * HOUR), ["36000 Notify a", "36000 Send a"]);
}

#[test]
fn each_step_has_a_switch_for_each_kind() {
    let mut desk = Desk::new();
    let settings = &mut desk.settings;
    (settings.sound.kinds.asked, settings.notify_on.failed, settings.send_on.finished) = (false, false, false);
    for (id, activity) in [("asked", WaitingForInput), ("failed", Errored), ("finished", Standby)] {
        desk.set(id, activity);
    }
    assert_eq!(desk.until(HOUR), ["1 Sound failed+finished", "20 Notify asked+finished", "60 Send asked+failed"]);
}

#[test]
fn a_headless_run_is_sent_on_although_it_is_no_longer_listed() {
    for (id, ending) in [("run", EventKind::TurnEnded), ("a", EventKind::TurnFailed)] {
        let mut desk = Desk::new();
        desk.settings.send_after = Duration::from_mins(5);
        desk.end_run(id, ending);
        assert_eq!(desk.until(2.0 * MINUTE).len(), 2);
        desk.presenting = true;
        assert_eq!(desk.until(HOUR), [format!("300 Send {id}")]);
        assert!(["A command finished|", "Codex failed|"].iter().any(|start| desk.words().starts_with(start)));
        assert_eq!((desk.until(2.0 * HOUR), desk.tracker.open().count()), (vec![], 0));
    }
}

#[test]
fn a_failed_session_that_lived_on_is_not_sent_on_once_it_is_closed() {
    let mut desk = Desk::new();
    desk.settings.send_after = Duration::from_mins(5);
    desk.set("a", Errored);
    assert_eq!(desk.until(2.0 * MINUTE).len(), 2);
    desk.sessions.clear();
    assert_eq!(desk.until(HOUR), NOTHING);
}

#[test]
fn setting_the_clock_back_neither_repeats_a_step_nor_puts_one_off() {
    let mut desk = Desk::new();
    desk.set("a", WaitingForInput);
    assert_eq!(desk.until(30.0).len(), 2);
    desk.now = at(-HOUR);
    assert_eq!(desk.until(HOUR), ["-3540 Send a"]);
}

#[test]
fn the_record_stays_small_and_keeps_an_old_wait_among_many_newer_alerts() {
    let mut desk = Desk::new();
    desk.set("old", WaitingForInput);
    desk.until(2.0 * MINUTE);
    for turn in 1..=600 {
        desk.set("busy", Standby);
        assert_eq!(desk.until(2.0 * MINUTE + 15.0 * f64::from(turn)).len(), 1);
    }
    assert!(serde_json::to_string(&desk.record).unwrap().len() < 40_000);
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(17), failure_persistence: None, ..Config::default() })]

    #[test]
    fn whatever_happens_no_step_is_repeated_and_a_wait_that_is_left_gets_out(
        script in prop::collection::vec((0..8_u8, 0..3_usize, 1..400_u32), 1..40),
    ) {
        let (mut desk, mut second) = (Desk::new(), 0.0);
        // The steps of each session's present alert.
        let mut taken: BTreeMap<String, Vec<String>> = BTreeMap::new();
        let mut note = |steps: Vec<String>, new_state: Option<&str>| {
            new_state.map(|id| taken.remove(id));
            for line in steps {
                let [_, step, ids] = line.split(' ').collect::<Vec<_>>()[..] else { panic!("{line}") };
                for id in ids.split('+') {
                    let earlier = taken.entry(id.to_owned()).or_default();
                    assert!(!earlier.iter().any(|it| it == step), "{line} is a repeat");
                    earlier.push(step.to_owned());
                }
            }
        };
        for (change, session, pause) in script {
            let id = ["a", "b", "c"][session];
            match change {
                0..4 => desk.set(id, [WaitingForInput, Errored, Standby, Thinking][usize::from(change)]),
                4 => desk.restart(),
                5 => desk.presence = Presence::Focused { last_input: Some(desk.now) },
                6 => desk.presence = Presence::Elsewhere,
                _ => desk.settings.do_not_disturb = DoNotDisturb::Until(at(second + 45.0)),
            }
            second += f64::from(pause) / 4.0;
            note(desk.until(second), (change < 4).then_some(id));
        }
        note(desk.until(second + 5.0 * MINUTE), None);
        for (key, _) in desk.sessions.iter().filter(|(_, (session, _))| session.is_waiting()) {
            for step in [Step::Notify, Step::Send] {
                prop_assert!(taken[key.id()].contains(&format!("{step:?}")), "{:?}", taken);
            }
        }
    }
}
