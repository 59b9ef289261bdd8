//! The figures of sessions' contexts and agents' limits, from transcripts, hooks, Claude Code's mod and links.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::thread;

use codogotchi_core::agent::Agent;
use codogotchi_core::history::Stage;
use codogotchi_core::link_status::{LinkState, LinkStatus};
use codogotchi_core::session::{SessionKey, Source};
use codogotchi_core::time::later;
use codogotchi_core::usage::{AgentLimit, Gauges, Limit, Limits, RemoteGauges, SessionGauges};
use codogotchi_store::links::Saved;
use codogotchi_store::{Home, limits, link_extras};
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};

use crate::session_news::SessionNews;

/// A figure that is only confirmed is saved again after this long.
const SAVE_AGAIN_AFTER: SignedDuration = SignedDuration::from_mins(5);
const MOST_CONTEXT_SIZES: usize = 64;

#[derive(Default)]
pub struct GaugeTable {
    sessions: Arc<BTreeMap<SessionKey, SessionGauges>>,
    /// For each session that a limit has stopped, when that is reset.
    resets: BTreeMap<SessionKey, Timestamp>,
    limits: BTreeMap<Agent, Limits>,
    saved: BTreeMap<Agent, Limits>,
    /// What the mod has said, newest first. Without hooks, nothing else gives a session of Claude Code its size.
    context_sizes: VecDeque<(SessionKey, u64)>,
    remote: BTreeMap<String, RemoteGauges>,
}

impl GaugeTable {
    pub fn read_files(&mut self, home: &Home, now: Timestamp) {
        self.saved = limits::read(home);
        for (agent, saved) in &self.saved {
            self.limits.entry(*agent).or_default().add(saved.iter(), now);
        }
        let Some(report) = limits::read_mod_report(home) else { return };
        self.limits.entry(Agent::ClaudeCode).or_default().add(report.limits, now);
        let (key, Some(size)) = (SessionKey::new(Agent::ClaudeCode.name(), &report.session), report.context_size)
        else {
            return;
        };
        if let Some(mut gauges) = self.sessions.get(&key).copied().filter(|it| it.context.size.is_none()) {
            gauges.context.size = Some(size);
            self.set(&key, gauges);
        }
        self.context_sizes.retain(|(known, _)| *known != key);
        self.context_sizes.push_front((key, size));
        self.context_sizes.truncate(MOST_CONTEXT_SIZES);
    }

    pub fn read_links(&mut self, home: &Home, links: &Saved) {
        self.remote = links.keys().map(|name| (name.clone(), link_extras::gauges(home, name))).collect();
    }

    pub fn take(&mut self, news: &[SessionNews], now: Timestamp) {
        for SessionNews { key, standing, is_listed, usage, .. } in news {
            let agent = if let Source::Agent(agent) = key.source() { Some(agent) } else { None };
            if let Some(agent) = agent.filter(|_| !usage.limits.is_empty()) {
                self.limits.entry(agent).or_default().add(usage.limits.iter(), now);
            }
            let mut gauges = SessionGauges { context: usage.context, ..SessionGauges::default() };
            let measured_size = || self.context_sizes.iter().find(|(known, _)| known == key).map(|(_, size)| *size);
            gauges.context.size = gauges.context.size.or_else(measured_size);
            if let Some(failed) = standing.filter(|standing| standing.stage == Stage::Failed) {
                // A session that has closed is listed for longer than its transcript is read.
                let sources =
                    [Some(&usage.limits), Some(&usage.model_limits), agent.and_then(|agent| self.limits.get(&agent))];
                gauges.stopped_by = sources.into_iter().flatten().find_map(|it| it.cause_of_failure(failed.since));
            }
            self.set(key, if *is_listed { gauges } else { SessionGauges::default() });
        }
        for (key, resets_at) in self.resets.clone() {
            if let Some(&gauges) = self.sessions.get(&key) {
                self.set(&key, SessionGauges { can_go_on: resets_at <= now, ..gauges });
            }
        }
    }

