//! The thread that follows the focus and the user's input, and decides when a finished session has been seen.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::Duration;

use codogotchi_engine::SessionStatus;
use jiff::Timestamp;

use crate::clues::TerminalClues;
use crate::desktop::{self, Desktop, Subscription};
use crate::programs::{SystemPrograms, TIMEOUT};
use crate::route::{Focus, Route};
use crate::user_input::{self, UserInput};

/// Where nothing announces a change, the pauses between checks double from the first to the longest.
const FIRST_PAUSE: Duration = Duration::from_millis(500);
const LONGEST_PAUSE: Duration = Duration::from_secs(8);
/// A terminal that the user only passes through has not been seen.
const SHORTEST_VISIT: Duration = Duration::from_millis(250);

pub type OnSeen = Arc<dyn Fn(&SessionStatus) + Send + Sync>;

pub enum Message {
    Sessions(Vec<SessionStatus>),
    FocusMoved,
    UserInput(Timestamp),
    Stop,
}

pub fn start(seen: OnSeen) -> Sender<Message> {
    let (sender, messages) = mpsc::channel();
    let own_sender = sender.clone();
    let work = move || Worker::connect(own_sender, seen).run(&messages);
    if let Err(error) = thread::Builder::new().name("focus".into()).spawn(work) {
        log::warn!("cannot follow the focus: {error}");
    }
    sender
}

struct Followed {
    session: SessionStatus,
    finished_at: Timestamp,
    /// At the last check.
    had_focus: Option<bool>,
}

impl Followed {
    fn new(session: SessionStatus) -> Self {
        // An alert lies ahead of now after the clock was set back.
        let now = Timestamp::now();
        Self { finished_at: session.view.alert.map_or(now, |alert| alert.min(now)), session, had_focus: None }
    }

    fn is_user_back(&self, last_input: Option<Timestamp>) -> bool {
        last_input > Some(self.finished_at)
    }
}

struct Worker {
    sender: Sender<Message>,
    seen: OnSeen,
    desktop: Option<Box<dyn Desktop>>,
    focus_subscription: Option<Subscription>,
    input: Option<Box<dyn UserInput>>,
    /// Only until the user is back, so that their work wakes nothing.
    input_subscription: Option<Subscription>,
    last_input: Option<Timestamp>,
    sessions: Vec<Followed>,
}

impl Worker {
    fn connect(sender: Sender<Message>, seen: OnSeen) -> Self {
        let (desktop, focus_sender) = (desktop::connect(), sender.clone());
        let on_focus_change = Box::new(move || _ = focus_sender.send(Message::FocusMoved));
        Self {
            sender,
            seen,
            focus_subscription: desktop.as_ref().and_then(|desktop| desktop.subscribe(on_focus_change)),
            desktop,
            input: user_input::connect(),
            input_subscription: None,
            last_input: None,
            sessions: Vec::new(),
        }
    }

    fn run(mut self, messages: &Receiver<Message>) {
        let (mut wait, mut pause) = (None, FIRST_PAUSE);
        let mut is_polling = false;
        loop {
            let message = match wait {
                Some(wait) => messages.recv_timeout(wait).ok(),
                None => messages.recv().ok(),
            };
            let Some(message) = message else {
                is_polling = self.check(is_polling);
                wait = is_polling.then_some(pause);
                pause = (pause * 2).min(LONGEST_PAUSE);
                continue;
            };
            (wait, pause, is_polling) = (Some(SHORTEST_VISIT), FIRST_PAUSE, false);
            match message {
                Message::Sessions(sessions) => {
                    self.follow(sessions);
                    // To know where the focus was when they finished.
                    wait = Some(Duration::ZERO);
                }
                Message::FocusMoved => {}
                Message::UserInput(at) => (self.last_input, self.input_subscription) = (Some(at), None),
                Message::Stop => return,
            }
        }
    }

    fn follow(&mut self, sessions: Vec<SessionStatus>) {
        let mut earlier = std::mem::take(&mut self.sessions);
        for session in sessions {
            let is_same = |it: &Followed| it.session.key == session.key && it.session.view.alert == session.view.alert;
            self.sessions.push(match earlier.iter().position(is_same) {
                Some(index) => earlier.swap_remove(index),
                None => Followed::new(session),
            });
        }
    }

    /// Subscribes before it asks, so that no input falls between the two.
    fn look_for_user(&mut self) {
        let Some(input) = &self.input else { return };
        if self.sessions.iter().all(|followed| followed.is_user_back(self.last_input)) {
            self.input_subscription = None;
            return;
        }
        if self.input_subscription.is_none() {
            let sender = self.sender.clone();
            self.input_subscription =
                input.subscribe(Box::new(move || _ = sender.send(Message::UserInput(Timestamp::now()))));
        }
        let now = Timestamp::now();
        self.last_input = self.last_input.max(input.idle_time().and_then(|idle| now.checked_sub(idle).ok()));
    }

    /// Reports the sessions that have been seen. Returns whether one of the rest could be with nothing to announce it.
    fn check(&mut self, is_polling: bool) -> bool {
        self.look_for_user();
        let route = Route { programs: &SystemPrograms::within(TIMEOUT), desktop: self.desktop.as_deref() };
        let is_focus_unannounced = self.desktop.is_some() && self.focus_subscription.is_none();
        let is_input_unannounced = self.input_subscription.is_none();
        let mut must_check_again = false;
        self.sessions.retain_mut(|followed| {
            let is_user_back = followed.is_user_back(self.last_input);
            // Asking about the focus can start programs, and the user may be away all night.
            if is_polling && self.input.is_some() && followed.had_focus == Some(true) && !is_user_back {
                must_check_again |= is_input_unannounced;
                return true;
            }
            let clues = TerminalClues::of_session(&followed.session);
            let Some(clues) = clues.filter(TerminalClues::has_any) else { return false };
            let focus = route.focus(&clues);
            let had_focus = followed.had_focus.replace(focus == Focus::Here);
            match focus {
                Focus::Here if is_user_back || had_focus == Some(false) => {
                    (self.seen)(&followed.session);
                    return false;
                }
                Focus::Here => must_check_again |= is_input_unannounced,
                Focus::OtherPane => must_check_again = true,
                Focus::Away => must_check_again |= is_focus_unannounced,
            }
            true
        });
        must_check_again
    }
}
