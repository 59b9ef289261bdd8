//! What a link carries beside the state: the far side's journal and its gauges.
//!
//! A release that does not know these messages takes them for heartbeats.

use codogotchi_core::history::{JournalLine, Step};
use codogotchi_core::session::SessionKey;
use codogotchi_core::time::later;
use codogotchi_core::usage::{Gauges, Limit, Limits, RemoteGauges, RemoteSessionGauges};
use codogotchi_files::plain_text;
use codogotchi_store::{Config, Home, StoreError, journal, link_extras};
use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::stream::{LONGEST_LINE, MOST_SESSIONS, bounded_agent_and_id};

/// Of the lines in one message.
const MOST_BYTES: usize = LONGEST_LINE / 4;
const MOST_LINES: usize = 4096;
const MOST_AGENTS: usize = 32;
/// How much of its past a machine brings along when it is first linked.
const FIRST_BACKLOG: SignedDuration = SignedDuration::from_hours(24);

/// `now` is the far side's clock, by which the other times are to be read.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Extra {
    /// With `is_backlog` it is the journal's end, of which the near side may have a part already.
    History {
        now: Timestamp,
        is_backlog: bool,
        lines: Vec<Value>,
    },
    Gauges {
        now: Timestamp,
        gauges: RemoteGauges,
    },
}

/// The far side's part: it knows what it has sent.
#[derive(Default)]
pub struct ExtrasSender {
    journal: journal::Reader,
    gauges: Option<RemoteGauges>,
}

impl ExtrasSender {
    /// The messages for what has changed, each with its line break.
    pub fn lines(&mut self, home: &Home, gauges: &Gauges, now: Timestamp) -> String {
        let gauges = remote_gauges(gauges);
        let has_new_gauges = self.gauges.as_ref().unwrap_or(&RemoteGauges::default()) != &gauges;
        let gauges = has_new_gauges.then(|| Extra::Gauges { now, gauges: self.gauges.insert(gauges).clone() });
        self.history(home, now).into_iter().chain(gauges).map(|extra| format!("{}\n", json!(extra))).collect()
    }

    fn history(&mut self, home: &Home, now: Timestamp) -> Option<Extra> {
        // Its engine logs a journal that cannot be read.
        let found = self.journal.read(home).ok()?;
        let is_own = |line: &&JournalLine| matches!(line, JournalLine::Step(step) if step.key.host().is_none());
        let mut bytes = 0;
        let fits = |line: &Value| {
            bytes += line.to_string().len();
            bytes < MOST_BYTES
        };
        let mut lines: Vec<_> =
            found.lines.iter().rev().filter(is_own).map(|line| json!(line)).take_while(fits).collect();
        lines.reverse();
        (!lines.is_empty()).then_some(Extra::History { now, is_backlog: found.are_all, lines })
    }
}

fn remote_gauges(gauges: &Gauges) -> RemoteGauges {
    let mut remote = RemoteGauges::default();
    for (key, &gauges) in gauges.sessions.iter().take(MOST_SESSIONS) {
        let (agent, id) = bounded_agent_and_id(key.origin(), key.id());
        remote.sessions.push(RemoteSessionGauges { agent, id, gauges });
    }
    for each in &gauges.limits {
        remote.limits.entry(each.agent.name().to_owned()).or_default().add([each.limit], Timestamp::MAX);
    }
    remote
}

impl Extra {
    /// `None` for any other message, and for one that cannot be read.
    pub(crate) fn read(line: &[u8]) -> Option<Self> {
        serde_json::from_slice(line).ok()
    }

    /// The near side's part. The message arrived at `now`.
    pub(crate) fn store(self, home: &Home, link: &str, now: Timestamp) -> Result<(), StoreError> {
        let (Self::History { now: far_now, .. } | Self::Gauges { now: far_now, .. }) = self;
        let on_our_clock = |moment: Timestamp| later(now, moment.duration_since(far_now)).min(now);
        match self {
            Self::Gauges { gauges, .. } => link_extras::write_gauges(home, link, &bounded(gauges, on_our_clock)),
            Self::History { is_backlog, lines, .. } => {
                let steps: Vec<_> = lines.iter().take(MOST_LINES).filter_map(step_of).collect();
                let Some(newest) = steps.last() else { return Ok(()) };
                let last_copied = link_extras::last_copied_line(home, link);
                let new = if is_backlog { not_yet_copied(&steps, last_copied, far_now) } else { steps.clone() };
                let here =
                    |step: Step| JournalLine::Step(Step { at: on_our_clock(step.at), key: step.key.on(link), ..step });
                if Config::load(home).0.history {
                    journal::append(home, &new.into_iter().map(here).collect::<Vec<_>>())?;
                }
                link_extras::write_last_copied_line(home, link, &JournalLine::Step(newest.clone()))
            }
        }
    }
}

/// With its names as the state has them. A far side can neither mark our history as seen, nor speak for another host.
fn step_of(line: &Value) -> Option<Step> {
    let JournalLine::Step(step) = JournalLine::deserialize(line).ok()? else { return None };
    let (agent, id) = bounded_agent_and_id(step.key.origin(), step.key.id());
    let folder = step.project_folder.as_deref().map(plain_text);
    Some(Step::new(&SessionKey::new(&agent, &id), folder.as_deref(), step.stage, step.at))
}

