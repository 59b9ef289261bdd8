//! The far side of a link: `link serve`, which writes this machine's sessions to its output.

use std::io::{self, Read, Write};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use codogotchi_core::overview::order;
use codogotchi_core::remote::{NamesBySession, RemoteGate, RemoteSession};
use codogotchi_engine::{Engine, EngineState, SessionStatus, Snapshot};
use codogotchi_store::Home;
use codogotchi_store::gates::GateNotice;
use jiff::Timestamp;

use crate::extras::ExtrasSender;
use crate::stream::{MOST_SESSIONS, Message, State, bounded_agent_and_id, greeting};

const HEARTBEAT: Duration = Duration::from_secs(20);
/// A burst of events becomes one message, and a far side never sends faster than the near side reads.
const PAUSE: Duration = Duration::from_millis(50);
const PAUSE_PER_BYTE: Duration = Duration::from_micros(2);

enum Wake {
    EngineChanged,
    InputEnded,
}

/// Writes this machine's state, now and at every change, until `input` ends. What `input` holds is never looked at.
pub fn serve(home: Home, mut input: impl Read + Send + 'static, mut output: impl Write) -> io::Result<()> {
    let (waker, wakes) = mpsc::channel();
    let input_waker = waker.clone();
    thread::Builder::new().spawn(move || {
        let _ = io::copy(&mut input, &mut io::sink());
        input_waker.send(Wake::InputEnded)
    })?;
    let mut engine = Engine::open(home);
    // Two machines that link to each other would otherwise echo for ever.
    engine.ignore_links();
    engine.watch(move || _ = waker.send(Wake::EngineChanged));
    output.write_all(greeting(HEARTBEAT).as_bytes())?;
    let mut sent: Option<(State, NamesBySession)> = None;
    let mut heartbeat_at = Instant::now();
    let mut extras = ExtrasSender::default();
    loop {
        let now = Timestamp::now();
        engine.update(now);
        let EngineState { snapshot, gauges, .. } = engine.state(now);
        let extra_lines = extras.lines(engine.home(), &gauges, now);
        let (names, (state, next_change)) = (names_of(&snapshot), state_of(snapshot, now));
        let has_changed = sent.as_ref().is_none_or(|(sent, sent_names)| {
            (&sent.sessions, &sent.gate, sent_names) != (&state.sessions, &state.gate, &names)
        });
        if has_changed || !extra_lines.is_empty() || heartbeat_at <= Instant::now() {
            let mut lines = if has_changed {
                let (state, names) = sent.insert((state, names));
                Message::State(state.clone()).line_with_names(names)
            } else {
                Message::Beat.line()
            };
            lines.push_str(&extra_lines);
            output.write_all(lines.as_bytes())?;
            output.flush()?;
            heartbeat_at = Instant::now() + HEARTBEAT;
            thread::sleep(PAUSE.max(PAUSE_PER_BYTE * lines.len() as u32));
        }
        let until_heartbeat = heartbeat_at.saturating_duration_since(Instant::now());
        let until_change = next_change.map(|at| at.duration_since(Timestamp::now()).try_into().unwrap_or_default());
        let wake = wakes.recv_timeout(until_change.unwrap_or(until_heartbeat).min(until_heartbeat)).ok();
        if wake.into_iter().chain(wakes.try_iter()).any(|wake| matches!(wake, Wake::InputEnded)) {
            return Ok(());
        }
    }
}

fn names_of(Snapshot { sessions, .. }: &Snapshot) -> NamesBySession {
    let keys = sessions.iter().map(|session| &session.key);
    keys.map(|key| (bounded_agent_and_id(key.origin(), key.id()), sessions.names(key).into())).collect()
}

/// If there are too many, a session that is blocked or needs you is never the one left out.
fn state_of(snapshot: Snapshot, now: Timestamp) -> (State, Option<Timestamp>) {
    let session = |SessionStatus { key, project_folder, view, .. }: &SessionStatus| {
        RemoteSession::new(key.origin(), key.id(), project_folder.as_deref(), view)
    };
    let (mut first, others): (Vec<_>, Vec<_>) =
        snapshot.sessions.iter().partition(|it| it.view.is_blocked_or_needs_you());
    first.sort_by_key(|session| order::by_turn(&session.view));
    let sessions = first.into_iter().chain(others).take(MOST_SESSIONS).map(session).collect();
    let gate = |GateNotice { gate, since, expires_at, ticket }| RemoteGate { gate, since, expires_at, ticket };
    (State { now, sessions, gate: snapshot.gate.map(gate) }.bounded(), snapshot.next_change)
}
