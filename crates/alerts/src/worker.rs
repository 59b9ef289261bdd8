//! The alerts' thread: asks the rule what is due and the desktop where the user is, and starts each step.
//!
//! A step runs on a thread of its own, so a slow one holds up no other.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender};
use std::time::Duration;
use std::{mem, thread};

use codogotchi_core::alert::{Alert, AlertKind, AlertRecord, AlertRules, AlertTracker, Burst, Presence, Step};
use codogotchi_core::session::SessionKey;
use codogotchi_engine::{Action, EngineHandle, EngineState, JumpTarget, Outcome, Selection, SessionStatus};
use codogotchi_jump::PresenceWatch;
use codogotchi_store::{Config, Home, alert_record};
use jiff::Timestamp;

use crate::failures::Failures;
use crate::notifications::Notifications;
use crate::retry::{self, Retry};
use crate::{AlertError, Outlet};

/// Asking can start programs for each session.
const MOST_SESSIONS_LOOKED_FOR: usize = 32;
const NOT_RAISED: &str = "The session's terminal cannot be raised";

pub enum Message {
    State(Box<EngineState>),
    /// On the notification of these alerts.
    Clicked(Vec<Alert>),
    Retry(Retry),
    Stop,
}

#[derive(Clone)]
pub enum Role {
    Window(EngineHandle),
    Watch,
}

impl Role {
    pub fn rules(&self, state: &EngineState) -> AlertRules {
        let rules = AlertRules::new(&state.config.alerts, state.config.notify_after);
        match self {
            Self::Window(_) => rules,
            // A window knows better where the user is.
            Self::Watch => {
                AlertRules { sound: None, notify: None, send: rules.send.filter(|_| state.window.is_none()), ..rules }
            }
        }
    }
}

pub struct Worker {
    home: Home,
    role: Role,
    config: Arc<Config>,
    state: Option<Box<EngineState>>,
    tracker: AlertTracker,
    record: AlertRecord,
    is_record_unsaved: bool,
    /// That of each open alert, as it was last listed.
    sessions: HashMap<SessionKey, SessionStatus>,
    /// Only while a step is still to come.
    presence: Option<PresenceWatch>,
    #[cfg(target_os = "macos")]
    no_nap: Option<codogotchi_system::NoNap>,
    notifications: Notifications,
    failures: Failures,
    /// They wait until the tracker has followed the newest state.
    retries: Vec<Retry>,
    sender: Sender<Message>,
    is_stopping: bool,
}

impl Worker {
    /// `config` is the settings from before the first state.
    pub fn new(home: Home, role: Role, config: Arc<Config>, sender: Sender<Message>) -> Self {
        Self {
            home,
            failures: Failures::new(matches!(role, Role::Window(_))),
            role,
            config,
            state: None,
            tracker: AlertTracker::default(),
            record: AlertRecord::default(),
            is_record_unsaved: false,
            sessions: HashMap::new(),
            presence: None,
            #[cfg(target_os = "macos")]
            no_nap: None,
            notifications: Notifications::default(),
            retries: Vec::new(),
            sender,
            is_stopping: false,
        }
    }

    pub fn run(mut self, messages: &Receiver<Message>) {
        let mut wait = Duration::MAX;
        while !self.is_stopping {
            match messages.recv_timeout(wait) {
                Ok(message) => self.receive(message),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return,
            }
            let until = |next: Timestamp| next.duration_since(Timestamp::now()).try_into().unwrap_or_default();
            wait = self.take_due_steps(messages).map_or(Duration::MAX, until);
        }
    }

