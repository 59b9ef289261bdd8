//! Processes on Linux, read from `/proc`.

use std::fs::{self, File};
use std::io::{self, Read};
use std::os::unix::fs::FileTypeExt;
use std::path::PathBuf;
use std::time::Duration;

use rustix::io::Errno;
use rustix::time::{ClockId, clock_gettime};

use super::Facts;
use crate::Scope;

/// One read of a file in `/proc`, which gives all of it that fits.
fn read_start(path: &str) -> io::Result<String> {
    let mut buffer = [0; 2048];
    let length = File::open(path)?.read(&mut buffer)?;
    Ok(String::from_utf8_lossy(&buffer[..length]).into_owned())
}

pub fn scope() -> Option<Scope> {
    // A `/proc` that belongs to another namespace numbers processes differently.
    if fs::read_link("/proc/self").ok()?.to_str()?.parse() != Ok(std::process::id()) {
        return None;
    }
    Some(Scope {
        host: rustix::system::uname().nodename().to_string_lossy().into_owned(),
        boot: read_start("/proc/sys/kernel/random/boot_id").unwrap_or_default().trim().to_owned(),
        namespace: fs::read_link("/proc/self/ns/pid").unwrap_or_default().to_string_lossy().into_owned(),
    })
}

pub fn own_parent() -> Option<u32> {
    Some(std::os::unix::process::parent_id())
}

/// `None` if no such process runs.
pub fn facts(pid: u32) -> io::Result<Option<Facts>> {
    let stat = match read_start(&format!("/proc/{pid}/stat")) {
        Err(error) if matches!(Errno::from_io_error(&error), Some(Errno::NOENT | Errno::SRCH)) => return Ok(None),
        read => read?,
    };
    let parse = || {
        // The name may hold anything, brackets and spaces included.
        let (name, rest) = stat.split_once('(')?.1.rsplit_once(") ")?;
        let mut fields = rest.split(' ');
        let has_ended = matches!(fields.next()?, "Z" | "X");
        let facts =
            Facts { parent: fields.next()?.parse().ok()?, started: fields.nth(17)?.parse().ok()?, name: name.into() };
        Some((!has_ended).then_some(facts))
    };
    parse().ok_or_else(|| io::ErrorKind::InvalidData.into())
}

/// The first of the process's arguments, its program included.
pub fn arguments(pid: u32) -> Vec<String> {
    read_start(&format!("/proc/{pid}/cmdline")).unwrap_or_default().split_terminator('\0').map(str::to_owned).collect()
}

pub fn program_path(pid: u32) -> Option<PathBuf> {
    fs::read_link(format!("/proc/{pid}/exe")).ok()
}

pub fn environment(pid: u32) -> Vec<String> {
    let bytes = fs::read(format!("/proc/{pid}/environ")).unwrap_or_default();
    String::from_utf8_lossy(&bytes).split_terminator('\0').map(str::to_owned).collect()
}

pub fn children(parent: u32) -> Vec<(u32, Facts)> {
    let numbered = |folder: &str| {
        let entries = fs::read_dir(folder).into_iter().flatten().flatten();
        entries.filter_map(|entry| entry.file_name().to_str()?.parse::<u32>().ok()).collect::<Vec<_>>()
    };
    let of_thread = |thread| fs::read_to_string(format!("/proc/{parent}/task/{thread}/children"));
    // Not every kernel lists children.
    let candidates = if of_thread(parent).is_ok() {
        let lists: String = numbered(&format!("/proc/{parent}/task")).into_iter().flat_map(of_thread).collect();
        lists.split_whitespace().flat_map(str::parse).collect()
    } else {
        numbered("/proc")
    };
    let with_facts = candidates.into_iter().filter_map(|pid| Some((pid, facts(pid).ok()??)));
    with_facts.filter(|(_, facts)| facts.parent == parent).collect()
}

pub fn age(started: u64) -> Option<Duration> {
    let since_boot = Duration::try_from(clock_gettime(ClockId::Boottime)).ok()?;
    since_boot.checked_sub(Duration::from_secs_f64(started as f64 / rustix::param::clock_ticks_per_second() as f64))
}

/// Hooks, status lines and MCP servers get their input from the agent through a pipe. Commands get none.
pub fn reads_from_parent(pid: u32) -> bool {
    let input = fs::metadata(format!("/proc/{pid}/fd/0"));
    input.is_ok_and(|input| input.file_type().is_fifo() || input.file_type().is_socket())
}
