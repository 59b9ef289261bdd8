//! The wording, order and redaction of sessions in every view.

use codogotchi_core::activity::Activity;
use codogotchi_core::event::Question;
use codogotchi_core::gate::Gate;
use codogotchi_core::link_status::{LinkState, LinkStatus};
use codogotchi_core::overview::{
    Ages, Facts, NotificationText, Overview, Reached, SessionFacts, SessionState, ShownSession, Whereabouts,
    needs_you_sentence, order,
};
use codogotchi_core::session::{Evidence, Session, SessionKey, Source, Urgency, View};
use codogotchi_core::situation::Situation;
use jiff::Timestamp;

use crate::facts;

const NOW: Timestamp = Timestamp::constant(1_800_000_000, 0);

struct Sample {
    sessions: Vec<(SessionKey, &'static str, View)>,
    links: Vec<LinkStatus>,
}

fn ago(seconds: i64) -> Timestamp {
    Timestamp::from_second(NOW.as_second() - seconds).unwrap()
}

fn view(activity: Activity, age: i64) -> View {
    Session::stated(activity, ago(age), Some(ago(age)), None).view(Source::Script, Evidence::default(), NOW).unwrap()
}

/// Every name in it holds the word "secret".
fn sample() -> Sample {
    let asking = View { question: Some(Question::Approval), subagents: 2, ..view(Activity::WaitingForInput, 90) };
    let mut sessions = vec![
        (SessionKey::new("exec", "busy"), "/secret-a", view(Activity::Testing, 5)),
        (SessionKey::new("manual", "done"), r"C:\secret-b\", view(Activity::Standby, 500)),
        (SessionKey::new("codex", "failed"), "/secret-c", view(Activity::Errored, 20)),
        (SessionKey::new("codex", "new-wait"), "/secret-d", view(Activity::WaitingForInput, 10)),
        (SessionKey::new("claude_code", "old-wait").on("secret-host"), "/srv/secret-shop", asking),
    ];
    sessions.sort_by_key(|(key, _, view)| order::by_urgency(key, view));
    let lost = LinkState::Lost { since: ago(120), reason: "no route to secret-box".into() };
    let links = vec![
        LinkStatus { name: "secret-box".into(), state: lost },
        LinkStatus { name: "secret-host".into(), state: LinkState::Up },
    ];
    Sample { sessions, links }
}

impl Sample {
    fn overview(&self, presenting: bool) -> Overview<'_> {
        let sessions = self.sessions.iter().map(|(key, folder, view)| SessionFacts::new(key, Some(folder), view));
        let situation =
            Situation { activity: Activity::WaitingForInput, gate: Some(Gate::OpenPr), ..Situation::default() };
        Overview::new(Facts { situation, ticket: Some("secret-7"), links: &self.links, ..facts(sessions) }, presenting)
    }
}

/// What each view says of the first session that needs you, and of the rest.
fn every_view(overview: &Overview) -> Vec<String> {
    let needing_you = overview.needing_you();
    let entry = needing_you[0].card_entry(&mut Ages::for_card(NOW));
    let notification = NotificationText::for_desktop(&overview.alerts()[..2], NOW).unwrap();
    let (gate, ticket) = overview.gate_label().unwrap();
    vec![
        [entry.title, entry.host.unwrap(), entry.detail, entry.age].join("|"),
        overview.card_footer(1, 3).join("|"),
        format!("{gate}|{}", ticket.unwrap_or_default()),
        overview.bar_parts().into_iter().map(|part| part.text).collect::<Vec<_>>().join("|"),
        overview.bar_tooltip().join("|"),
        needs_you_sentence(&needing_you).unwrap(),
        overview.spoken_state(),
        format!("{}|{}", notification.summary, notification.body),
        overview.watch_parts().join("|"),
        overview.link_lines(NOW).join("|"),
        needing_you[0].status_cells(NOW).join("|"),
    ]
}

#[test]
fn each_view_words_the_same_sessions() {
    let expected = [
        "secret-shop|secret-host|Claude Code · needs approval · 2 subagents|1 min",
        "2–4 of 5 · scroll for the rest|Link lost: secret-box",
        "open pr|secret-7",
        "secret-shop@secret-host waits (+3)|1 working|secret-box: link lost",
        "secret-shop@secret-host waits|secret-d waits|secret-c failed|secret-b is done|secret-a is working",
        "Claude Code in secret-shop on secret-host needs you: waiting for input (and 3 more)",
        "waiting for input; gate open pr; Claude Code in secret-shop on secret-host needs you: waiting for input \
         (and 3 more)",
        "secret-shop on secret-host and 1 more need you|Claude Code has waited 1 min for an approval. \
         Also: secret-d needs you.",
        "waiting for you|open pr (secret-7)|5 sessions|secret-shop@secret-host and 3 more need you|\
         link lost: secret-box",
        "secret-box: link lost 2 min ago: no route to secret-box|secret-host: linked, 1 session",
        "claude_code|old-wait|secret-shop@secret-host|waiting_for_input|needs you, an approval, 1 min, 2 subagents",
    ];
    assert_eq!(every_view(&sample().overview(false)), expected);
}

#[test]
fn presenting_leaves_every_name_out_of_every_view() {
    let mut texts = every_view(&sample().overview(true));
    assert_eq!(texts[0], "Claude Code|a link|needs approval · 2 subagents|1 min");
    assert!(texts.iter().any(|text| text.contains("sessions|Claude Code and 3 more need you")), "{texts:?}");
    let named = || Some("secret".to_owned());
    for (host, tmux_pane) in [(named(), named()), (None, named()), (None, None)] {
        texts.extend(Reached::Host { tmux_pane: tmux_pane.clone() }.sentence(host.as_deref(), true));
        let whereabouts = Whereabouts { host, tmux_pane, zellij_session: named(), program: None, folder: named() };
        texts.push(whereabouts.sentence(true));
    }
    assert_eq!(texts.iter().find(|text| text.contains("secret")), None);
}

#[test]
fn the_longest_wait_leads_every_list_but_that_of_urgency() {
    let sample = sample();
    let overview = sample.overview(false);
    let ids = |sessions: &[ShownSession]| sessions.iter().map(|it| it.key().id()).collect::<Vec<_>>().join(" ");
    assert_eq!(ids(overview.sessions()), "new-wait old-wait failed busy done");
    assert_eq!(ids(&overview.needing_you()), "old-wait new-wait failed done");
    assert_eq!(ids(&overview.in_bubble()), "old-wait new-wait failed");
    assert_eq!([2, 3].map(|shown| overview.bubble_footer(shown)), [Some("and 1 more".into()), None]);
    assert_eq!(ids(&overview.listed(9)), "old-wait new-wait failed done busy");
    assert_eq!(ids(&overview.listed(2)), "old-wait new-wait");
    let leading =
        [SessionKey::new("exec", "busy"), SessionKey::new("exec", "gone"), SessionKey::new("codex", "failed")];
    assert_eq!(ids(&overview.listed_after(&leading, 3)), "busy failed old-wait");
}

#[test]
fn a_young_age_counts_seconds() {
    let (sample, mut ages) = (sample(), Ages::for_card(NOW));
    assert_eq!(sample.overview(false).sessions()[0].card_entry(&mut ages).age, "10 s");
    assert_eq!(ages.changes_in().unwrap().as_secs(), 1);
}

#[test]
fn an_acknowledged_wait_stays_in_every_view_but_the_bubble() {
    let mut sample = sample();
    for (_, _, view) in sample.sessions.iter_mut().filter(|(key, ..)| key.id() != "new-wait") {
        *view = View { needs_you: false, urgency: Urgency::None, ..*view };
    }
    let ids = |sessions: &[ShownSession]| sessions.iter().map(|it| it.key().id()).collect::<Vec<_>>().join(" ");
    let overview = sample.overview(false);
    assert_eq!(ids(&overview.blocked_or_needing_you()), "new-wait old-wait");
    assert_eq!(ids(&overview.in_bubble()), "new-wait");
    assert_eq!(ids(&overview.listed(3)), "old-wait new-wait busy");

    sample.sessions.retain(|(key, ..)| key.id() != "new-wait");
    let overview = sample.overview(false);
    let session = overview.listed(1)[0];
    assert!(session.is_still_blocked() && session.state() == SessionState::Waiting);
    assert_eq!(overview.bar_parts()[0].text, "secret-shop@secret-host waits");
    assert_eq!(overview.bar_tooltip()[0], "secret-shop@secret-host waits");
    assert!(overview.spoken_state().ends_with("on secret-host still needs you: waiting for input"));
    assert!(overview.watch_parts().contains(&"secret-shop@secret-host still needs you".to_owned()));
    assert!(session.status_cells(NOW)[4].starts_with("still blocked, an approval"));
}
