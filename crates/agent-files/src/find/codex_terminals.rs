//! Which terminal shows which thread of Codex's daemon.
//!
//! Only the daemon knows, and connecting to it would change the user's requests. So it goes by folders and times.

use std::path::PathBuf;

use codogotchi_core::time::later;
use codogotchi_process::{AgentProcess, ProcessId};
use jiff::{SignedDuration, Timestamp};

use super::started_at;

const CLOCK_ERROR: SignedDuration = SignedDuration::from_millis(100);
/// Commands of Codex that show no thread.
const OTHER_COMMANDS: &[&str] = &["login", "mcp", "mcp-server", "sandbox"];

pub(super) struct Thread {
    pub id: String,
    pub opened_at: Timestamp,
    /// `None` until its first prompt.
    pub folder: Option<PathBuf>,
    pub may_have_terminal: bool,
    pub is_from_terminal: bool,
    /// What an earlier search found.
    pub earlier_terminal: Option<ProcessId>,
}

pub(super) struct Terminal {
    pub process: ProcessId,
    pub started_at: Timestamp,
    pub folder: Option<PathBuf>,
    /// The word after `resume`.
    pub resumed: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Owner {
    Terminal(ProcessId),
    Closed,
    /// An app or an editor shows it.
    Other,
}

impl Terminal {
    pub fn of(process: &AgentProcess) -> Option<Self> {
        let arguments = &process.arguments;
        if arguments.get(1).is_some_and(|command| OTHER_COMMANDS.contains(&command.as_str())) {
            return None;
        }
        let after =
            |flags: &[&str]| arguments.windows(2).find(|pair| flags.contains(&pair[0].as_str())).map(|pair| &pair[1]);
        let chosen = after(&["-C", "--cd"]).map_or(".", String::as_str);
        Some(Self {
            process: process.id.clone(),
            started_at: started_at(&process.id)?,
            folder: process.working_folder().and_then(|folder| folder.join(chosen).canonicalize().ok()),
            resumed: after(&["resume"]).cloned(),
        })
    }

    fn may_show(&self, thread: &Thread) -> bool {
        match (&self.folder, &thread.folder) {
            (Some(ours), Some(theirs)) => ours == theirs || theirs.canonicalize().is_ok_and(|theirs| *ours == theirs),
            _ => true,
        }
    }

