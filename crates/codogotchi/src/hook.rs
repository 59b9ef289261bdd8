//! One hook call: a payload on stdin becomes a change to a session file.
//!
//! Agents take any other exit code than 0, and any stray output, as an order. So every fault here is silent.

use std::ffi::OsString;
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;
use std::{env, panic, process, thread};

use codogotchi_agents::{Call, Connection, Setup, read_payload, reply};
use codogotchi_core::agent::Agent;
use codogotchi_core::event::{Event, EventKind};
use codogotchi_store::{Config, Home};
use jiff::Timestamp;

const NAME: &str = "codogotchi-hook";
const USAGE: &str = "\
Usage: codogotchi-hook [--agent AGENT] [--event NAME] [--home FOLDER] < PAYLOAD

Coding agents call this with one JSON payload. `codogotchi hooks install` tells them to.";

/// How long the payload may take to arrive.
const INPUT_PATIENCE: Duration = Duration::from_millis(900);
/// How much longer everything else may take. Together they stay below the timeout that agents are given.
const WORK_PATIENCE: Duration = Duration::from_secs(3);

/// Whether bytes have arrived since the watchdog last looked.
static MOVING: AtomicBool = AtomicBool::new(false);
static READING: AtomicBool = AtomicBool::new(true);

/// The hook's arguments, if the main program was called as `codogotchi hook` or is a copy under the hook's name.
pub fn requested() -> Option<impl Iterator<Item = OsString>> {
    let mut arguments = env::args_os().peekable();
    let is_copy = Path::new(&arguments.next()?).file_stem().is_some_and(|name| name.eq_ignore_ascii_case(NAME));
    (arguments.next_if(|word| word == "hook").is_some() || is_copy).then_some(arguments)
}

pub fn main(arguments: impl Iterator<Item = OsString>) -> ExitCode {
    panic::set_hook(Box::new(|_| {}));
    let arguments: Vec<OsString> = arguments.collect();
    let _ = panic::catch_unwind(|| match arguments.as_slice() {
        [only] if only == "--version" => say(&format!("{NAME} {}", env!("CARGO_PKG_VERSION"))),
        // Only for a person: an agent would show it to its model.
        [only] if (only == "--help" || only == "-h") && io::stdout().is_terminal() => say(USAGE),
        _ => run(Options::parse(&arguments)),
    });
    ExitCode::SUCCESS
}

#[derive(Default)]
struct Options {
    agent: Option<Agent>,
    event: Option<String>,
    home: Option<PathBuf>,
}

impl Options {
    /// Ignores what it does not know, which a later version's settings may hold.
    fn parse(arguments: &[OsString]) -> Self {
        let mut options = Self::default();
        for (index, argument) in arguments.iter().enumerate() {
            let argument = argument.to_string_lossy();
            let next = arguments.get(index + 1).map(|value| value.to_string_lossy());
            match argument.split_once('=').or(next.as_deref().map(|value| (&*argument, value))) {
                Some(("--agent", name)) => options.agent = name.parse().ok(),
                Some(("--event", name)) => options.event = Some(name.to_owned()),
                Some(("--home", folder)) => options.home = Some(folder.into()),
                _ => {}
            }
        }
        options.agent = options.agent.or_else(|| env::var("CODOGOTCHI_ORIGIN").ok()?.parse().ok());
        options
    }
}

fn run(options: Options) {
    // First if it can be, so that no fault can keep it from the agent.
    let early_reply = options.agent.zip(options.event.as_deref()).map_or("", |(agent, event)| reply(agent, event));
    say(early_reply);
    start_watchdog();
    let payload = read_payload(io::stdin().lock(), || MOVING.store(true, Ordering::Relaxed));
    READING.store(false, Ordering::Relaxed);

    let home = options.home.map(Home::at).or_else(|| Home::locate().ok());
    let rules = || home.as_ref().map(|home| Config::load(home).0.shell_rules).unwrap_or_default();
    let call = Call::new(options.agent, options.event.as_deref(), &payload, &rules);
    if early_reply.is_empty() {
        say(call.reply());
    }
    let Some(home) = &home else { return };
    let setup = || Setup::new(home.path(), &home.hook_binary());
    let is_connected = |agent| matches!(setup().and_then(|setup| setup.connection(agent)), Ok(Connection::Connected));
    let record = |event: &Event| {
        let _ = codogotchi_store::record(home, event, codogotchi_process::find_agent(event.agent), Timestamp::now());
    };
    for event in call.events(is_connected) {
        record(&event);
        // Otherwise a tool that was interrupted would seem to run for as long as its agent lives.
        if event.kind == EventKind::Prompt && setup().is_ok_and(|setup| setup.lacks_interrupt_hook(event.agent)) {
            record(&Event { kind: EventKind::InterruptUnheard, ..event });
        }
    }
}

fn say(line: &str) {
    if !line.is_empty() {
        let _ = writeln!(io::stdout(), "{line}");
    }
}

/// Ends the process if its input falls silent, or if anything at all, such as a stalled disk, holds it up.
fn start_watchdog() {
    let _ = thread::Builder::new().stack_size(64 << 10).spawn(|| {
        thread::sleep(INPUT_PATIENCE / 2);
        MOVING.store(false, Ordering::Relaxed);
        thread::sleep(INPUT_PATIENCE / 2);
        if MOVING.load(Ordering::Relaxed) || !READING.load(Ordering::Relaxed) {
            thread::sleep(WORK_PATIENCE);
        }
        process::exit(0);
    });
}
