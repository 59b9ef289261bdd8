//! Runs a link's command once, such as `ssh host`, and reads the far side's messages from its output.

use std::io::{self, Read, Write};
use std::process::Stdio;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::{Duration, Instant};

use codogotchi_core::remote::NamesBySession;
use codogotchi_files::plain_text;
use codogotchi_process::Helper;

use crate::extras::Extra;
use crate::far_call::{FarCall, SERVE};
use crate::stream::{Decoder, Message, State, StreamError};

const EXIT_CODE_NOT_FOUND: i32 = 127;
const FIRST_MESSAGE_TIMEOUT: Duration = Duration::from_secs(30);
const MISSED_HEARTBEATS: u32 = 3;
/// How long a command that has closed its output gets to say why.
const EXIT_TIMEOUT: Duration = Duration::from_secs(2);
/// One read in each such pause caps what a flood can cost us.
const PAUSE: Duration = Duration::from_millis(50);
const READ_SIZE: usize = 64 << 10;
const STDERR_BYTES_KEPT: usize = 1000;

#[derive(Debug, thiserror::Error)]
pub enum LinkError {
    #[error("cannot start {}: {cause}", plain_text(program))]
    Start { program: String, cause: io::Error },
    #[error("{0}; install codogotchi there, in ~/.local/bin, ~/.cargo/bin or on the PATH")]
    NotInstalled(String),
    #[error("{0}")]
    Ended(String),
    #[error("the far side has said nothing for {} s", .0.as_secs())]
    Silent(Duration),
    #[error(transparent)]
    Stream(#[from] StreamError),
    #[error("the link was stopped")]
    Stopped,
}

pub enum CommandEvent {
    /// Empty at the end.
    Stdout(Vec<u8>),
    Stderr(Vec<u8>),
    Stop,
}

pub struct LinkCommand {
    helper: Helper,
    events: Receiver<CommandEvent>,
    decoder: Decoder,
    stderr: Vec<u8>,
    stderr_has_ended: bool,
    /// When the first state must have come. `None` once it has.
    first_state_due: Option<Instant>,
}

/// Connects, and returns the far side's first state.
pub fn try_once(command: &[String]) -> Result<State, LinkError> {
    let (sender, events) = mpsc::channel();
    let mut running = LinkCommand::start(command, sender, events)?;
    loop {
        if let Some(state) = running.receive()? {
            return Ok(state);
        }
    }
}

impl LinkCommand {
    /// `sender` and `events` are the ends of one channel. A clone of the sender can stop the command.
    pub fn start(
        words: &[String],
        sender: Sender<CommandEvent>,
        events: Receiver<CommandEvent>,
    ) -> Result<Self, LinkError> {
        let program = words.first().map_or("", String::as_str);
        let failed = |cause| LinkError::Start { program: program.to_owned(), cause };
        let call = FarCall::new(words, SERVE);
        let mut command = call.command();
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut helper = Helper::start(&mut command).map_err(failed)?;
        let child = helper.child();
        // The input stays open: its end tells the far side that we have gone, even if we were killed.
        if let (Some(script), Some(input)) = (call.script, &mut child.stdin) {
            let _ = input.write_all(format!("{script}\n").as_bytes());
        }
        forward_on_thread(child.stdout.take(), CommandEvent::Stdout, sender.clone()).map_err(failed)?;
        forward_on_thread(child.stderr.take(), CommandEvent::Stderr, sender).map_err(failed)?;
        let first_state_due = Some(Instant::now() + FIRST_MESSAGE_TIMEOUT);
        let decoder = Decoder::default();
        Ok(Self { helper, events, decoder, stderr: Vec::new(), stderr_has_ended: false, first_state_due })
    }

    /// How long the far side may be silent.
    pub fn silence_timeout(&self) -> Duration {
        self.decoder.heartbeat().map_or(FIRST_MESSAGE_TIMEOUT, |heartbeat| heartbeat * MISSED_HEARTBEATS)
    }

