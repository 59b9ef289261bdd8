//! Asks whether the user is at a session's terminal, so that no alert is raised for what is in front of them.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::Duration;

use codogotchi_core::alert::Presence;
use codogotchi_engine::SessionStatus;
use jiff::Timestamp;

use crate::clues::TerminalClues;
use crate::programs::SystemPrograms;
use crate::route::{Focus, Route};
use crate::{desktop, user_input};

/// An alert waits no longer than this for an answer.
const TIMEOUT: Duration = Duration::from_secs(3);
/// After one input the next is not listened for until this much later, so that typing wakes us seldom.
const LISTEN_AGAIN_AFTER: Duration = Duration::from_secs(5);

enum Message {
    Look(Vec<SessionStatus>, Sender<Vec<Presence>>),
    UserInput(Timestamp),
    Stop,
}

/// It has a thread until it is dropped. Start it with the alert: Wayland tells only of the input that comes later.
pub struct PresenceWatch(Sender<Message>);

impl PresenceWatch {
    pub fn start() -> Self {
        let (sender, messages) = mpsc::channel();
        let own_sender = sender.clone();
        if let Err(error) = thread::Builder::new().name("presence".into()).spawn(move || run(&own_sender, &messages)) {
            log::warn!("cannot tell whether you are at a terminal: {error}");
        }
        Self(sender)
    }

    /// One answer for each session. It blocks, and a desktop that is slow to answer counts as the user being elsewhere.
    pub fn look(&self, sessions: Vec<SessionStatus>) -> Vec<Presence> {
        let ((reply, answer), count) = (mpsc::channel(), sessions.len());
        let _ = self.0.send(Message::Look(sessions, reply));
        answer.recv_timeout(TIMEOUT).unwrap_or_else(|_| vec![Presence::Elsewhere; count])
    }
}

impl Drop for PresenceWatch {
    fn drop(&mut self) {
        let _ = self.0.send(Message::Stop);
    }
}

fn run(sender: &Sender<Message>, messages: &Receiver<Message>) {
    let input = user_input::connect();
    let listen = || {
        let sender = sender.clone();
        let on_input = Box::new(move || _ = sender.send(Message::UserInput(Timestamp::now())));
        input.as_ref().filter(|input| input.idle_time().is_none())?.subscribe(on_input)
    };
    let (mut _subscription, mut heard_at, mut pause) = (listen(), None, Duration::MAX);
    loop {
        match messages.recv_timeout(pause) {
            Ok(Message::Look(sessions, reply)) => {
                let idle_time = input.as_ref().and_then(|input| input.idle_time());
                let last_input = idle_time.and_then(|idle| Timestamp::now().checked_sub(idle).ok()).or(heard_at);
                let _ = reply.send(look(&sessions, last_input));
            }
            Ok(Message::UserInput(at)) => (_subscription, heard_at, pause) = (None, Some(at), LISTEN_AGAIN_AFTER),
            Err(RecvTimeoutError::Timeout) => (_subscription, pause) = (listen(), Duration::MAX),
            Ok(Message::Stop) | Err(RecvTimeoutError::Disconnected) => return,
        }
    }
}

fn look(sessions: &[SessionStatus], last_input: Option<Timestamp>) -> Vec<Presence> {
    let desktop = desktop::connect();
    let route = Route { programs: &SystemPrograms::within(TIMEOUT), desktop: desktop.as_deref() };
    let presence = |session| match TerminalClues::of_session(session).filter(TerminalClues::has_any) {
        Some(clues) if route.focus(&clues) == Focus::Here => Presence::Focused { last_input },
        _ => Presence::Elsewhere,
    };
    sessions.iter().map(presence).collect()
}
