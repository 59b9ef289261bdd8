//! Another machine for the tests of links: a home of its own behind a real sshd on loopback.

use std::net::{Shutdown, SocketAddr, TcpListener, TcpStream};
use std::os::fd::OwnedFd;
use std::os::unix::fs::{MetadataExt, symlink};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex};
use std::{env, fs, thread};

use codogotchi_testkit::{Outcome, Running, Sandbox};

use super::fixtures::{PROGRAM, install, machine, output};

/// Where `cargo xtask test` unpacks Debian's package, if the system has no sshd.
const UNPACKED: &str = concat!(env!("CARGO_TARGET_TMPDIR"), "/sshd");
const ACCOUNT: &str = "codogotchi-test";
const NOBODY: u32 = 65534;

type Connection = (TcpStream, Running);

/// Its sshd is started for each connection, as inetd would, so that the test owns the port and can cut the link.
pub struct Server {
    pub sandbox: Arc<Sandbox>,
    address: SocketAddr,
    /// `None` while it is disconnected.
    connections: Arc<Mutex<Option<Vec<Connection>>>>,
}

impl Server {
    /// Makes `ssh NAME` work in `near`, with none of the developer's keys or settings.
    pub fn new(near: &Sandbox, name: &str) -> Self {
        let (sandbox, program) = (Arc::new(machine()), find_sshd());
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = listener.local_addr().unwrap();
        configure_server(&sandbox, &program);
        configure_client(near, name, &sandbox, address.port());
        // A fault in the set-up is told here, and not as a link that is lost.
        let check = Outcome::of(sshd(&sandbox, &program).arg("-t"), b"");
        assert_eq!((check.code, check.stderr.as_str()), (Some(0), ""), "sshd does not start");

        let server = Self { sandbox, address, connections: Arc::new(Some(Vec::new()).into()) };
        let (sandbox, connections) = (Arc::downgrade(&server.sandbox), Arc::downgrade(&server.connections));
        thread::spawn(move || {
            for socket in listener.incoming().map_while(Result::ok) {
                let Some(connections) = connections.upgrade() else { break };
                if let Some(open) = connections.lock().unwrap().as_mut()
                    && let Some(sandbox) = sandbox.upgrade()
                {
                    let end = || Stdio::from(OwnedFd::from(socket.try_clone().unwrap()));
                    let mut command = sshd(&sandbox, &program);
                    let process = Running::tool(command.arg("-i").stdin(end()).stdout(end()).stderr(Stdio::null()));
                    open.push((socket, process));
                }
            }
        });
        server
    }

    pub fn with_codogotchi(self) -> Self {
        let folder = self.sandbox.home().join(".cargo/bin");
        fs::create_dir_all(&folder).and_then(|()| symlink(PROGRAM, folder.join("codogotchi"))).unwrap();
        self
    }

    /// Ends its connections, and each new one at once.
    pub fn disconnect(&self) {
        for (socket, _sshd) in self.connections.lock().unwrap().take().into_iter().flatten() {
            let _ = socket.shutdown(Shutdown::Both);
        }
    }

    pub fn reconnect(&self) {
        *self.connections.lock().unwrap() = Some(Vec::new());
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.disconnect();
        // The listener ends at its next connection, as nothing is left to serve it.
        self.connections = Arc::default();
        let _ = TcpStream::connect(self.address);
    }
}

fn find_sshd() -> PathBuf {
    let path = env::var_os("PATH").unwrap_or_default();
    let folders = env::split_paths(&path).chain(["/usr/sbin".into(), Path::new(UNPACKED).join("usr/sbin")]);
    let found = folders.map(|folder| folder.join("sshd")).find(|program| program.is_file());
    found.expect("there is no sshd; on Debian and Ubuntu, `cargo xtask test` unpacks one")
}

fn is_root(sandbox: &Sandbox) -> bool {
    sandbox.home().metadata().unwrap().uid() == 0
}

fn configure_server(server: &Sandbox, program: &Path) {
    for key in ["host", "user"] {
        output(server.command("ssh-keygen").args(["-q", "-t", "ed25519", "-N", "", "-f", key]));
    }
    let home = server.home().display();
    // The only account that sshd sees, since the real one has the developer's home and shell.
    let owner = server.home().metadata().unwrap();
    let (user, group) = if is_root(server) { (NOBODY, NOBODY) } else { (owner.uid(), owner.gid()) };
    server.write("passwd", format!("{ACCOUNT}:x:{user}:{group}::{home}:/bin/sh\n"));
    server.write("group", format!("{ACCOUNT}:x:{group}:\n"));

    let mut settings = format!(
        "HostKey {home}/host\nAuthorizedKeysFile {home}/user.pub\nStrictModes no\nUsePAM no\nPermitUserRC no\n\
         AuthenticationMethods publickey\nBanner {home}/host.pub\nSetEnv PATH=/usr/bin:/bin\n"
    );
    // Newer versions run these, and look for them where they would have been installed.
    for (key, helper) in [("SshdSessionPath", "sshd-session"), ("SshdAuthPath", "sshd-auth")] {
        let helper = Path::new(UNPACKED).join("usr/lib/openssh").join(helper);
        if program.starts_with(UNPACKED) && helper.exists() {
            settings += &format!("{key} \"{}\"\n", helper.display());
        }
    }
    server.write("sshd_config", settings);
}

fn configure_client(near: &Sandbox, name: &str, server: &Sandbox, port: u16) {
    let public_key = fs::read_to_string(server.home().join("host.pub")).unwrap();
    let known_hosts = server.write("known_hosts", format!("[127.0.0.1]:{port} {public_key}"));
    let settings = format!(
        "HostName 127.0.0.1\nPort {port}\nUser {ACCOUNT}\nIdentityFile {}/user\n\
         IdentitiesOnly yes\nUserKnownHostsFile {}\n",
        server.home().display(),
        known_hosts.display()
    );
    near.write(format!("ssh/{name}"), settings);
    install(near, "ssh", "exec /usr/bin/ssh -F \"$HOME/ssh/$1\" \"$@\"");
}

fn sshd(server: &Sandbox, program: &Path) -> Command {
    let mut command = server.command("setpriv");
    // As root it would want an account and a folder that only its installation makes. So it runs as nobody, who
    // keeps the right to use the test's files.
    if is_root(server) {
        command.args([format!("--reuid={NOBODY}"), format!("--regid={NOBODY}")]);
        command.args(["--clear-groups", "--inh-caps=+dac_override", "--ambient-caps=+dac_override"]);
    }
    command.env("LD_PRELOAD", "libnss_wrapper.so");
    command.env("NSS_WRAPPER_PASSWD", server.home().join("passwd"));
    command.env("NSS_WRAPPER_GROUP", server.home().join("group"));
    if program.starts_with(UNPACKED) {
        command.env("LD_LIBRARY_PATH", env::join_paths(unpacked_library_folders()).unwrap());
    }
    command.arg(program).args(["-e", "-f"]).arg(server.home().join("sshd_config"));
    command
}

/// Such as `usr/lib/x86_64-linux-gnu`.
fn unpacked_library_folders() -> Vec<PathBuf> {
    let parents = ["lib", "usr/lib"].into_iter().filter_map(|name| fs::read_dir(Path::new(UNPACKED).join(name)).ok());
    parents.flatten().map(|entry| entry.unwrap().path()).collect()
}