    fn started_before(&self, thread: &Thread) -> bool {
        self.started_at <= later(thread.opened_at, CLOCK_ERROR)
    }
}

/// One owner for each thread, in their order.
pub(super) fn assign(threads: &[Thread], terminals: &[Terminal]) -> Vec<Owner> {
    let mut oldest_first: Vec<_> = (0..threads.len()).filter(|&index| threads[index].may_have_terminal).collect();
    oldest_first.sort_by_key(|&index| threads[index].opened_at);
    let mut free: Vec<_> = terminals.iter().collect();
    free.sort_by_key(|terminal| terminal.started_at);
    let mut owners = vec![None; threads.len()];
    // Surest first. Each takes the newest terminal that fits and has no thread yet.
    let rules: [fn(&Terminal, &Thread) -> bool; 5] = [
        |terminal, thread| thread.earlier_terminal.as_ref() == Some(&terminal.process),
        |terminal, thread| terminal.resumed.as_ref() == Some(&thread.id),
        |terminal, thread| is_unclaimed(thread) && terminal.may_show(thread) && terminal.started_before(thread),
        // It has attached to a thread that was open before it, or has been given another folder.
        |terminal, thread| thread.is_from_terminal && terminal.may_show(thread),
        |terminal, thread| thread.is_from_terminal && is_unclaimed(thread) && terminal.started_before(thread),
    ];
    for fits in rules {
        for &index in &oldest_first {
            if owners[index].is_none()
                && let Some(position) = free.iter().rposition(|terminal| fits(terminal, &threads[index]))
            {
                owners[index] = Some(Owner::Terminal(free.remove(position).process.clone()));
            }
        }
    }
    let owners = owners.into_iter().zip(threads);
    owners.map(|(owner, thread)| owner.unwrap_or_else(|| owner_of_leftover(thread, terminals))).collect()
}

/// For a thread that has got no terminal of its own.
fn owner_of_leftover(thread: &Thread, terminals: &[Terminal]) -> Owner {
    if !thread.may_have_terminal || !thread.is_from_terminal {
        return Owner::Other;
    }
    // After `/new` a terminal has two threads for a while. To call one closed in error would hide its requests.
    let fitting = terminals.iter().filter(|terminal| terminal.may_show(thread) && terminal.started_before(thread));
    match fitting.max_by_key(|terminal| terminal.started_at) {
        Some(terminal) if thread.earlier_terminal.as_ref().is_none_or(|earlier| *earlier == terminal.process) => {
            Owner::Terminal(terminal.process.clone())
        }
        _ => Owner::Closed,
    }
}

/// Whether it has had no terminal yet, and may be a terminal's.
fn is_unclaimed(thread: &Thread) -> bool {
    thread.earlier_terminal.is_none() && (thread.is_from_terminal || thread.folder.is_none())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn process(pid: u32) -> ProcessId {
        serde_json::from_value(serde_json::json!({ "pid": pid, "started": 1 })).unwrap()
    }

    fn terminal(pid: u32, started: i64, folder: &str) -> Terminal {
        let started_at = Timestamp::from_second(started).unwrap();
        Terminal { process: process(pid), started_at, folder: Some(folder.into()), resumed: None }
    }

    fn thread(opened: i64, folder: &str, earlier: Option<u32>) -> Thread {
        Thread {
            id: opened.to_string(),
            opened_at: Timestamp::from_second(opened).unwrap(),
            folder: Some(folder.into()),
            may_have_terminal: true,
            is_from_terminal: true,
            earlier_terminal: earlier.map(process),
        }
    }

    fn shown_by(pid: u32) -> Owner {
        Owner::Terminal(process(pid))
    }

    #[test]
    fn terminals_in_one_folder_are_told_apart_by_their_start() {
        let terminals = [terminal(1, 10, "/shop"), terminal(2, 20, "/shop"), terminal(3, 20, "/blog")];
        let threads = [thread(22, "/shop", None), thread(21, "/blog", None), thread(11, "/shop", None)];
        assert_eq!(assign(&threads, &terminals), [shown_by(2), shown_by(3), shown_by(1)]);
    }

    #[test]
    fn a_thread_whose_terminal_has_gone_does_not_take_another() {
        let threads = [thread(11, "/shop", Some(1)), thread(21, "/shop", Some(2))];
        assert_eq!(assign(&threads, &[terminal(1, 10, "/shop")]), [shown_by(1), Owner::Closed]);
        let threads = [thread(11, "/shop", None), thread(21, "/shop", None)];
        assert_eq!(assign(&threads, &[terminal(2, 20, "/shop")]), [Owner::Closed, shown_by(2)]);
    }

    #[test]
    fn a_new_thread_and_a_resumed_one_find_their_terminal() {
        let threads = [thread(11, "/shop", Some(1)), thread(90, "/shop", None)];
        assert_eq!(assign(&threads, &[terminal(1, 10, "/shop")]), [shown_by(1), shown_by(1)]);
        assert_eq!(assign(&[thread(11, "/shop", Some(1))], &[terminal(5, 50, "/shop")]), [shown_by(5)]);
        let resumed = Terminal { resumed: Some("11".into()), ..terminal(5, 50, "/elsewhere") };
        assert_eq!(assign(&[thread(11, "/shop", Some(1))], &[resumed]), [shown_by(5)]);
    }

    #[test]
    fn a_thread_of_an_app_needs_no_terminal() {
        let of_app = Thread { is_from_terminal: false, ..thread(11, "/shop", None) };
        assert_eq!(assign(&[of_app], &[terminal(1, 10, "/shop")]), [Owner::Other]);
    }
}