    /// Those of the newest state's sessions.
    pub const fn names(&self) -> &NamesBySession {
        self.decoder.names()
    }

    pub fn take_extras(&mut self) -> Vec<Extra> {
        self.decoder.take_extras()
    }

    /// Waits for a message. Returns the newest state, or `None` after only a heartbeat.
    pub fn receive(&mut self) -> Result<Option<State>, LinkError> {
        let began = Instant::now();
        loop {
            let deadline = self.first_state_due.unwrap_or(began + self.silence_timeout());
            match self.next_before(deadline).ok_or_else(|| self.timeout_error())? {
                CommandEvent::Stdout(bytes) if bytes.is_empty() => return Err(self.exit_error()),
                CommandEvent::Stdout(bytes) => {
                    let messages = self.decoder.feed(&bytes)?;
                    // A far side sends its state straight after its greeting, so heartbeats gain it no time.
                    let limit = Instant::now() + self.silence_timeout();
                    self.first_state_due = self.first_state_due.map(|due| due.min(limit));
                    if !messages.is_empty() {
                        let state = messages.into_iter().rev().find_map(|message| match message {
                            Message::State(state) => Some(state),
                            Message::Beat => None,
                        });
                        self.first_state_due = self.first_state_due.filter(|_| state.is_none());
                        return Ok(state);
                    }
                }
                CommandEvent::Stderr(bytes) => self.keep_stderr(&bytes),
                CommandEvent::Stop => return Err(LinkError::Stopped),
            }
        }
    }

    fn timeout_error(&self) -> LinkError {
        if self.first_state_due.is_some() && self.decoder.heartbeat().is_some() {
            let reason =
                "the far side answers, but never sends its sessions; install the same codogotchi on both sides";
            return LinkError::Ended(reason.to_owned());
        }
        LinkError::Silent(self.silence_timeout())
    }

    fn next_before(&self, deadline: Instant) -> Option<CommandEvent> {
        self.events.recv_timeout(deadline.checked_duration_since(Instant::now())?).ok()
    }

    fn keep_stderr(&mut self, bytes: &[u8]) {
        self.stderr_has_ended = bytes.is_empty();
        self.stderr.extend_from_slice(bytes);
        self.stderr.drain(..self.stderr.len().saturating_sub(STDERR_BYTES_KEPT));
    }

    fn exit_error(&mut self) -> LinkError {
        let deadline = Instant::now() + EXIT_TIMEOUT;
        while !self.stderr_has_ended
            && let Some(CommandEvent::Stderr(bytes)) = self.next_before(deadline)
        {
            self.keep_stderr(&bytes);
        }
        let status = self.helper.wait_until(deadline);
        let stderr = String::from_utf8_lossy(&self.stderr);
        let last_line = stderr.lines().map(str::trim).rfind(|line| !line.is_empty());
        let reason = match (last_line, status) {
            (Some(line), _) => plain_text(&format!("{:.200}", line.trim_end_matches('.'))),
            (None, Some(status)) => format!("the command ended ({status})"),
            (None, None) => "the command closed its output".to_owned(),
        };
        match status.and_then(|status| status.code()) {
            Some(EXIT_CODE_NOT_FOUND) => LinkError::NotInstalled(reason),
            _ => LinkError::Ended(reason),
        }
    }
}

fn forward_on_thread(
    source: Option<impl Read + Send + 'static>,
    event: fn(Vec<u8>) -> CommandEvent,
    sender: Sender<CommandEvent>,
) -> io::Result<()> {
    let mut source = source.ok_or(io::ErrorKind::BrokenPipe)?;
    let read = move || {
        let mut buffer = vec![0; READ_SIZE];
        loop {
            let length = match source.read(&mut buffer) {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                read => read.unwrap_or(0),
            };
            if sender.send(event(buffer[..length].to_vec())).is_err() || length == 0 {
                return;
            }
            thread::sleep(PAUSE);
        }
    };
    thread::Builder::new().name("link-reader".into()).spawn(read).map(drop)
}
