//! A process that stands in for an agent.

use std::io::{BufRead, BufReader, Write};
use std::os::unix::process::CommandExt;
use std::process::{Child, Stdio};

use codogotchi_agents::quote::posix;
use codogotchi_testkit::Sandbox;

use super::{payload, signal};

/// A script that runs each line it is given. Its file's name decides whether it passes for an agent.
pub struct MockAgent(pub Child);

impl MockAgent {
    pub fn start(sandbox: &Sandbox, name: &str) -> Self {
        let script = sandbox.home().join(name);
        if !script.exists() {
            sandbox.write_script(name, r#"while read -r line; do eval "$line"; echo; done"#);
        }
        let mut command = sandbox.command(script);
        command.env("HOOK", sandbox.hook_program()).process_group(0);
        let mut agent = Self(command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap());
        // Until it answers, its process may not yet have its name.
        agent.run(":");
        agent
    }

    pub fn run(&mut self, line: &str) {
        writeln!(self.0.stdin.as_mut().unwrap(), "{line}").unwrap();
        BufReader::new(self.0.stdout.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
    }

    pub fn hook(&mut self, session: &str, event: &str) {
        self.send(&payload(session, event, "pytest"));
    }

    /// From a new shell each time, as agents do it.
    pub fn send(&mut self, payload: &str) {
        let payload = posix(payload);
        self.run(&format!(r#"echo {payload} | sh -c '"$HOOK" --agent claude_code || true'"#));
    }
}

impl Drop for MockAgent {
    fn drop(&mut self) {
        signal("KILL", format!("-{}", self.0.id()));
        let _ = self.0.wait();
    }
}
