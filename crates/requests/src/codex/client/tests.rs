//! Against a daemon of the test's own.

use std::os::unix::net::UnixListener;
use std::sync::Arc;
use std::thread;

use codogotchi_core::event::{EventKind, Question};
use codogotchi_core::request::Answer;
use codogotchi_core::session::{Session, Source};

use super::*;
use crate::table::Permissions;

struct Daemon(WebSocket<UnixStream>);

impl Daemon {
    /// `None` once the client has left.
    fn receive(&mut self) -> Option<Value> {
        Some(serde_json::from_str(self.0.read().ok()?.to_text().unwrap()).unwrap())
    }

    fn send(&mut self, message: Value) {
        self.0.send(Message::text(message.to_string())).unwrap();
    }

    fn answer(&mut self, method: &str, result: Value) {
        let call = self.receive().unwrap();
        assert_eq!(call["method"], method);
        self.send(json!({"id": call["id"], "result": result}));
    }

    fn ask(&mut self, id: u32, command: &str) {
        let params = json!({"threadId": "ours", "command": command});
        self.send(json!({"id": id, "method": "item/commandExecution/requestApproval", "params": params}));
    }
}

/// `talk` begins once the client has been told which threads are loaded. Its function waits for the next list.
fn with_daemon(loaded: &[&str], talk: impl FnOnce(&mut Daemon, &Requests, &dyn Fn() -> Vec<RequestId>)) {
    let (folder, key) = (tempfile::tempdir().unwrap(), SessionKey::new("codex", "ours"));
    let (path, is_stopped, (wake, wakes)) = (folder.path().join("daemon"), AtomicBool::new(false), mpsc::channel());
    let (listener, requests) = (UnixListener::bind(&path).unwrap(), Requests::new(Arc::new(move || _ = wake.send(()))));
    let (mut session, now) = (Session::new(Timestamp::now()), Timestamp::now());
    session.apply(Source::Script, None, &EventKind::Asked(Question::Approval, None), now);
    let permissions = Permissions { shows_text: true, answers: true, is_presenting: false };
    requests.change(|table| table.update(permissions, [(key.clone(), session.open_requests())].into(), now));
    let next_list = || {
        wakes.recv_timeout(Duration::from_secs(60)).unwrap();
        requests.take_changed().unwrap().iter().map(|request| request.id).collect()
    };
    thread::scope(|scope| {
        scope.spawn(|| run(&path, &key, &requests, &is_stopped).unwrap());
        let mut daemon = Daemon(tungstenite::accept(listener.accept().unwrap().0).unwrap());
        daemon.answer("initialize", json!({}));
        assert_eq!(daemon.receive().unwrap()["method"], "initialized");
        daemon.answer("thread/loaded/list", json!({"data": loaded}));
        talk(&mut daemon, &requests, &next_list);
        is_stopped.store(true, Ordering::Relaxed);
        assert_eq!(daemon.receive(), None);
    });
}

#[test]
fn a_thread_that_the_daemon_does_not_hold_is_not_resumed() {
    with_daemon(&["other"], |daemon, _, _| assert_eq!(daemon.receive(), None));
}

#[test]
fn an_answer_reaches_its_own_request_unless_the_terminal_came_first() {
    with_daemon(&["other", "ours"], |daemon, requests, next_list| {
        daemon.answer("thread/resume", json!({}));
        daemon.ask(7, "ls");
        let first = next_list()[0];
        daemon.send(json!({"method": "serverRequest/resolved", "params": {"requestId": 7}}));
        assert_eq!(next_list(), []);
        daemon.ask(8, "rm -rf build");
        let second = next_list()[0];
        requests.answer(first, Answer::Allow);
        requests.answer(second, Answer::Deny);
        assert_eq!(daemon.receive(), Some(json!({"id": 8, "result": {"decision": "decline"}})));
    });
}
