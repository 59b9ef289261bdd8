//! One run of a link's command.

use std::io::{self, Read, Write};
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};
use std::{env, thread};

use codogotchi_files::plain_text;
use codogotchi_process::Helper;

use crate::stream::{Decoder, Message, State, StreamError};

/// All that we ever send. As input to `sh` it needs no quoting, which ssh, docker and WSL each undo differently.
const START: &str =
    "PATH=\"$PATH:$HOME/.local/bin:$HOME/.cargo/bin:/usr/local/bin:/opt/homebrew/bin\"; exec codogotchi link serve\n";
const NOT_FOUND: i32 = 127;
const FIRST_ANSWER: Duration = Duration::from_secs(30);
const MISSED_BEATS: u32 = 3;
/// How long a command that has closed its output gets to say why.
const LAST_WORDS: Duration = Duration::from_secs(2);
/// One read in each such pause caps what a flood can cost us.
const PAUSE: Duration = Duration::from_millis(50);
const READ_SIZE: usize = 64 << 10;
const COMPLAINT_KEPT: usize = 1000;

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

pub enum Event {
    /// Empty at the end.
    Output(Vec<u8>),
    Complaint(Vec<u8>),
    Stop,
}

pub struct Channel {
    helper: Helper,
    events: Receiver<Event>,
    decoder: Decoder,
    complaint: Vec<u8>,
    complaint_is_whole: bool,
}

/// Connects, and returns the far side's first state.
pub fn try_once(command: &[String]) -> Result<State, LinkError> {
    let mut channel = Channel::open(command, mpsc::channel())?;
    let deadline = Instant::now() + FIRST_ANSWER;
    while Instant::now() < deadline {
        if let Some(state) = channel.hear()? {
            return Ok(state);
        }
    }
    Err(LinkError::Silent(FIRST_ANSWER))
}

impl Channel {
    /// A clone of the sender can stop it.
    pub fn open(words: &[String], (sender, events): (Sender<Event>, Receiver<Event>)) -> Result<Self, LinkError> {
        let program = words.first().map_or("", String::as_str);
        let failed = |cause| LinkError::Start { program: program.to_owned(), cause };
        let needs_start = !words.join(" ").ends_with("link serve");
        let mut command = Command::new(program);
        command.args(words.iter().skip(1)).args(needs_start.then_some("sh"));
        // The same for `link add` as for a pet that the desktop starts.
        if let Some(home) = env::home_dir().filter(|home| home.is_dir()) {
            command.current_dir(home);
        }
        // Each retry would open another password dialog.
        command.env("SSH_ASKPASS_REQUIRE", "never");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut helper = Helper::start(&mut command).map_err(failed)?;
        let child = helper.child();
        // The input stays open: its end tells the far side that we have gone, even if we were killed.
        if let Some(input) = child.stdin.as_mut().filter(|_| needs_start) {
            let _ = input.write_all(START.as_bytes());
        }
        forward(child.stdout.take(), Event::Output, sender.clone()).map_err(failed)?;
        forward(child.stderr.take(), Event::Complaint, sender).map_err(failed)?;
        Ok(Self { helper, events, decoder: Decoder::default(), complaint: Vec::new(), complaint_is_whole: false })
    }

    /// How long the far side may be silent.
    pub fn patience(&self) -> Duration {
        self.decoder.heartbeat().map_or(FIRST_ANSWER, |heartbeat| heartbeat * MISSED_BEATS)
    }

    /// Waits for a sign of life, which has the newest state if that changed.
    pub fn hear(&mut self) -> Result<Option<State>, LinkError> {
        let began = Instant::now();
        loop {
            let patience = self.patience();
            match self.next_before(began + patience).ok_or(LinkError::Silent(patience))? {
                Event::Output(bytes) if bytes.is_empty() => return Err(self.explain_end()),
                Event::Output(bytes) => {
                    let messages = self.decoder.feed(&bytes)?;
                    if !messages.is_empty() {
                        return Ok(messages.into_iter().rev().find_map(|message| match message {
                            Message::State(state) => Some(state),
                            Message::Beat => None,
                        }));
                    }
                }
                Event::Complaint(bytes) => self.note(&bytes),
                Event::Stop => return Err(LinkError::Stopped),
            }
        }
    }

    fn next_before(&self, deadline: Instant) -> Option<Event> {
        self.events.recv_timeout(deadline.checked_duration_since(Instant::now())?).ok()
    }

    fn note(&mut self, complaint: &[u8]) {
        self.complaint_is_whole = complaint.is_empty();
        self.complaint.extend_from_slice(complaint);
        self.complaint.drain(..self.complaint.len().saturating_sub(COMPLAINT_KEPT));
    }

    fn explain_end(&mut self) -> LinkError {
        let deadline = Instant::now() + LAST_WORDS;
        while !self.complaint_is_whole
            && let Some(Event::Complaint(bytes)) = self.next_before(deadline)
        {
            self.note(&bytes);
        }
        let status = self.helper.wait_until(deadline);
        let complaint = String::from_utf8_lossy(&self.complaint);
        let last_line = complaint.lines().map(str::trim).rfind(|line| !line.is_empty());
        let reason = match (last_line, status) {
            (Some(line), _) => plain_text(&format!("{:.200}", line.trim_end_matches('.'))),
            (None, Some(status)) => format!("the command ended ({status})"),
            (None, None) => "the command closed its output".to_owned(),
        };
        match status.and_then(|status| status.code()) {
            Some(NOT_FOUND) => LinkError::NotInstalled(reason),
            _ => LinkError::Ended(reason),
        }
    }
}

fn forward(
    source: Option<impl Read + Send + 'static>,
    event: fn(Vec<u8>) -> Event,
    sender: Sender<Event>,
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
