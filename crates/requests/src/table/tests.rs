//! Texts and answers among several open requests, with a set clock.

use std::sync::mpsc::{self, Receiver};

use codogotchi_core::activity::Activity;
use codogotchi_core::event::{EventKind, Question, Tool};
use codogotchi_core::session::{Session, Source};

use super::*;

const ANSWERING: Permissions = Permissions { shows_text: true, answers: true, is_presenting: false };

fn at(seconds: i64) -> Timestamp {
    Timestamp::from_second(1_800_000_000 + seconds).unwrap()
}

fn key(id: &str) -> SessionKey {
    SessionKey::new("claude_code", id)
}

/// Each is a session, a tool's fingerprint and a second.
fn open(requests: &[(&str, u64, i64)]) -> BTreeMap<SessionKey, Vec<OpenRequest>> {
    let mut sessions = BTreeMap::new();
    for &(id, fingerprint, second) in requests {
        let tool = Tool { call_id: None, fingerprint, activity: Activity::Implementing };
        let session = sessions.entry(key(id)).or_insert_with(|| Session::new(at(0)));
        session.apply(Source::Script, None, &EventKind::Asked(Question::Approval, Some(tool)), at(second));
    }
    sessions.into_iter().map(|(key, session)| (key, session.open_requests())).collect()
}

fn table(requests: &[(&str, u64, i64)]) -> Table {
    let mut table = Table::default();
    table.update(ANSWERING, open(requests), at(0));
    table
}

fn submission((id, fingerprint, second): (&str, u64, i64)) -> Submission {
    let text = RequestText { subject: format!("command {fingerprint}"), ..RequestText::default() };
    let call = CallHint { id: None, fingerprint: Some(fingerprint), asked_at: at(second) };
    Submission::new(key(id), call, text)
}

fn add_waiting(table: &mut Table, request: (&str, u64, i64)) -> (RequestId, Receiver<Option<Answer>>) {
    let (sender, replies) = mpsc::channel();
    (table.add(submission(request), Some(Box::new(move |answer| sender.send(answer).unwrap()))).unwrap(), replies)
}

fn subjects(table: &Table) -> Vec<String> {
    table.list().iter().map(|request| request.text.subject.clone()).collect()
}

#[test]
fn four_requests_of_three_sessions_each_get_their_own_answer() {
    let requests = [("a", 1, 0), ("a", 2, 0), ("b", 3, 0), ("c", 4, 0)];
    let mut table = table(&requests);
    let waiting = requests.map(|request| add_waiting(&mut table, request));
    assert_eq!(subjects(&table), ["command 1", "command 2", "command 3", "command 4"]);
    for (index, answer) in [(1, Answer::Allow), (3, Answer::Deny), (0, Answer::Deny), (2, Answer::Allow)] {
        table.answer(waiting[index].0, answer.clone());
        table.answer(waiting[index].0, Answer::Allow);
        let heard: Vec<_> = (0..4).flat_map(|each| waiting[each].1.try_iter().map(move |it| (each, it))).collect();
        assert_eq!(heard, [(index, Some(answer))]);
    }
    assert_eq!(table.list(), []);
}

#[test]
fn a_request_that_the_terminal_has_answered_takes_no_answer_and_lets_its_hook_go() {
    let mut table = table(&[("a", 1, 0)]);
    let (first, replies) = add_waiting(&mut table, ("a", 1, 0));
    assert_eq!(table.update(ANSWERING, open(&[("a", 2, 1)]), at(1)), Some(at(3)));
    table.answer(first, Answer::Allow);
    assert_eq!((table.list(), replies.try_recv().ok()), (vec![], None));
    table.update(ANSWERING, open(&[("a", 2, 1)]), at(3));
    assert_eq!(replies.try_recv(), Ok(None));
}

#[test]
fn nothing_is_listed_or_answered_while_presenting_and_turning_it_off_lets_hooks_go() {
    let mut table = table(&[("a", 1, 0)]);
    let (id, replies) = add_waiting(&mut table, ("a", 1, 0));
    table.update(Permissions { is_presenting: true, ..ANSWERING }, open(&[("a", 1, 0)]), at(9));
    table.answer(id, Answer::Allow);
    assert_eq!((table.list(), replies.try_recv().ok()), (vec![], None));
    table.update(ANSWERING, open(&[("a", 1, 0)]), at(9));
    assert_eq!(subjects(&table), ["command 1"]);
    table.update(Permissions { answers: false, ..ANSWERING }, open(&[("a", 1, 0)]), at(9));
    assert_eq!(replies.try_recv(), Ok(None));
}

#[test]
fn a_text_shows_only_for_its_own_request() {
    let mut table = table(&[]);
    table.add(submission(("a", 1, 0)), None);
    table.update(ANSWERING, BTreeMap::new(), at(1));
    assert_eq!(table.list(), []);
    table.update(ANSWERING, open(&[("a", 1, 1), ("b", 1, 1)]), at(1));
    assert_eq!(subjects(&table), ["command 1"]);
    assert_eq!(table.lacking_text().into_iter().map(|(session, _)| session).collect::<Vec<_>>(), [key("b")]);

    table.update(ANSWERING, open(&[("a", 2, 2)]), at(2));
    assert_eq!((table.list(), table.entries.len()), (vec![], 0));
}

#[test]
fn of_queued_prompts_only_the_last_is_offered_and_then_the_one_before() {
    let mut table = table(&[("a", 1, 0), ("a", 2, 0)]);
    let [second, _first] = [2, 1].map(|number| {
        let queued = Submission { place_in_queue: Some((0, number)), ..submission(("a", number.into(), 0)) };
        table.add(queued, Some(Box::new(drop))).unwrap()
    });
    assert_eq!(subjects(&table), ["command 2"]);
    table.answer(second, Answer::Deny);
    assert_eq!(subjects(&table), ["command 1"]);
}
