//! The agent's own prompt for a request. A hook waits only beside one, and only for as long as it is there.

use std::path::PathBuf;
use std::time::{Duration, Instant};
use std::{io, process, thread};

use codogotchi_agents::records::{RegistryEntry, RegistryError};
use codogotchi_agents::{AgentFolders, Call, CallRequest};
use codogotchi_core::agent::{Agent, AnswerRoute};
use codogotchi_core::session::{LiveStatus, Liveness};
use codogotchi_files::read_bounded;
use codogotchi_process::{ProcessId, find_agent, lineage};
use jiff::Timestamp;

/// Claude Code's registry shows a prompt within 0.1 s of its hook's start.
const APPEARS_WITHIN: Duration = Duration::from_millis(700);
const LOOK_FOR_PROMPT_EVERY: Duration = Duration::from_millis(20);
const LOOK_AT_PROMPT_EVERY: Duration = Duration::from_millis(200);
const LONGEST_ENTRY: u64 = 64 << 10;

pub(super) enum Prompt {
    InRegistry {
        registry: Registry,
        fingerprint: u64,
    },
    /// The plugin ends the hook's input when it goes.
    OfPlugin {
        agent: Option<ProcessId>,
    },
}

pub(super) struct Registry {
    agent: ProcessId,
    file: PathBuf,
    session: String,
}

impl Prompt {
    /// `None` where no hook may wait, as in a headless run.
    pub fn find(agent: Agent, call: &Call, request: &CallRequest) -> Option<Self> {
        match agent.spec().answered_through? {
            AnswerRoute::ClaudeHook => {
                let process = find_agent(agent)?;
                let file = AgentFolders::of_user()?.of(agent).join("sessions").join(format!("{}.json", process.pid()));
                let registry = Registry { agent: process, file, session: request.session.id().to_owned() };
                let is_in_terminal = registry.read()?.is_in_terminal;
                is_in_terminal.then(|| Self::InRegistry { registry, fingerprint: call.fingerprint() })
            }
            AnswerRoute::OpencodePlugin => Some(Self::OfPlugin { agent: find_agent(agent) }),
            AnswerRoute::CodexDaemon => None,
        }
    }

    pub const fn route(&self) -> AnswerRoute {
        match self {
            Self::InRegistry { .. } => AnswerRoute::ClaudeHook,
            Self::OfPlugin { .. } => AnswerRoute::OpencodePlugin,
        }
    }

    pub const fn agent(&self) -> Option<&ProcessId> {
        match self {
            Self::InRegistry { registry, .. } => Some(&registry.agent),
            Self::OfPlugin { agent } => agent.as_ref(),
        }
    }

    /// The registry does not say which request it shows. With this the pet can tell when this one is over.
    pub const fn fingerprint(&self) -> Option<u64> {
        match self {
            Self::InRegistry { fingerprint, .. } => Some(*fingerprint),
            Self::OfPlugin { .. } => None,
        }
    }

    /// Hooks run in any order, but the agent starts their shells in the order of its prompts.
    pub fn place_in_queue(&self) -> Option<(u64, u32)> {
        let Self::InRegistry { registry, .. } = self else { return None };
        let below_agent = lineage(process::id()).into_iter().take_while(|&pid| pid != registry.agent.pid());
        let shell = ProcessId::of(below_agent.last()?)?;
        Some((shell.start_order(), shell.pid()))
    }

    /// Returns false if it does not appear, or cannot be watched.
    pub fn exit_when_gone(self) -> bool {
        let began = Instant::now();
        if let Self::InRegistry { registry, .. } = &self {
            while registry.waiting_since().is_none() {
                if began.elapsed() > APPEARS_WITHIN {
                    return false;
                }
                thread::sleep(LOOK_FOR_PROMPT_EVERY);
            }
        }
        let watch = move || {
            match self {
                Self::InRegistry { registry, .. } => registry.await_end_of_prompt(began),
                Self::OfPlugin { .. } => _ = io::copy(&mut io::stdin(), &mut io::sink()),
            }
            process::exit(0)
        };
        thread::Builder::new().spawn(watch).is_ok()
    }
}

impl Registry {
    /// `None` unless it is this session's.
    fn read(&self) -> Option<RegistryEntry> {
        let read_once = || {
            let bytes = read_bounded(&self.file, LONGEST_ENTRY).ok()?;
            Some(RegistryEntry::read(&String::from_utf8_lossy(&bytes), Timestamp::MIN))
        };
        let mut entry = read_once()?;
        if entry == Err(RegistryError::Unfinished) {
            thread::sleep(LOOK_FOR_PROMPT_EVERY);
            entry = read_once()?;
        }
        entry.ok().filter(|entry| entry.id == self.session)
    }

    fn waiting_since(&self) -> Option<Timestamp> {
        let (status, since) = self.read()?.status?;
        matches!(status, LiveStatus::Waiting(_)).then_some(since)
    }

    fn await_end_of_prompt(&self, began: Instant) {
        // What it showed at first may have been the prompt before this one.
        thread::sleep(APPEARS_WITHIN.saturating_sub(began.elapsed()));
        let ours = self.waiting_since();
        // The file outlives an agent that is killed.
        while ours.is_some() && self.waiting_since() == ours && self.agent.liveness() != Liveness::Gone {
            thread::sleep(LOOK_AT_PROMPT_EVERY);
        }
    }
}
