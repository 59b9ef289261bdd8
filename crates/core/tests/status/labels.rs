//! What sessions are called, and how those that would read alike are told apart.

use codogotchi_core::activity::Activity;
use codogotchi_core::alert::Alert;
use codogotchi_core::names::{Checkout, SessionNames, Title};
use codogotchi_core::overview::{Ages, NotificationText, Overview, SessionFacts, split_tag};
use codogotchi_core::session::{Evidence, Session, SessionKey, Source, View};
use jiff::Timestamp;

use crate::facts;

const NOW: Timestamp = Timestamp::constant(1_800_000_000, 0);

/// Waiting sessions of Codex in `/work/web`, each younger than the one before.
struct Sample {
    sessions: Vec<(SessionKey, SessionNames)>,
    view: View,
}

impl Sample {
    fn new(names: impl IntoIterator<Item = SessionNames>) -> Self {
        let session = |(names, age): (SessionNames, u64)| {
            (SessionKey::new("codex", &(100 - age).to_string()), SessionNames { started: Some(age), ..names })
        };
        let waiting = Session::stated(Activity::WaitingForInput, NOW, None, None);
        let view = waiting.view(Source::Script, Evidence::default(), NOW).unwrap();
        Self { sessions: names.into_iter().zip(1..).map(session).collect(), view }
    }

    fn overview(&self, presenting: bool) -> Overview<'_> {
        let sessions = self
            .sessions
            .iter()
            .map(|(key, names)| SessionFacts { names, ..SessionFacts::new(key, Some("/work/web"), &self.view) });
        Overview::new(facts(sessions), presenting)
    }

    fn labels(&self, presenting: bool) -> Vec<String> {
        self.overview(presenting).sessions().iter().map(|session| session.label()).collect()
    }
}

fn shop(branch: Option<&str>, worktree: Option<&str>) -> SessionNames {
    let (branch, worktree) = (branch.map(Into::into), worktree.map(Into::into));
    SessionNames { checkout: Some(Checkout { repository: "shop".into(), branch, worktree }), ..SessionNames::default() }
}

fn main_branch() -> SessionNames {
    shop(Some("main"), None)
}

fn in_tmux(window: &str) -> SessionNames {
    SessionNames { tmux_window: Some(window.into()), ..main_branch() }
}

fn titled(title: Option<Title>) -> SessionNames {
    SessionNames { title, ..main_branch() }
}

#[test]
fn a_session_goes_by_its_title_or_else_its_checkout_or_else_its_folder() {
    let names = [
        titled(Title::given("refund-bug")),
        main_branch(),
        shop(Some("fix"), Some("second")),
        shop(None, Some("detached")),
        shop(None, None),
        SessionNames::default(),
    ];
    let expected = ["refund-bug", "shop (main)", "shop (fix)", "shop (detached)", "shop", "web"];
    assert_eq!(Sample::new(names).labels(false), expected);
}

#[test]
fn those_that_read_alike_get_a_tmux_window_of_their_own_or_else_a_number_by_age() {
    let mut sample = Sample::new([main_branch(), in_tmux("work:1"), in_tmux("work:2"), in_tmux("work:2")]);
    let mut expected = ["shop (main) [1]", "shop (main) [work:1]", "shop (main) [3]", "shop (main) [4]"];
    assert_eq!(sample.labels(false), expected);
    sample.sessions.reverse();
    expected.reverse();
    assert_eq!(sample.labels(false), expected);
    assert_eq!(sample.labels(true), ["Codex [4]", "Codex [3]", "Codex [2]", "Codex [1]"]);

    let mut apart = Sample::new([in_tmux("work:1"), main_branch()]);
    apart.sessions[1].0 = SessionKey::new("codex", "far").on("server");
    assert_eq!(apart.labels(false), ["shop (main)", "shop (main)"], "their hosts tell them apart");
}

#[test]
fn names_that_differ_only_where_they_are_cut_keep_a_tag_in_every_view() {
    let long = |end| titled(Title::generated(&format!("{} {end}", "Fix the failing test".repeat(3))));
    let sample = Sample::new([long("a"), long("b")]);
    let overview = sample.overview(false);
    assert_eq!(overview.bar_tooltip(), ["Fix the failing testFix… [1] waits", "Fix the failing testFix… [2] waits"]);
    let second = overview.sessions()[1];
    assert!(second.status_cells(NOW)[2].ends_with("… [2]"));
    assert_eq!(split_tag(&second.card_entry(&mut Ages::for_card(NOW)).title).1, " [2]");
    assert_eq!(split_tag("a [long remark that is no tag at all]").1, "");
}

#[test]
fn a_generated_title_is_only_for_the_screen_and_no_title_shows_while_presenting() {
    let generated = |text| titled(Title::generated(text));
    let sample = Sample::new([generated("secret one"), generated("secret two"), titled(Title::given("mine"))]);
    let overview = sample.overview(false);
    let entry = overview.sessions()[0].card_entry(&mut Ages::for_card(NOW));
    assert_eq!((entry.title.as_str(), entry.detail.as_str()), ("secret one", "Codex · needs you · shop"));
    let sent: Vec<_> = overview.sessions().iter().map(|session| session.without_generated_title().label()).collect();
    assert_eq!(sent, ["shop (main) [1]", "shop (main) [2]", "mine"]);
    let alerts = overview.alerts();
    let summaries = |words: fn(&[Alert], Timestamp) -> Option<NotificationText>| {
        alerts.chunks(1).map(|alert| words(alert, NOW).unwrap().summary).collect::<Vec<_>>()
    };
    let on_desktop = ["shop (main) [1] needs you", "shop (main) [2] needs you", "mine needs you"];
    assert_eq!(summaries(NotificationText::for_desktop), on_desktop);
    assert_eq!(summaries(NotificationText::for_phone), ["shop needs you"; 3]);
    assert!(!format!("{:?}", overview.sessions()).contains("secret"));
    assert_eq!(sample.labels(true), ["Codex [1]", "Codex [2]", "Codex [3]"]);
}

#[test]
fn a_number_means_the_same_session_with_and_without_generated_titles() {
    let sample = Sample::new([titled(Title::generated("first")), main_branch(), main_branch()]);
    assert_eq!(sample.labels(false), ["first", "shop (main) [2]", "shop (main) [3]"]);
    assert_eq!(Sample::new([titled(Title::generated("first")), main_branch()]).labels(false)[1], "shop (main)");
}
