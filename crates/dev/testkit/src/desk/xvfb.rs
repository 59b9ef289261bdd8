//! One Xvfb process, on a display that nothing else uses.

use std::io::{BufRead, BufReader};
use std::os::linux::net::SocketAddrExt;
use std::os::unix::net::{SocketAddr, UnixListener};
use std::path::Path;
use std::process::Stdio;

use rustix::process::{Pid, Signal, kill_process};
use x11rb::rust_connection::RustConnection;

use crate::{Running, Sandbox};

pub struct Xvfb {
    pub display: String,
    process: Running,
    _reservation: UnixListener,
}

impl Xvfb {
    pub fn start(sandbox: &Sandbox, (width, height): (u16, u16)) -> Self {
        let (display, reservation) = (100..1000).find_map(reserve_display).expect("a free display");
        let mut command = sandbox.command("Xvfb");
        command.arg(&display).args(["-displayfd", "1", "-screen", "0", &format!("{width}x{height}x24")]);
        command.args(["-dpi", "96", "-nocursor", "-nolisten", "tcp", "-noreset"]);
        let mut process = Running::tool(command.stdout(Stdio::piped()).stderr(Stdio::null()));
        // It prints its number once it listens.
        let printed = BufReader::new(process.0.stdout.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
        assert!(printed > 0, "Xvfb ended before it listened on {display}");
        Self { display, process, _reservation: reservation }
    }

    pub fn connect(&self) -> RustConnection {
        x11rb::connect(Some(&self.display)).expect("Xvfb answers").0
    }
}

/// Left to choose, Xvfb can take the number of one that is just ending, which then removes the new one's socket.
///
/// The reservation is an abstract socket, which only one process can hold and which leaves no file behind.
fn reserve_display(number: u32) -> Option<(String, UnixListener)> {
    let name = SocketAddr::from_abstract_name(format!("codogotchi-test-display-{number}")).ok()?;
    let reservation = UnixListener::bind_addr(&name).ok()?;
    let files = [format!("/tmp/.X11-unix/X{number}"), format!("/tmp/.X{number}-lock")];
    let is_in_use = files.iter().any(|file| Path::new(file).exists());
    (!is_in_use).then(|| (format!(":{number}"), reservation))
}

impl Drop for Xvfb {
    /// It is asked to end, so that it removes its socket.
    fn drop(&mut self) {
        if kill_process(Pid::from_child(&self.process.0), Signal::TERM).is_ok() {
            let _ = self.process.0.wait();
        }
    }
}