fn not_yet_copied(backlog: &[Step], last_copied: Option<JournalLine>, far_now: Timestamp) -> Vec<Step> {
    let last_copied = last_copied.and_then(|line| if let JournalLine::Step(step) = line { Some(step) } else { None });
    // By its place where it is still there, since lines are not in the order of their times.
    if let Some(position) = backlog.iter().rposition(|step| Some(step) == last_copied.as_ref()) {
        return backlog[position + 1..].to_vec();
    }
    let copied_until = last_copied.map(|step| step.at).filter(|&at| at <= far_now);
    let copied_until = copied_until.unwrap_or(later(far_now, -FIRST_BACKLOG));
    backlog.iter().filter(|step| step.at > copied_until).cloned().collect()
}

/// A reset time is the service's own, and so needs no moving.
fn bounded(mut gauges: RemoteGauges, on_our_clock: impl Fn(Timestamp) -> Timestamp) -> RemoteGauges {
    gauges.sessions.truncate(MOST_SESSIONS);
    for session in &mut gauges.sessions {
        (session.agent, session.id) = bounded_agent_and_id(&session.agent, &session.id);
    }
    let moved = |(agent, far): (String, Limits)| {
        let mut limits = Limits::default();
        let move_one = |it: Limit| {
            Limit::new(it.window_minutes, it.used_percent.into(), it.resets_at, on_our_clock(it.measured_at))
        };
        limits.add(far.iter().filter_map(move_one), Timestamp::MAX);
        (bounded_agent_and_id(&agent, "").0, limits)
    };
    RemoteGauges { limits: gauges.limits.into_iter().take(MOST_AGENTS).map(moved).collect(), ..gauges }
}

#[cfg(test)]
mod tests {
    use codogotchi_core::history::Stage;

    use super::*;

    fn at(second: i64) -> Timestamp {
        Timestamp::from_second(1_800_000_000 + second).unwrap()
    }

    fn write(home: &Home, id: &str, second: i64) {
        let step = Step::new(&SessionKey::new("codex", id), Some("/srv/shop"), Stage::Finished, at(second));
        journal::append(home, &[JournalLine::Step(step)]).unwrap();
    }

    /// The far side's clock is a day ahead.
    fn send(sender: &mut ExtrasSender, far: &Home, near: &Home, far_second: i64) {
        for line in sender.lines(far, &Gauges::default(), at(far_second)).lines() {
            Extra::read(line.as_bytes()).unwrap().store(near, "box", at(far_second - 86_400)).unwrap();
        }
    }

    fn copied(near: &Home) -> Vec<(String, i64)> {
        let step = |line| if let JournalLine::Step(step) = line { Some(step) } else { None };
        let steps = journal::Reader::default().read(near).unwrap().lines.into_iter().filter_map(step);
        let steps = steps.inspect(|step| assert_eq!(step.key.host(), Some("box")));
        steps.map(|step| (step.key.id().to_owned(), step.at.duration_since(at(-86_400)).as_secs())).collect()
    }

    #[test]
    fn each_line_is_copied_once_whatever_happens_to_the_connection() {
        let folders = [(); 2].map(|()| tempfile::tempdir().unwrap());
        let [far, near] = folders.each_ref().map(Home::at);
        write(&far, "last-week", -7 * 86_400);
        write(&far, "before", 0);
        let mut sender = ExtrasSender::default();
        send(&mut sender, &far, &near, 10);
        write(&far, "during", 20);
        journal::mark_seen(&far, at(21)).unwrap();
        send(&mut sender, &far, &near, 22);
        // It is found while the link is down, and bears the time of its last event.
        write(&far, "late", 5);
        send(&mut ExtrasSender::default(), &far, &near, 40);
        assert_eq!(copied(&near), [("before".into(), 0), ("during".into(), 20), ("late".into(), 5)]);

        journal::clear(&near, at(0)).unwrap();
        send(&mut ExtrasSender::default(), &far, &near, 50);
        assert_eq!(copied(&near), []);
        journal::clear(&far, at(60)).unwrap();
        write(&far, "after", 61);
        send(&mut sender, &far, &near, 62);
        assert_eq!(copied(&near), [("after".into(), 61)]);
    }

    #[test]
    fn a_far_side_writes_only_plain_steps_of_its_own() {
        let folder = tempfile::tempdir().unwrap();
        let near = Home::at(&folder);
        let step = json!({"at": at(99), "what": "failed", "agent": "a:b", "id": "x\ny", "host": "other"});
        let lines = vec![json!({"at": at(0), "what": "cleared"}), json!({"at": at(0), "what": "seen"}), json!(7), step];
        Extra::History { now: at(0), is_backlog: false, lines }.store(&near, "box", at(0)).unwrap();
        let expected = Step::new(&SessionKey::new("a_b", "x y").on("box"), None, Stage::Failed, at(0));
        assert_eq!(journal::Reader::default().read(&near).unwrap().lines, [JournalLine::Step(expected)]);
    }
}
