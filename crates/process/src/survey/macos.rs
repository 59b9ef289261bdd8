//! Processes, their folders and their locks on macOS, read through `libproc` and `fcntl`.
#![allow(unsafe_code)]

use std::ffi::{OsString, c_int};
use std::fs::File;
use std::os::fd::AsRawFd;
use std::os::unix::ffi::OsStringExt;
use std::path::{Path, PathBuf};
use std::{mem, ptr};

use super::Lock;

/// Room for those that start between the two calls.
const SPARE_PIDS: usize = 64;

pub fn pids() -> Vec<u32> {
    // SAFETY: with no buffer, it only counts.
    let count = unsafe { libc::proc_listallpids(ptr::null_mut(), 0) };
    let mut pids = vec![0_u32; usize::try_from(count).unwrap_or_default() + SPARE_PIDS];
    // SAFETY: the buffer's length in bytes goes with it.
    unsafe { libc::proc_listallpids(pids.as_mut_ptr().cast(), size_of_val(pids.as_slice()) as c_int) };
    pids.retain(|&pid| pid != 0);
    pids
}

pub fn working_folder(pid: u32) -> Option<PathBuf> {
    // SAFETY: the struct is plain integers, for which zero is valid.
    let mut info: libc::proc_vnodepathinfo = unsafe { mem::zeroed() };
    let size = size_of_val(&info) as c_int;
    // SAFETY: the buffer is `size` bytes long.
    if unsafe { libc::proc_pidinfo(pid as c_int, libc::PROC_PIDVNODEPATHINFO, 0, (&raw mut info).cast(), size) } != size
    {
        return None;
    }
    let bytes = info.pvi_cdir.vip_path.iter().flatten().map(|&byte| byte as u8).take_while(|&byte| byte != 0);
    Some(OsString::from_vec(bytes.collect()).into())
}

pub fn may_read_terminal(pid: u32) -> bool {
    !crate::os::reads_from_parent(pid)
}

/// Programs here start others with `posix_spawn`, which shows no copy.
pub fn is_unchanged_fork(_pid: u32) -> bool {
    false
}

pub fn local_ports(_pid: u32) -> Vec<u16> {
    Vec::new()
}

/// Looks at other programs' locks. It takes none, which could make theirs fail.
#[derive(Default)]
#[non_exhaustive]
pub struct FileLocks {}

impl FileLocks {
    pub fn state(&self, path: &Path) -> Lock {
        // Asked before opening, because opening a FIFO blocks.
        let Some(Ok(file)) = path.is_file().then(|| File::open(path)) else { return Lock::Free };
        let mut whole =
            libc::flock { l_start: 0, l_len: 0, l_pid: 0, l_type: libc::F_WRLCK, l_whence: libc::SEEK_SET as i16 };
        // SAFETY: the descriptor is open, and the pointer is to a local of the type that the call takes.
        let result = unsafe { libc::fcntl(file.as_raw_fd(), libc::F_GETLK, &raw mut whole) };
        // On the BSDs this also finds a lock that `flock` took, though not its holder.
        if result == 0 && whole.l_type != libc::F_UNLCK { Lock::Held(None) } else { Lock::Free }
    }
}
