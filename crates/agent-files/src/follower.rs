//! Follows the files of all agents: decides when to search and to read, and gives the sessions that changed.

use std::collections::{BTreeMap, BTreeSet};
use std::mem;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use codogotchi_agents::{AgentFolders, ShellRule};
use codogotchi_core::agent::Agent;
use codogotchi_core::request::RequestText;
use codogotchi_core::session::{SessionKey, Source};
use codogotchi_core::time::later;
use codogotchi_process::ProcessId;
use jiff::{SignedDuration, Timestamp};

use crate::agent::AgentSessions;
use crate::session::{FollowedSession, HookedSession};
use crate::tokens::TranscriptFolder;
use crate::watcher::{Task, Watcher};

/// After a change, for what follows it in a place that is not yet watched.
const SEARCH_AGAIN_AFTER: [SignedDuration; 2] = [SignedDuration::from_millis(500), SignedDuration::from_secs(3)];
/// Where no event can be relied on.
const POLL_EVERY: SignedDuration = SignedDuration::from_secs(1);
const LOOK_FOR_TERMINAL_EVERY: SignedDuration = SignedDuration::from_secs(5);

enum Mode {
    LookingOnce,
    /// The watcher is started once there is something to watch.
    Watching(Arc<dyn Fn() + Send + Sync>, Option<Box<Watcher>>),
    Polling,
}

/// Call [`Self::update`] at the start, whenever `wake` is called, and at [`Self::next_look`].
pub struct Follower {
    folders: AgentFolders,
    agents: BTreeMap<Agent, AgentSessions>,
    shell_rules: Vec<ShellRule>,
    mode: Mode,
    tasks: BTreeSet<Task>,
    scheduled: BTreeSet<(Timestamp, Task)>,
    poll_at: Option<Timestamp>,
    /// Of agents that are followed no longer.
    dropped: Vec<SessionKey>,
    must_plan: bool,
    last_update: Timestamp,
}

impl Follower {
    /// It follows no agent until told to.
    pub fn new(folders: AgentFolders) -> Self {
        Self {
            folders,
            agents: BTreeMap::new(),
            shell_rules: Vec::new(),
            mode: Mode::LookingOnce,
            tasks: BTreeSet::new(),
            scheduled: BTreeSet::new(),
            poll_at: None,
            dropped: Vec::new(),
            must_plan: false,
            last_update: Timestamp::MIN,
        }
    }

    /// `wake` is called from another thread. `CODOGOTCHI_POLL=1` chooses polling, for folders that send no events.
    pub fn watch(&mut self, wake: Arc<dyn Fn() + Send + Sync>) {
        let is_polling = std::env::var_os("CODOGOTCHI_POLL").is_some_and(|value| !value.is_empty() && value != "0");
        self.mode = if is_polling { Mode::Polling } else { Mode::Watching(wake, None) };
        self.must_plan = true;
    }

    /// Returns whether an agent was added, whose hooked sessions must then be given anew.
    pub fn configure(&mut self, is_followed: impl Fn(Agent) -> bool, shell_rules: &[ShellRule]) -> bool {
        self.shell_rules = shell_rules.to_vec();
        for (_, sessions) in self.agents.extract_if(.., |&agent, _| !is_followed(agent)) {
            self.dropped.extend(sessions.keys().cloned());
            self.must_plan = true;
        }
        let before = self.agents.len();
        for &agent in Agent::ALL {
            if is_followed(agent)
                && !self.agents.contains_key(&agent)
                && let Some(sessions) = AgentSessions::new(agent, self.folders.of(agent))
            {
                self.agents.insert(agent, sessions);
                self.tasks.insert(Task::Search(agent));
            }
        }
        self.agents.len() > before
    }

    /// Call it at each event of a session's hooks, and with `None` when they say that it is over.
    pub fn set_hooked(&mut self, key: &SessionKey, hooked: Option<HookedSession>) {
        if let Some(sessions) = sessions_of(&mut self.agents, key) {
            self.tasks.extend(sessions.set_hooked(key, hooked));
        }
    }

    pub fn process_ended(&mut self, process: &ProcessId) {
        let concerned = self.agents.iter().filter(|(_, sessions)| sessions.runs_in(process));
        self.tasks.extend(concerned.map(|(&agent, _)| Task::Search(agent)));
    }

    /// The sessions that may have changed, each with `None` if its files are read no longer.
    pub fn update(&mut self, now: Timestamp) -> Vec<(SessionKey, Option<FollowedSession>)> {
        let mut to_read = BTreeSet::new();
        for task in self.take_tasks(now) {
            match task {
                Task::Read(key) => _ = to_read.insert(key),
                Task::Search(agent) => {
                    to_read.extend(self.agents.get_mut(&agent).into_iter().flat_map(|sessions| sessions.search(now)));
                    self.must_plan = true;
                }
            }
        }
        let mut changes: Vec<_> = self.dropped.drain(..).map(|key| (key, None)).collect();
        for key in to_read {
            let Some(sessions) = sessions_of(&mut self.agents, &key) else { continue };
            let transcripts = sessions.transcripts_of(&key);
            let session = sessions.read(&key, &self.shell_rules);
            self.must_plan |= sessions.transcripts_of(&key) != transcripts;
            changes.push((key, session));
        }
        self.plan(now);
        changes
    }