    /// Returns when to do so again.
    fn take_due_steps(&mut self, messages: &Receiver<Message>) -> Option<Timestamp> {
        let mut rules = self.catch_up(messages)?;
        let mut now = Timestamp::now();
        let due: Vec<_> = self.tracker.due(&rules, &self.record, now).into_iter().map(|it| it.key.clone()).collect();
        if !due.is_empty() {
            let presence = self.look_for_user(&due);
            // That took time, in which the user may have answered.
            rules = self.catch_up(messages)?;
            now = Timestamp::now();
            for burst in self.claim_due(&rules, &presence, now) {
                self.start(burst);
            }
        }
        self.start_retries(now);
        let has_step_to_come = self.tracker.next_step(&rules, &self.record, now).is_some();
        self.presence = has_step_to_come.then(|| self.presence.take().unwrap_or_else(PresenceWatch::start));
        #[cfg(target_os = "macos")]
        {
            self.no_nap = has_step_to_come.then(|| self.no_nap.take().unwrap_or_else(codogotchi_system::NoNap::begin));
        }
        self.tracker.next_change(&rules, &self.record, now)
    }

    /// Takes in all that has come, and returns the rules in force. `None` if there is nothing more to do.
    fn catch_up(&mut self, messages: &Receiver<Message>) -> Option<AlertRules> {
        for message in messages.try_iter() {
            self.receive(message);
        }
        let state = self.state.as_ref().filter(|_| !self.is_stopping)?;
        let rules = self.role.rules(state);
        if rules.has_any_step() {
            self.tracker.follow(&state.overview(), state.config.presenting, &rules, Timestamp::now());
        } else {
            // With no more states to come, its alerts would never close.
            self.tracker = AlertTracker::default();
        }

        let mut earlier = mem::take(&mut self.sessions);
        self.sessions = self.tracker.open().filter_map(|alert| earlier.remove_entry(&alert.key)).collect();
        let needing_you = state.snapshot.sessions.needing_you().into_iter();
        self.sessions.extend(needing_you.map(|session| (session.key.clone(), session.clone())));
        self.notifications.keep_for(|alert| self.tracker.is_open(alert));
        Some(rules)
    }

    fn receive(&mut self, message: Message) {
        match message {
            Message::State(state) => {
                let before = mem::replace(&mut self.config, Arc::clone(&state.config));
                self.state = Some(state);
                self.follow_settings(&before);
            }
            Message::Clicked(alerts) => self.jump(&alerts),
            Message::Retry(retry) => self.retries.push(retry),
            Message::Stop => self.is_stopping = true,
        }
    }

    fn follow_settings(&mut self, before: &Config) {
        let (config, now) = (&self.config, Timestamp::now());
        if config.alerts != before.alerts {
            self.failures.forget();
        }
        // Those that are open still show names.
        if config.presenting && !before.presenting {
            self.notifications.withdraw_all();
        }
        let [sound, earlier_sound] = [config, before].map(|config: &Config| {
            let sound = &config.alerts.sound;
            sound.enabled.then_some((sound.volume, sound.pack.clone()))
        });
        // So that whoever chooses a volume or a pack hears it.
        let may_sound = matches!(self.role, Role::Window(_)) && !config.alerts.do_not_disturb.is_on(now);
        if sound.is_some() && sound != earlier_sound && may_sound {
            self.deliver(Outlet::Sound, vec![Alert::trial(AlertKind::Finished, now)]);
        }
    }

    fn look_for_user(&mut self, keys: &[SessionKey]) -> HashMap<SessionKey, Presence> {
        let sessions = keys.iter().filter_map(|key| self.sessions.get(key)).filter(|it| it.host().is_none());
        let sessions: Vec<_> = sessions.take(MOST_SESSIONS_LOOKED_FOR).cloned().collect();
        let keys: Vec<_> = sessions.iter().map(|session| session.key.clone()).collect();
        keys.into_iter().zip(self.presence.get_or_insert_with(PresenceWatch::start).look(sessions)).collect()
    }

    /// The steps are saved as taken before any is started, so that no other process takes them too.
    fn claim_due(
        &mut self,
        rules: &AlertRules,
        presence: &HashMap<SessionKey, Presence>,
        now: Timestamp,
    ) -> Vec<Burst> {
        let presence = |alert: &Alert| presence.get(&alert.key).copied().unwrap_or(Presence::Elsewhere);
        let mut bursts = Vec::new();
        let saved = alert_record::update(&self.home, &mut self.record, |record| {
            bursts = self.tracker.take_due(rules, record, presence, now);
        });
        if !mem::replace(&mut self.is_record_unsaved, saved.is_err())
            && let Err(error) = saved
        {
            log::warn!("a restart may repeat alerts: {error}");
        }
        bursts
    }

