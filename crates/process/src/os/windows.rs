//! Processes on Windows, read through process handles and snapshots.
#![allow(unsafe_code)]

use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
use std::path::PathBuf;
use std::time::{Duration, SystemTime};
use std::{env, io, ptr};

use windows_sys::Wdk::System::Threading::{
    NtQueryInformationProcess, ProcessBasicInformation, ProcessCommandLineInformation,
};
use windows_sys::Win32::Foundation::{
    ERROR_INVALID_PARAMETER, FILETIME, INVALID_HANDLE_VALUE, STILL_ACTIVE, UNICODE_STRING,
};
use windows_sys::Win32::System::Diagnostics::ToolHelp::{
    CreateToolhelp32Snapshot, PROCESSENTRY32W, Process32FirstW, Process32NextW, TH32CS_SNAPPROCESS,
};
use windows_sys::Win32::System::Threading::{
    GetProcessTimes, OpenProcess, PROCESS_BASIC_INFORMATION, PROCESS_QUERY_LIMITED_INFORMATION,
    QueryFullProcessImageNameW,
};

use super::Facts;
use crate::Scope;
use crate::shell_child::runs_tool_command;

/// From 1601, where file times begin, to 1970.
const UNIX_EPOCH_SECONDS: u64 = 11_644_473_600;

pub fn scope() -> Option<Scope> {
    Some(Scope { host: env::var("COMPUTERNAME").unwrap_or_default(), ..Scope::default() })
}

fn open(pid: u32) -> io::Result<OwnedHandle> {
    // SAFETY: the call takes no pointers.
    let handle = unsafe { OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, 0, pid) };
    // SAFETY: the handle is open and ours alone.
    if handle.is_null() { Err(io::Error::last_os_error()) } else { Ok(unsafe { OwnedHandle::from_raw_handle(handle) }) }
}

pub fn own_parent() -> Option<u32> {
    let own = facts(std::process::id()).ok()??;
    // Windows keeps the number of a parent that has ended, and may have given it to a newer process.
    (facts(own.parent).ok()??.started <= own.started).then_some(own.parent)
}

/// `None` if no such process runs.
pub fn facts(pid: u32) -> io::Result<Option<Facts>> {
    let process = match open(pid) {
        Err(error) if error.raw_os_error() == Some(ERROR_INVALID_PARAMETER as i32) => return Ok(None),
        opened => opened?,
    };
    let handle = process.as_raw_handle();
    let mut basic = PROCESS_BASIC_INFORMATION::default();
    let [mut created, mut exited, mut kernel, mut user] = [FILETIME::default(); 4];
    let mut path = [0_u16; 1024];
    let mut length = path.len() as u32;
    // SAFETY: the handle is open, and each buffer goes with its own length.
    unsafe {
        let size = size_of_val(&basic) as u32;
        if NtQueryInformationProcess(handle, ProcessBasicInformation, (&raw mut basic).cast(), size, ptr::null_mut())
            < 0
            || GetProcessTimes(handle, &mut created, &mut exited, &mut kernel, &mut user) == 0
        {
            return Err(io::ErrorKind::PermissionDenied.into());
        }
        if QueryFullProcessImageNameW(handle, 0, path.as_mut_ptr(), &mut length) == 0 {
            length = 0;
        }
    }
    Ok((basic.ExitStatus == STILL_ACTIVE).then(|| Facts {
        parent: basic.InheritedFromUniqueProcessId as u32,
        started: u64::from(created.dwHighDateTime) << 32 | u64::from(created.dwLowDateTime),
        name: String::from_utf16_lossy(&path[..length as usize]),
    }))
}

/// The process's arguments, its program included. Escaped quotes are not undone, as no path holds one.
pub fn arguments(pid: u32) -> Vec<String> {
    let Ok(process) = open(pid) else { return Vec::new() };
    // A header, then up to 32,767 UTF-16 units. Whole words keep the header aligned.
    let mut buffer = vec![0_u64; 8200];
    let (start, size) = (buffer.as_mut_ptr(), size_of_val(buffer.as_slice()) as u32);
    // SAFETY: the buffer is `size` bytes long. On success it begins with a string header that points into it.
    let line = unsafe {
        let class = ProcessCommandLineInformation;
        let status = NtQueryInformationProcess(process.as_raw_handle(), class, start.cast(), size, ptr::null_mut());
        let header = start.cast::<UNICODE_STRING>().read();
        if status < 0 || header.Buffer.is_null() {
            return Vec::new();
        }
        String::from_utf16_lossy(std::slice::from_raw_parts(header.Buffer, usize::from(header.Length) / 2))
    };
    let mut quoted = false;
    let words = line.split(|character| {
        quoted ^= character == '"';
        character == ' ' && !quoted
    });
    words.filter(|word| !word.is_empty()).map(|word| word.replace('"', "")).collect()
}

pub fn program_path(pid: u32) -> Option<PathBuf> {
    Some(facts(pid).ok()??.name.into())
}

pub fn environment(_pid: u32) -> Vec<String> {
    Vec::new()
}

pub fn children(parent: u32) -> Vec<(u32, Facts)> {
    let pids = pids_with_parents().into_iter().filter(|&(_, its_parent)| its_parent == parent);
    pids.filter_map(|(pid, _)| Some((pid, facts(pid).ok()??))).collect()
}

pub fn pids_with_parents() -> Vec<(u32, u32)> {
    // SAFETY: the call takes no pointers.
    let handle = unsafe { CreateToolhelp32Snapshot(TH32CS_SNAPPROCESS, 0) };
    if handle == INVALID_HANDLE_VALUE {
        return Vec::new();
    }
    // SAFETY: the handle is open and ours alone.
    let snapshot = unsafe { OwnedHandle::from_raw_handle(handle) };
    let mut entry = PROCESSENTRY32W { dwSize: size_of::<PROCESSENTRY32W>() as u32, ..Default::default() };
    let mut pids = Vec::new();
    // SAFETY: the snapshot is open, and the entry states its size.
    let mut more = unsafe { Process32FirstW(snapshot.as_raw_handle(), &mut entry) };
    while more != 0 {
        pids.push((entry.th32ProcessID, entry.th32ParentProcessID));
        // SAFETY: as above.
        more = unsafe { Process32NextW(snapshot.as_raw_handle(), &mut entry) };
    }
    pids
}

pub fn age(started: u64) -> Option<Duration> {
    let now = SystemTime::UNIX_EPOCH.elapsed().ok()? + Duration::from_secs(UNIX_EPOCH_SECONDS);
    now.checked_sub(Duration::from_micros(started / 10))
}

/// Windows does not show another process's input, so its command line has to tell a hook or a server from a command.
pub fn reads_from_parent(pid: u32) -> bool {
    !runs_tool_command(&arguments(pid))
}