    fn set(&mut self, key: &SessionKey, gauges: SessionGauges) {
        match gauges.stopped_by {
            Some(limit) => self.resets.insert(key.clone(), limit.resets_at),
            None => self.resets.remove(key),
        };
        let known = Some(gauges).filter(|gauges| gauges.context.used.is_some() || gauges.stopped_by.is_some());
        // The map is copied if a view holds it, so it is left alone where it can be.
        match known {
            _ if self.sessions.get(key) == known.as_ref() => {}
            Some(gauges) => _ = Arc::make_mut(&mut self.sessions).insert(key.clone(), gauges),
            None => _ = Arc::make_mut(&mut self.sessions).remove(key),
        }
    }

    /// Saves the limits that have changed, so that they outlast their session and this process.
    pub fn save(&mut self, home: &Home, now: Timestamp) {
        for (&agent, limits) in &self.limits {
            let saved = self.saved.entry(agent).or_default();
            let is_saved = |limit: Limit| {
                let is_same = |saved: Limit| Limit { measured_at: limit.measured_at, ..saved } == limit;
                saved.iter().any(|it| is_same(it) && limit.measured_at < later(it.measured_at, SAVE_AGAIN_AFTER))
            };
            if limits.iter().filter(|limit| limit.is_current(now)).all(is_saved) {
                continue;
            }
            saved.clone_from(limits);
            // On a thread of its own, since it may wait for a lock.
            let (home, limits) = (home.clone(), limits.clone());
            let save = move || limits::add(&home, agent, &limits, now).unwrap_or_else(|error| log::warn!("{error}"));
            if let Err(error) = thread::Builder::new().name("limits".into()).spawn(save) {
                log::warn!("cannot start a thread to save limits: {error}");
            }
        }
    }

    pub fn gauges(&self, links: &[LinkStatus], now: Timestamp) -> Gauges {
        let mut gauges = Gauges { sessions: Arc::clone(&self.sessions), ..Gauges::default() };
        let mut add = |agent: Agent, host: Option<&String>, limits: &Limits| {
            for limit in limits.iter().filter(|limit| limit.is_current(now)) {
                // The same reset time is the same account.
                let account = (agent, limit.window_minutes, limit.resets_at);
                match gauges
                    .limits
                    .iter_mut()
                    .find(|it| (it.agent, it.limit.window_minutes, it.limit.resets_at) == account)
                {
                    Some(known) if known.limit.measured_at < limit.measured_at => known.limit = limit,
                    Some(_) => {}
                    None => gauges.limits.push(AgentLimit { agent, host: host.cloned(), limit }),
                }
            }
        };
        self.limits.iter().for_each(|(&agent, limits)| add(agent, None, limits));
        let up = links.iter().filter(|link| link.state == LinkState::Up);
        for (host, remote) in up.filter_map(|link| self.remote.get_key_value(&link.name)) {
            for (agent, limits) in remote.limits.iter().filter_map(|(name, limits)| Some((name.parse().ok()?, limits)))
            {
                add(agent, Some(host), limits);
            }
            for session in &remote.sessions {
                let key = SessionKey::new(&session.agent, &session.id).on(host);
                Arc::make_mut(&mut gauges.sessions).insert(key, session.gauges);
            }
        }
        let has_time = !gauges.limits.is_empty() || gauges.sessions.values().any(|it| it.stopped_by.is_some());
        Gauges { zone: has_time.then(TimeZone::system), ..gauges }
    }

    /// When a figure goes stale, or a session can go on.
    pub fn next_change(&self, now: Timestamp) -> Option<Timestamp> {
        let all = self.limits.values().chain(self.remote.values().flat_map(|remote| remote.limits.values()));
        let ends = all.flat_map(Limits::iter).filter(|limit| limit.is_current(now)).map(Limit::current_until);
        ends.chain(self.resets.values().copied().filter(|&at| at > now)).min()
    }
}