    /// What a call of a followed session asks, read from its transcript now.
    pub fn request_text(&self, key: &SessionKey, call_id: &str) -> Option<RequestText> {
        self.agents.values().find_map(|sessions| sessions.request_text(key, call_id))
    }

    pub fn next_look(&self) -> Option<Timestamp> {
        let at_once = (!self.tasks.is_empty()).then_some(self.last_update);
        [at_once, self.scheduled.first().map(|(at, _)| *at), self.poll_at].into_iter().flatten().min()
    }

    /// Of the followed agents whose tokens count for the level.
    pub fn transcript_folders(&self) -> Vec<TranscriptFolder> {
        self.agents.values().flat_map(AgentSessions::transcript_folders).collect()
    }

    /// How many running sessions its files show, if they are read.
    pub fn running_count(&self, agent: Agent) -> Option<usize> {
        self.agents.get(&agent).map(AgentSessions::running_count)
    }

    /// The files of running sessions whose format we do not know.
    pub fn unknown_files(&self, agent: Agent) -> Vec<PathBuf> {
        self.agents.get(&agent).into_iter().flat_map(AgentSessions::unknown_files).map(Path::to_owned).collect()
    }

    fn take_tasks(&mut self, now: Timestamp) -> BTreeSet<Task> {
        let went_back = now < mem::replace(&mut self.last_update, now);
        let is_due = |at: Timestamp| went_back || at <= now;
        let mut tasks = mem::take(&mut self.tasks);
        tasks.extend(self.scheduled.extract_if(.., |(at, _)| is_due(*at)).map(|(_, task)| task));
        if self.poll_at.take_if(|at| is_due(*at)).is_some() {
            for (&agent, sessions) in &self.agents {
                tasks.extend(sessions.keys().cloned().map(Task::Read));
                tasks.extend(matches!(self.mode, Mode::Polling).then_some(Task::Search(agent)));
            }
        }
        let Mode::Watching(_, Some(watcher)) = &mut self.mode else { return tasks };
        for task in watcher.take_tasks() {
            if matches!(task, Task::Search(agent) if self.agents.get(&agent).is_some_and(AgentSessions::opens_in_steps))
            {
                self.scheduled.retain(|(_, scheduled)| *scheduled != task);
                self.scheduled.extend(SEARCH_AGAIN_AFTER.map(|pause| (later(now, pause), task.clone())));
            }
            tasks.insert(task);
        }
        self.must_plan |= watcher.is_outdated();
        tasks
    }

    /// Sets the watches and the times for what is followed now.
    fn plan(&mut self, now: Timestamp) {
        if matches!(self.mode, Mode::LookingOnce) {
            return;
        }
        if mem::take(&mut self.must_plan)
            && let Err(error) = self.follow_interests()
        {
            log::warn!("cannot watch agents' folders: {error}; looking at them every second instead");
            self.mode = Mode::Polling;
        }
        for (&agent, _) in self.agents.iter().filter(|(_, sessions)| sessions.awaits_terminal()) {
            if self.scheduled.iter().all(|(_, task)| *task != Task::Search(agent)) {
                self.scheduled.insert((later(now, LOOK_FOR_TERMINAL_EVERY), Task::Search(agent)));
            }
        }
        // macOS and Windows may say nothing of a file that grows until its writer closes it.
        let may_miss_lines = !cfg!(target_os = "linux") && self.agents.values().any(AgentSessions::has_open_transcript);
        if may_miss_lines || matches!(self.mode, Mode::Polling) && !self.agents.is_empty() {
            self.poll_at.get_or_insert(later(now, POLL_EVERY));
        }
    }

    fn follow_interests(&mut self) -> notify::Result<()> {
        let Mode::Watching(wake, watcher) = &mut self.mode else { return Ok(()) };
        if self.agents.is_empty() {
            *watcher = None;
            return Ok(());
        }
        let watcher = match watcher {
            Some(watcher) => watcher,
            none => none.insert(Box::new(Watcher::start(self.folders.user_home(), Arc::clone(wake))?)),
        };
        self.tasks.extend(watcher.follow(self.agents.values().flat_map(AgentSessions::interests).collect())?);
        Ok(())
    }
}

fn sessions_of<'a>(agents: &'a mut BTreeMap<Agent, AgentSessions>, key: &SessionKey) -> Option<&'a mut AgentSessions> {
    match key.source() {
        Source::Agent(agent) if key.host().is_none() => agents.get_mut(&agent),
        _ => None,
    }
}
