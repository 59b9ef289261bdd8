//! Processes on macOS, read through `libproc` and `sysctl`.
#![allow(unsafe_code)]

use std::ffi::c_int;
use std::path::PathBuf;
use std::time::{Duration, SystemTime};
use std::{io, mem, ptr};

use super::Facts;
use crate::Scope;

const MOST_CHILDREN: usize = 1024;
const MOST_DESCRIPTORS: usize = 16;

/// A Mac's name changes with its network, and it has no process namespaces.
pub fn scope() -> Option<Scope> {
    Some(Scope { host: "macos".to_owned(), ..Scope::default() })
}

pub fn own_parent() -> Option<u32> {
    Some(std::os::unix::process::parent_id())
}

/// `None` if no such process runs.
pub fn facts(pid: u32) -> io::Result<Option<Facts>> {
    // SAFETY: the struct is plain integers, for which zero is valid.
    let mut info: libc::proc_bsdinfo = unsafe { mem::zeroed() };
    let size = size_of_val(&info) as c_int;
    // SAFETY: the buffer is `size` bytes long.
    if unsafe { libc::proc_pidinfo(pid as c_int, libc::PROC_PIDTBSDINFO, 0, (&raw mut info).cast(), size) } != size {
        let error = io::Error::last_os_error();
        return if error.raw_os_error() == Some(libc::ESRCH) { Ok(None) } else { Err(error) };
    }
    let name: Vec<u8> = info.pbi_comm.iter().map(|&byte| byte as u8).take_while(|&byte| byte != 0).collect();
    Ok((info.pbi_status != libc::SZOMB).then(|| Facts {
        parent: info.pbi_ppid,
        started: info.pbi_start_tvsec * 1_000_000 + info.pbi_start_tvusec,
        name: String::from_utf8_lossy(&name).into_owned(),
    }))
}

/// The process's arguments, its program included.
pub fn arguments(pid: u32) -> Vec<String> {
    start_strings(pid, |count| 0..count)
}

pub fn program_path(pid: u32) -> Option<PathBuf> {
    let mut path = [0_u8; libc::PROC_PIDPATHINFO_MAXSIZE as usize];
    // SAFETY: the buffer's length goes with it.
    let length = unsafe { libc::proc_pidpath(pid as c_int, path.as_mut_ptr().cast(), path.len() as u32) };
    let path = path.get(..usize::try_from(length).ok()?).filter(|path| !path.is_empty())?;
    Some(String::from_utf8_lossy(path).into_owned().into())
}

pub fn environment(pid: u32) -> Vec<String> {
    start_strings(pid, |count| count..usize::MAX)
}

/// Some of the arguments and variables that a process began with, chosen by the number of arguments.
fn start_strings(pid: u32, choose: fn(usize) -> std::ops::Range<usize>) -> Vec<String> {
    let mut query = [libc::CTL_KERN, libc::KERN_PROCARGS2, pid as c_int];
    let mut length = 0;
    // SAFETY: the query has three items; with no buffer, only the length is written.
    unsafe { libc::sysctl(query.as_mut_ptr(), 3, ptr::null_mut(), &mut length, ptr::null_mut(), 0) };
    let mut buffer = vec![0_u8; length];
    // SAFETY: the buffer is `length` bytes long.
    if unsafe { libc::sysctl(query.as_mut_ptr(), 3, buffer.as_mut_ptr().cast(), &mut length, ptr::null_mut(), 0) } != 0
    {
        return Vec::new();
    }
    buffer.truncate(length);
    // A count, the executable's path, padding, the arguments and then the environment.
    let Some((count, strings)) = buffer.split_first_chunk() else { return Vec::new() };
    let words = strings.split(|&byte| byte == 0).skip(1).skip_while(|word| word.is_empty());
    let chosen = choose(u32::from_ne_bytes(*count) as usize);
    words.take(chosen.end).skip(chosen.start).map(|word| String::from_utf8_lossy(word).into_owned()).collect()
}

pub fn children(parent: u32) -> Vec<(u32, Facts)> {
    let mut pids = [0_u32; MOST_CHILDREN];
    // SAFETY: the buffer's length in bytes goes with it.
    unsafe { libc::proc_listchildpids(parent as c_int, pids.as_mut_ptr().cast(), size_of_val(&pids) as c_int) };
    pids.into_iter().take_while(|&pid| pid != 0).filter_map(|pid| Some((pid, facts(pid).ok()??))).collect()
}

pub fn age(started: u64) -> Option<Duration> {
    SystemTime::UNIX_EPOCH.elapsed().ok()?.checked_sub(Duration::from_micros(started))
}

/// Hooks, status lines and MCP servers get their input from the agent through a pipe. Commands get none.
pub fn reads_from_parent(pid: u32) -> bool {
    let mut list = [libc::proc_fdinfo { proc_fd: -1, proc_fdtype: 0 }; MOST_DESCRIPTORS];
    let size = size_of_val(&list) as c_int;
    // SAFETY: the buffer is `size` bytes long.
    unsafe { libc::proc_pidinfo(pid as c_int, libc::PROC_PIDLISTFDS, 0, list.as_mut_ptr().cast(), size) };
    let piped = [libc::PROX_FDTYPE_PIPE, libc::PROX_FDTYPE_SOCKET];
    list.iter().any(|descriptor| descriptor.proc_fd == 0 && piped.contains(&(descriptor.proc_fdtype as c_int)))
}