    fn start(&mut self, Burst { step, alerts }: Burst) {
        match step {
            Step::Sound => self.deliver(Outlet::Sound, alerts),
            Step::Notify => {
                let (sender, clicked) = (self.sender.clone(), alerts.clone());
                let on_click = move || _ = sender.send(Message::Clicked(clicked.clone()));
                self.notifications.show(alerts, on_click, self.failures.clone());
            }
            Step::Send => {
                for outlet in [Outlet::Command, Outlet::Ntfy].into_iter().filter(|it| it.is_on(&self.config)) {
                    self.deliver(outlet, alerts.clone());
                }
            }
        }
    }

    fn start_retries(&mut self, now: Timestamp) {
        for retry in mem::take(&mut self.retries) {
            let alerts = retry.still_to_send(self.tracker.open(), &self.config.alerts, now);
            if !alerts.is_empty() {
                self.try_delivery(Outlet::Ntfy, alerts, retry.earlier_tries);
            }
        }
    }

    fn deliver(&self, outlet: Outlet, alerts: Vec<Alert>) {
        self.try_delivery(outlet, alerts, 0);
    }

    /// A further try goes by way of this thread, since the user may answer or change a setting in the pause.
    fn try_delivery(&self, outlet: Outlet, alerts: Vec<Alert>, earlier_tries: usize) {
        let (home, config) = (self.home.clone(), Arc::clone(&self.config));
        let (failures, sender) = (self.failures.clone(), self.sender.clone());
        spawn(move || {
            let outcome = outlet.deliver(&home, &config, &alerts, false);
            let is_offline = matches!(outcome, Err(AlertError::NtfyUnreachable { is_offline: true, .. }));
            if is_offline && let Some(&pause) = retry::PAUSES.get(earlier_tries) {
                thread::sleep(pause);
                let _ = sender.send(Message::Retry(Retry { alerts, earlier_tries: earlier_tries + 1 }));
            } else {
                failures.note(outlet, outcome);
            }
        });
    }

    /// Goes to the first of these alerts that is still open.
    fn jump(&mut self, alerts: &[Alert]) {
        let (Role::Window(engine), Some(state)) = (&self.role, &self.state) else { return };
        let Some(alert) = alerts.iter().find(|alert| self.tracker.is_open(alert)) else { return };
        if state.snapshot.sessions.iter().any(|session| session.key == alert.key) {
            engine.perform(Action::Jump(Selection::Key(alert.key.clone())), |result| match result {
                Ok(Outcome::TerminalNotRaised(sentence)) => say(NOT_RAISED, &sentence),
                Ok(Outcome::TerminalPartlyRaised(sentence)) => say("Almost there", &sentence),
                Ok(_) => {}
                Err(error) => log::warn!("{error}"),
            });
            return;
        }
        // It has ended, and the engine no longer knows it. Its terminal may still be there.
        self.tracker.close(alert);
        if let Some(session) = self.sessions.remove(&alert.key) {
            let (target, presenting) = (JumpTarget::new(&session, state, &self.home), self.config.presenting);
            spawn(move || {
                if let Err(whereabouts) = codogotchi_jump::raise_terminal(&target) {
                    say(NOT_RAISED, &whereabouts.sentence(presenting));
                }
            });
        }
    }
}

/// The answer to a click on a notification is another, since the pet may be hidden.
fn say(summary: &str, sentence: &str) {
    codogotchi_system::notify(summary, sentence).unwrap_or_else(|error| log::debug!("{error}"));
}

fn spawn(work: impl FnOnce() + Send + 'static) {
    if let Err(error) = thread::Builder::new().name("alert".into()).spawn(work) {
        log::warn!("cannot start a thread for an alert: {error}");
    }
}
