//! Processes, their folders, ports and locks on Linux, read from `/proc`.

use std::cell::OnceCell;
use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use super::Lock;

pub fn pids() -> Vec<u32> {
    let entries = fs::read_dir("/proc").into_iter().flatten().flatten();
    entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).collect()
}

pub fn working_folder(pid: u32) -> Option<PathBuf> {
    fs::read_link(format!("/proc/{pid}/cwd")).ok()
}

pub fn may_read_terminal(pid: u32) -> bool {
    let input = fs::read_link(format!("/proc/{pid}/fd/0")).unwrap_or_default();
    input.starts_with("/dev/pts") || input.to_string_lossy().starts_with("/dev/tty")
}

/// Whether it is a copy of its parent that has not begun a program of its own.
pub fn is_unchanged_fork(pid: u32) -> bool {
    const PF_FORKNOEXEC: u32 = 0x40;
    let stat = fs::read_to_string(format!("/proc/{pid}/stat")).unwrap_or_default();
    let flags = stat.rsplit_once(") ").and_then(|(_name, fields)| fields.split(' ').nth(6)?.parse::<u32>().ok());
    flags.is_some_and(|flags| flags & PF_FORKNOEXEC != 0)
}

pub fn local_ports(pid: u32) -> Vec<u16> {
    let open = fs::read_dir(format!("/proc/{pid}/fd")).into_iter().flatten().flatten();
    let open: Vec<_> = open.flat_map(|entry| entry.path().read_link()).collect();
    // The second column is like `0100007F:9C40`, and the tenth is the socket's inode.
    let port = |row: &str| {
        let mut columns = row.split_whitespace();
        let (address, socket) = (columns.nth(1)?, PathBuf::from(format!("socket:[{}]", columns.nth(7)?)));
        u16::from_str_radix(address.rsplit(':').next()?, 16).ok().filter(|_| open.contains(&socket))
    };
    let tables = ["tcp", "tcp6"].map(|name| fs::read_to_string(format!("/proc/{pid}/net/{name}")).unwrap_or_default());
    tables.iter().flat_map(|table| table.lines()).filter_map(port).collect()
}

/// Looks at other programs' locks, as they stand at its first use. It takes none, which could make theirs fail.
#[derive(Default)]
pub struct FileLocks {
    held: OnceCell<Vec<HeldLock>>,
}

struct HeldLock {
    inode: u64,
    pid: u32,
}

impl FileLocks {
    pub fn state(&self, path: &Path) -> Lock {
        let Ok(file) = path.symlink_metadata() else { return Lock::Free };
        let held = self.held.get_or_init(HeldLock::all);
        // Btrfs and overlays list another device than the file's, so it is the holder's open files that confirm it.
        let has_it_open = |lock: &&HeldLock| match fs::read_dir(format!("/proc/{}/fd", lock.pid)) {
            Ok(open) => {
                open.flatten().flat_map(|it| it.path().read_link()).any(|it| it.file_name() == path.file_name())
            }
            // A process can close itself to inspection.
            Err(error) => error.kind() == std::io::ErrorKind::PermissionDenied,
        };
        let holder = held.iter().filter(|lock| lock.inode == file.ino()).find(has_it_open);
        holder.map_or(Lock::Free, |lock| Lock::Held(Some(lock.pid)))
    }
}

impl HeldLock {
    /// The kernel goes on by counting lines, so a lock that ends between two reads hides the next. A buffer takes
    /// a whole page at once, where `read_to_string` would begin with a single line.
    fn all() -> Vec<Self> {
        let Ok(file) = File::open("/proc/locks") else { return Vec::new() };
        BufReader::new(file).lines().map_while(Result::ok).filter_map(|line| Self::parse(&line)).collect()
    }

    /// A line is like `3: FLOCK  ADVISORY  WRITE 166 00:2f:282 0 EOF`. That of a waiter has `->` after its number.
    fn parse(line: &str) -> Option<Self> {
        match line.split_whitespace().collect::<Vec<_>>()[..] {
            [_, "FLOCK", _, _, pid, file, ..] => {
                Some(Self { inode: file.rsplit(':').next()?.parse().ok()?, pid: pid.parse().ok()? })
            }
            _ => None,
        }
    }
}
