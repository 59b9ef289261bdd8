//! A private D-Bus session bus.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use crate::{Running, Sandbox};

const POLICY: &str =
    r#"<policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy>"#;

/// It has no folder of services, so nothing can be started through it.
pub struct SessionBus {
    address: String,
    _daemon: Running,
}

impl SessionBus {
    /// It listens where a session's bus usually does, so the sandbox's programs find it with no variable set.
    pub fn start(sandbox: &Sandbox) -> Self {
        let address = format!("unix:path={}/bus", sandbox.home().display());
        let config = sandbox.write("bus.conf", format!("<busconfig><listen>{address}</listen>{POLICY}</busconfig>"));
        let mut command = sandbox.command("dbus-daemon");
        command.args(["--nofork", "--print-address", "--config-file"]).arg(config);
        let mut daemon = Running::tool(command.stdout(Stdio::piped()).stderr(Stdio::null()));
        // It prints its address once it listens.
        let printed = BufReader::new(daemon.0.stdout.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
        assert!(printed > 0, "dbus-daemon ended before it listened");
        Self { address, _daemon: daemon }
    }

    pub fn address(&self) -> &str {
        &self.address
    }
}
