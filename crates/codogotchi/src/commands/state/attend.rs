//! `ack`, `dismiss` and `jump`: attending to sessions.

use std::io::{self, IsTerminal};
use std::process::ExitCode;

use anyhow::{Result, ensure};
use codogotchi::advice;
use codogotchi_engine::{Engine, SessionStatus, Sessions};
use codogotchi_jump::Outcome;
use codogotchi_store::Home;
use jiff::Timestamp;

use super::{complain, say};

#[derive(clap::Args)]
pub struct Ack {
    /// A session's id or its start, or a project's name, with @HOST for one link's. Without one, every session
    session: Option<String>,
}

impl Ack {
    pub fn run(self, home: Home) -> Result<()> {
        let (engine, sessions) = look(home);
        Ok(match self.session {
            Some(name) => engine.acknowledge(named(&sessions, &name)?),
            None => engine.acknowledge(sessions.iter()),
        }?)
    }
}

#[derive(clap::Args)]
pub struct Dismiss {
    /// A session's id or its start, or a project's name, with @HOST for one link's
    #[arg(required_unless_present = "all")]
    session: Option<String>,
    /// Every session
    #[arg(long, conflicts_with = "session")]
    all: bool,
}

impl Dismiss {
    pub fn run(self, home: Home) -> Result<()> {
        let (engine, sessions) = look(home);
        Ok(match self.session {
            Some(name) => engine.dismiss(named(&sessions, &name)?),
            None => engine.dismiss(sessions.iter()),
        }?)
    }
}

#[derive(clap::Args)]
pub struct Jump {
    /// A session's id or its start, or a project's name. Without one, the session that has waited longest
    session: Option<String>,
}

impl Jump {
    pub fn run(self, home: Home) -> Result<ExitCode> {
        let (engine, sessions) = look(home);
        let mut queue = sessions.calling();
        if let Some(name) = &self.session {
            let named = named(&sessions, name)?;
            queue.retain(|session| named.contains(session));
            queue.extend(named);
        }
        let Some(&session) = queue.first() else { return say("Nothing needs you.").map(|()| ExitCode::SUCCESS) };
        let outcome = codogotchi_jump::jump(session);
        // Even if it was not found, or a hot key would never get past it.
        engine.acknowledge([session])?;
        let Outcome::Elsewhere(whereabouts) = outcome else { return Ok(ExitCode::SUCCESS) };
        let sentence = whereabouts.sentence(engine.config().presenting);
        // What a hot key starts has nowhere to print.
        if !io::stderr().is_terminal() {
            let sent = codogotchi_desktop::notify("The session's terminal cannot be raised", &sentence);
            sent.unwrap_or_else(|error| log::debug!("{error}"));
        }
        Ok(complain(sentence, 1))
    }
}

fn look(home: Home) -> (Engine, Sessions) {
    let (mut engine, now) = (Engine::open(home), Timestamp::now());
    engine.update(now);
    let sessions = engine.snapshot(now).sessions;
    (engine, sessions)
}

fn named<'a>(sessions: &'a Sessions, name: &str) -> Result<Vec<&'a SessionStatus>> {
    let matching = |test: fn(&SessionStatus, &str) -> bool| {
        let on_its_host = |session: &SessionStatus| name.strip_suffix(session.host()?)?.strip_suffix('@');
        let matches = |session: &&SessionStatus| test(session, on_its_host(session).unwrap_or(name));
        sessions.iter().filter(matches).collect::<Vec<_>>()
    };
    let mut chosen = matching(|session, name| session.key.id() == name);
    if chosen.is_empty() && !name.is_empty() {
        chosen = matching(|session, name| session.key.id().starts_with(name) || session.project() == Some(name));
    }
    ensure!(!chosen.is_empty(), "no session matches {name:?}; list them with: {}", advice::command("status"));
    Ok(chosen)
}
