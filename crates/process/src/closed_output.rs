//! Noticing that whoever reads our output has gone.

/// Ends this process once its standard output is a pipe or a terminal that nobody reads. Otherwise it would learn
/// that only from its next line, which may never come. Windows has no such notice.
pub fn exit_with_reader() {
    #[cfg(unix)]
    let _ = std::thread::Builder::new().name("reader".into()).spawn(|| {
        use rustix::event::{PollFd, PollFlags, poll};
        let stdout = std::io::stdout();
        let mut watched = [PollFd::new(&stdout, PollFlags::HUP)];
        if rustix::io::retry_on_intr(|| poll(&mut watched, None)).is_ok()
            && watched[0].revents().intersects(PollFlags::ERR | PollFlags::HUP)
        {
            std::process::exit(0);
        }
    });
}
