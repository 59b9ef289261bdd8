//! Finds the programs in this machine's terminals that are connected to a link's far side.

use std::cell::LazyCell;
use std::time::{Duration, Instant};

use codogotchi_link::{Destination, Shown, SshCall};
use codogotchi_process::RunningProgram;

use crate::programs::Programs;

/// Start times are known to a tick of the clock, and two machines' clocks drift.
const CLOCK_ERROR: Duration = Duration::from_millis(100);
/// Of connections that began within this of each other, the times cannot tell whose a login is.
const SAME_MOMENT: Duration = Duration::from_secs(2);

/// Such as an `ssh` that the user has typed.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Connection {
    pub pid: u32,
    age: Duration,
    local_ports: Vec<u16>,
    found_at: Instant,
}

impl Connection {
    /// The newest first.
    pub fn all_to(destination: &Destination, programs: &dyn Programs) -> Vec<Self> {
        let running = match destination {
            Destination::Ssh(link) => logins_to(link, programs),
            Destination::Entered { program, name } => {
                let mut running = RunningProgram::in_terminals(&[program]);
                running.retain(|it| name.as_ref().is_none_or(|name| it.arguments.contains(name)));
                running
            }
        };
        let describe = |program: &RunningProgram| {
            let age = program.id.started_at()?.elapsed().unwrap_or_default();
            Some(Self { pid: program.id.pid(), age, local_ports: program.local_ports(), found_at: Instant::now() })
        };
        let mut connections: Vec<_> = running.iter().filter(|it| !is_ours(it)).filter_map(describe).collect();
        connections.sort_by_key(|connection| connection.age);
        connections
    }
}

/// The link's own connection, which not every system can tell from a terminal's by its input.
fn is_ours(program: &RunningProgram) -> bool {
    let parent = codogotchi_process::lineage(program.id.pid()).get(1).copied().and_then(RunningProgram::of);
    parent.is_some_and(|parent| parent.name == "codogotchi" && parent.arguments.get(1).is_none_or(|it| it != "exec"))
}

fn logins_to(link: &SshCall, programs: &dyn Programs) -> Vec<RunningProgram> {
    let address_of_link = LazyCell::new(|| address(link, programs));
    let is_same_host = |call: &SshCall| {
        (&call.host, &call.port) == (&link.host, &link.port)
            || address_of_link.is_some() && address(call, programs) == *address_of_link
    };
    let mut running = RunningProgram::in_terminals(&["ssh", "mosh-client"]);
    running.retain(|program| {
        let arguments = program.arguments.get(1..).unwrap_or_default();
        let call = if program.name == "ssh" { SshCall::of_ssh(arguments) } else { SshCall::of_mosh_client(arguments) };
        call.is_some_and(|call| call.opens_login && is_same_host(&call))
    });
    running
}

/// The host's name and port by the user's settings, so that an alias matches what it stands for. `ssh -G` only prints
/// them, and connects to nothing.
fn address(call: &SshCall, programs: &dyn Programs) -> Option<[String; 2]> {
    let options = [("-F", &call.config_file), ("-p", &call.port)];
    let options = options.into_iter().filter_map(|(option, value)| Some([option, value.as_deref()?])).flatten();
    let arguments: Vec<_> = ["-G"].into_iter().chain(options).chain([call.host.as_str()]).collect();
    let settings = programs.run("ssh", &arguments)?;
    let setting = |key| settings.lines().find_map(|line| line.strip_prefix(key)).map(str::to_owned);
    Some([setting("hostname ")?, setting("port ")?])
}

/// The connection whose login the far side has described, if that can be told. `connections` are the newest first.
///
/// A login begins just after its connection. The port only decides among connections of the same moment, because
/// routers change it and one connection can carry several logins.
pub fn holder_of_login<'a>(connections: &'a [Connection], shown: &Shown) -> Option<&'a Connection> {
    let &Shown::InLogin { age_ms, client_port, .. } = shown else { return None };
    let age_now = |connection: &Connection| connection.age + connection.found_at.elapsed();
    let began_before = |connection: &&Connection| age_now(connection) + CLOCK_ERROR >= Duration::from_millis(age_ms);
    let has_port = |connection: &&Connection| client_port.is_some_and(|port| connection.local_ports.contains(&port));
    let Some(newest) = connections.iter().find(began_before) else { return connections.iter().find(has_port) };
    let same_moment = connections.iter().filter(began_before).filter(|it| it.age <= newest.age + SAME_MOMENT);
    match same_moment.collect::<Vec<_>>()[..] {
        [only] => Some(only),
        ref several => several.iter().copied().find(has_port),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::programs::ScriptedPrograms;

    #[test]
    fn a_login_belongs_to_the_connection_that_began_just_before_it() {
        let connection = |(pid, seconds): (u16, u64)| Connection {
            pid: pid.into(),
            age: Duration::from_secs(seconds),
            local_ports: vec![pid],
            found_at: Instant::now(),
        };
        let connections = [(1, 1000), (2, 5000), (3, 5001), (4, 9000)].map(connection);
        for (login_age, client_port, expected) in [
            (999, None, Some(1)),
            // It shares the connection of an older terminal.
            (999, Some(4), Some(1)),
            (4999, Some(3), Some(3)),
            (4999, Some(77), None),
            (8000, None, Some(4)),
            (20_000, Some(2), Some(2)),
            (20_000, None, None),
        ] {
            let shown = Shown::InLogin { age_ms: login_age * 1000, client_port, is_in_front: true };
            assert_eq!(holder_of_login(&connections, &shown).map(|it| it.pid), expected, "{shown:?}");
        }
        assert_eq!(holder_of_login(&connections, &Shown::Unknown), None);
    }

    #[test]
    fn an_alias_is_looked_up_in_the_users_settings() {
        let programs = ScriptedPrograms::new(&[("-G", "user me\nhostname server.example\nport 2222\n")]);
        let call = SshCall::of_ssh(&["-A", "-p2222", "-F", "my config", "me@alias", "top"]).unwrap();
        assert_eq!(address(&call, &programs), Some(["server.example".into(), "2222".into()]));
        assert_eq!(programs.calls.take(), [["ssh", "-G", "-F", "my config", "-p", "2222", "alias"]]);
    }
}
