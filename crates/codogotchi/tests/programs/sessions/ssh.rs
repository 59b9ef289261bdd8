//! Links over real OpenSSH on loopback.

use std::fs;
use std::net::{Shutdown, SocketAddr, TcpListener, TcpStream};
use std::os::fd::OwnedFd;
use std::os::unix::fs::symlink;
use std::process::Stdio;
use std::sync::{Arc, Mutex};
use std::thread;

use codogotchi_testkit::{Desk, Running, Sandbox, wait_for};

use super::support::*;

type Connection = (TcpStream, Running);

/// Another machine: a home of its own behind an sshd, which is started for each connection as inetd would.
struct Server {
    sandbox: Arc<Sandbox>,
    address: SocketAddr,
    /// `None` while the cable is out.
    connections: Arc<Mutex<Option<Vec<Connection>>>>,
}

impl Server {
    /// Makes `ssh NAME` work in `near`, with none of the developer's keys or settings.
    fn new(near: &Sandbox, name: &str) -> Self {
        let sandbox = Arc::new(machine());
        for key in ["host", "user"] {
            output(sandbox.command("ssh-keygen").args(["-q", "-t", "ed25519", "-N", "", "-f", key]));
        }
        // As root, sshd wants the folder that its service would have made.
        let _ = fs::create_dir("/run/sshd");
        let home = sandbox.home().display();
        let settings = format!(
            "HostKey {home}/host\nAuthorizedKeysFile {home}/user.pub\nStrictModes no\nUsePAM no\nPermitUserRC no\n\
             AuthenticationMethods publickey\nSetEnv HOME={home} PATH=/usr/bin:/bin\nBanner {home}/host.pub\n\
             ForceCommand cd {home} && eval \"$SSH_ORIGINAL_COMMAND\"\n"
        );
        let settings = sandbox.write("sshd_config", settings);
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = listener.local_addr().unwrap();
        let public_key = fs::read_to_string(sandbox.home().join("host.pub")).unwrap();
        let known = sandbox.write("known_hosts", format!("[127.0.0.1]:{} {public_key}", address.port()));
        let client = format!(
            "HostName 127.0.0.1\nPort {}\nIdentityFile {home}/user\nIdentitiesOnly yes\nUserKnownHostsFile {}\n",
            address.port(),
            known.display()
        );
        near.write(format!("ssh/{name}"), client);
        install(near, "ssh", "exec /usr/bin/ssh -F \"$HOME/ssh/$1\" \"$@\"");

        let server = Self { sandbox, address, connections: Arc::new(Some(Vec::new()).into()) };
        let (sandbox, connections) = (Arc::downgrade(&server.sandbox), Arc::downgrade(&server.connections));
        thread::spawn(move || -> Option<()> {
            loop {
                let (socket, _) = listener.accept().ok()?;
                if let Some(open) = connections.upgrade()?.lock().unwrap().as_mut() {
                    let end = || Stdio::from(OwnedFd::from(socket.try_clone().unwrap()));
                    let mut sshd = sandbox.upgrade()?.command("/usr/sbin/sshd");
                    let sshd = sshd.args(["-i", "-e", "-f"]).arg(&settings).stdin(end()).stdout(end());
                    let sshd = Running(sshd.stderr(Stdio::null()).spawn().unwrap());
                    open.push((socket, sshd));
                }
            }
        });
        server
    }

    fn with_codogotchi(self) -> Self {
        let folder = self.sandbox.home().join(".cargo/bin");
        fs::create_dir_all(&folder).and_then(|()| symlink(PROGRAM, folder.join("codogotchi"))).unwrap();
        self
    }

    fn cut(&self) {
        for (socket, _sshd) in self.connections.lock().unwrap().take().into_iter().flatten() {
            let _ = socket.shutdown(Shutdown::Both);
        }
    }

    fn mend(&self) {
        *self.connections.lock().unwrap() = Some(Vec::new());
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.cut();
        // The listener ends at its next connection, as nothing is left to serve it.
        self.connections = Arc::default();
        let _ = TcpStream::connect(self.address);
    }
}

#[test]
#[ignore = "needs OpenSSH's client and server: cargo xtask test"]
fn two_hosts_with_one_session_id_show_apart_and_a_cut_link_is_lost_and_recovers() {
    let near = machine();
    let [alpha, beta] = ["alpha", "beta"].map(|name| Server::new(&near, name).with_codogotchi());
    event(&alpha.sandbox, "same", "shop", PROMPTED);
    event(&beta.sandbox, "same", "shop", WAITS);
    let _watch = watch(&near, "plain");
    for name in ["alpha", "beta"] {
        near.ok(&["link", "add", name, "--", "ssh", name]);
    }
    shows(&near, "same@alpha:thinking same@beta:waiting_for_input!");
    has_printed(&near, "shop@beta waits · 1 working");
    near.ok(&["ack", "same@beta"]);

    alpha.cut();
    beta.cut();
    shows(&near, "same@alpha:idle? same@beta:idle?");
    has_printed(&near, "2 links lost");
    assert_eq!(near.status()["activity"], "idle");
    beta.mend();
    shows(&near, "same@alpha:idle? same@beta:waiting_for_input");
    has_printed(&near, "alpha: link lost");
    assert!(near.ok(&["link", "list"]).starts_with("alpha: link lost "));

    event(&alpha.sandbox, "same", "shop", FAILED);
    alpha.mend();
    shows(&near, "same@alpha:errored! same@beta:waiting_for_input");
}

#[test]
#[ignore = "needs OpenSSH, Xvfb and a graphics driver: cargo xtask test"]
fn the_manual_sets_up_a_far_side_whose_link_the_window_runs() {
    let near = Desk::new(machine());
    let server = Server::new(&near, "server");
    server.sandbox.write(".claude/settings.json", "{}");
    // Both pass their words on as they are, where ssh hands them to a shell.
    let contained = machine();
    let enter = format!("cd '{0}' && HOME='{0}' exec \"$@\"", contained.home().display());
    install(&near, "docker", &format!("shift 3; {enter}"));
    install(&near, "wsl.exe", &format!("shift 2; {enter}"));

    let _pet = near.launch(&[]);
    output(near.command("sh").arg("-ec").arg(samples("docs/remote.md").concat()));
    assert!(
        fs::read_to_string(server.sandbox.home().join(".claude/settings.json")).unwrap().contains("codogotchi-hook")
    );
    event(&server.sandbox, "s", "shop", WAITS);
    event(&contained, "c", "blog", PROMPTED);
    shows(&near, "c@ubuntu:thinking s@pinned:waiting_for_input! s@server:waiting_for_input!");

    let key = fs::read_to_string(server.sandbox.home().join("user.pub")).unwrap();
    let settings = fs::read_to_string(server.sandbox.home().join("sshd_config")).unwrap();
    server.sandbox.write("sshd_config", settings.split("ForceCommand").next().unwrap());
    server.sandbox.write("user.pub", format!("restrict,command=\"{PROGRAM} link serve\" {key}"));
    assert_eq!(near.ok(&["link", "add", "confined", "--", "ssh", "server"]), "Linked confined, which has 1 session.\n");
    near.ok(&["stop"]);
    wait_for("the links to stop", || (near.status()["links"][0]["state"] == "off").then_some(()));
}
