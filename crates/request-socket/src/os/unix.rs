//! A Unix socket. It is not in the home folder, whose path may be too long for one, or on a disk that has none.

use std::fs::{self, DirBuilder, Permissions};
use std::os::unix::fs::{DirBuilderExt, FileTypeExt, PermissionsExt};
pub use std::os::unix::net::{UnixListener as Listener, UnixStream as Stream};
use std::path::{Path, PathBuf};
use std::{env, io};

use super::NAME_START;

/// In bytes, on macOS.
const LONGEST_PATH: usize = 103;

pub fn address(name: &str) -> String {
    let folders = env::var_os("XDG_RUNTIME_DIR").map(PathBuf::from).into_iter().chain([env::temp_dir()]);
    let in_folder = |folder: PathBuf| Some(format!("{}/{name}/pet", folder.to_str()?));
    let mut paths = folders.filter(|folder| folder.is_absolute() && folder.is_dir()).filter_map(in_folder);
    paths.find(|path| path.len() <= LONGEST_PATH).unwrap_or_else(|| format!("/tmp/{name}/pet"))
}

/// It fails if the folder is there already, since that could be anyone's.
pub fn listen(address: &str) -> io::Result<Listener> {
    let folder = Path::new(address).parent().ok_or(io::ErrorKind::InvalidInput)?;
    DirBuilder::new().mode(0o700).create(folder)?;
    let listener = Listener::bind(address).inspect_err(|_| _ = fs::remove_dir(folder))?;
    fs::set_permissions(address, Permissions::from_mode(0o600))?;
    Ok(listener)
}

pub fn accept(listener: &Listener) -> io::Result<Stream> {
    Ok(listener.accept()?.0)
}

pub fn connect(address: &str) -> io::Result<Stream> {
    Stream::connect(address)
}

pub fn exists(address: &str) -> bool {
    fs::symlink_metadata(address).is_ok_and(|file| file.file_type().is_socket())
}

/// The address may come from a file, so only what [`listen`] makes is removed.
pub fn remove(address: &str) {
    let is_ours = |folder: &&Path| folder.file_name().is_some_and(|it| it.to_string_lossy().starts_with(NAME_START));
    if let Some(folder) = Path::new(address).parent().filter(is_ours) {
        if exists(address) {
            let _ = fs::remove_file(address);
        }
        let _ = fs::remove_dir(folder);
    }
}

/// The process at the other end. `None` if it is another user's.
pub fn peer_of_same_user(stream: &Stream) -> io::Result<Option<u32>> {
    let (user, pid) = peer(stream)?;
    Ok((user == rustix::process::geteuid().as_raw()).then_some(pid))
}

#[cfg(target_os = "linux")]
fn peer(stream: &Stream) -> io::Result<(u32, u32)> {
    let peer = rustix::net::sockopt::socket_peercred(stream)?;
    Ok((peer.uid.as_raw(), peer.pid.as_raw_pid().cast_unsigned()))
}

#[cfg(target_os = "macos")]
#[allow(unsafe_code)]
fn peer(stream: &Stream) -> io::Result<(u32, u32)> {
    use std::os::fd::AsRawFd;

    let (socket, mut user, mut group, mut pid) = (stream.as_raw_fd(), 0, 0, 0_u32);
    let mut length = size_of_val(&pid) as libc::socklen_t;
    // SAFETY: the socket is open, each pointer is to a live integer, and `length` is the size of `pid`.
    let is_known = unsafe {
        libc::getpeereid(socket, &mut user, &mut group) == 0
            && libc::getsockopt(socket, libc::SOL_LOCAL, libc::LOCAL_PEERPID, (&raw mut pid).cast(), &mut length) == 0
    };
    if is_known { Ok((user, pid)) } else { Err(io::Error::last_os_error()) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_other_user_can_open_it_and_nothing_else_is_removed() {
        let scratch = tempfile::tempdir().unwrap();
        let folder = scratch.path().join(format!("{NAME_START}1"));
        let address = folder.join("pet").to_str().unwrap().to_owned();
        let _listener = listen(&address).unwrap();
        let mode = |path: &Path| path.metadata().unwrap().permissions().mode() & 0o777;
        assert_eq!((mode(&folder), mode(address.as_ref())), (0o700, 0o600));
        assert_eq!(listen(&address).unwrap_err().kind(), io::ErrorKind::AlreadyExists);

        let (document, other_socket) = (folder.join("notes"), scratch.path().join("other"));
        fs::write(&document, "mine").unwrap();
        let _other = Listener::bind(&other_socket).unwrap();
        for path in [&document, &other_socket] {
            remove(path.to_str().unwrap());
            assert!(path.exists());
        }
        fs::remove_file(document).unwrap();
        remove(&address);
        assert!(!folder.exists());
    }
}
