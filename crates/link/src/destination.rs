//! Reads from a command line which machine it connects to, so that a terminal can be matched with a link.

use codogotchi_process::program_name;

use crate::far_call::SERVE;

/// They enter a container or a system that is named among their arguments.
const ENTERING_PROGRAMS: [&str; 7] = ["docker", "podman", "nerdctl", "kubectl", "lxc", "incus", "wsl"];
const SSH_OPTIONS_WITH_A_VALUE: &str = "BbcDEeFIiJLlmOoPpQRSWw";
/// With these ssh opens no terminal on the far side.
const SSH_OPTIONS_WITHOUT_A_LOGIN: &str = "fGNOsTW";

/// What a link's command reaches.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Destination {
    Ssh(SshCall),
    /// Such as `docker` and a container's name. Only `wsl` may name none.
    Entered {
        program: String,
        name: Option<String>,
    },
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct SshCall {
    /// As it was typed, so it may be an alias.
    pub host: String,
    pub port: Option<String>,
    pub config_file: Option<String>,
    pub opens_login: bool,
}

impl Destination {
    /// `None` for a command of which we cannot tell.
    pub fn of_link(command: &[String]) -> Option<Self> {
        // It may follow a wrapper, such as `env`.
        let is_known = |name: &str| name == "ssh" || ENTERING_PROGRAMS.contains(&name);
        let start = command.iter().position(|word| is_known(&program_name(word)))?;
        let (program, mut arguments) = (program_name(&command[start]), &command[start + 1..]);
        if program == "ssh" {
            return SshCall::of_ssh(arguments).map(Self::Ssh);
        }
        if let [before @ .., _codogotchi, link, serve] = arguments
            && format!("{link} {serve}") == SERVE
        {
            arguments = before;
        }
        let name = arguments.iter().rfind(|word| !word.starts_with('-')).cloned();
        (name.is_some() || program == "wsl").then_some(Self::Entered { program, name })
    }

    /// The host's or the container's name, as it was typed.
    pub fn name(&self) -> Option<&str> {
        match self {
            Self::Ssh(call) => Some(&call.host),
            Self::Entered { name, .. } => name.as_deref(),
        }
    }
}

impl SshCall {
    /// `arguments` follow the program's name. Options may come on either side of the host.
    pub fn of_ssh(arguments: &[impl AsRef<str>]) -> Option<Self> {
        let mut call = Self { opens_login: true, ..Self::default() };
        let (mut words, mut destination) = (arguments.iter().map(AsRef::as_ref), None);
        while let Some(word) = words.next() {
            match word.strip_prefix('-') {
                Some("-") => {
                    destination = destination.or(words.next());
                    break;
                }
                Some(letters) => call.take_options(letters, &mut words),
                None if destination.is_none() => destination = Some(word),
                None => break,
            }
        }
        call.with_destination(destination?)
    }

    /// `mosh-client` shows what was given to `mosh` in its first argument: `-# HOST |`.
    pub fn of_mosh_client(arguments: &[impl AsRef<str>]) -> Option<Self> {
        let line = arguments.iter().map(AsRef::as_ref).collect::<Vec<_>>().join(" ");
        let typed = line.strip_prefix("-#")?.rsplit_once('|')?.0.split(" -- ").next()?;
        let destination = typed.split_whitespace().rfind(|word| !word.starts_with('-'))?;
        Self { opens_login: true, ..Self::default() }.with_destination(destination)
    }

    fn take_options<'a>(&mut self, letters: &'a str, words: &mut impl Iterator<Item = &'a str>) {
        for (position, letter) in letters.char_indices() {
            self.opens_login &= !SSH_OPTIONS_WITHOUT_A_LOGIN.contains(letter);
            if SSH_OPTIONS_WITH_A_VALUE.contains(letter) {
                let value = Some(&letters[position + 1..]).filter(|rest| !rest.is_empty()).or_else(|| words.next());
                match letter {
                    'p' => self.port = value.map(str::to_owned),
                    'F' => self.config_file = value.map(str::to_owned),
                    _ => {}
                }
                return;
            }
        }
    }

    /// It is `[user@]host` or `ssh://[user@]host[:port]`.
    fn with_destination(mut self, destination: &str) -> Option<Self> {
        let address = destination.strip_prefix("ssh://").map(|address| address.trim_end_matches('/'));
        let mut host = address.unwrap_or(destination).rsplit('@').next()?;
        if let Some((name, port)) = host.rsplit_once(':').filter(|_| address.is_some() && !host.ends_with(']')) {
            (host, self.port) = (name, Some(port.to_owned()));
        }
        self.host = host.trim_matches(['[', ']']).to_owned();
        // It is given to `ssh -G`, where it must not pass for an option.
        (!self.host.is_empty() && !self.host.starts_with('-')).then_some(self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words(line: &str) -> Vec<String> {
        line.split(' ').map(str::to_owned).collect()
    }

    #[test]
    fn the_host_is_found_among_sshs_options() {
        for (line, expected) in [
            ("server", Some(("server", None, true))),
            ("-At -l me -p2222 me@server tmux attach -N", Some(("server", Some("2222"), true))),
            ("-o Port=1 -J jump server -p 22", Some(("server", Some("22"), true))),
            ("-t -- server -N", Some(("server", None, true))),
            ("ssh://me@[::1]:2222/", Some(("::1", Some("2222"), true))),
            ("-fNL 80:other:80 server", Some(("server", None, false))),
            ("-W [server]:22 jump", Some(("jump", None, false))),
            ("-- -oProxyCommand=x", None),
            ("-p", None),
        ] {
            let call = SshCall::of_ssh(&words(line));
            assert_eq!(
                call.as_ref().map(|it| (it.host.as_str(), it.port.as_deref(), it.opens_login)),
                expected,
                "{line}"
            );
        }
        let mosh = SshCall::of_mosh_client(&["-# --no-init me@server -- tmux attach |", "192.0.2.1", "60001"]);
        assert_eq!(mosh.unwrap().host, "server");
    }

    #[test]
    fn a_links_command_names_its_host_or_its_container() {
        for (line, expected) in [
            ("env A=b /usr/bin/ssh server bin/codogotchi link serve", Some(Some("server"))),
            ("docker exec -i -u me box", Some(Some("box"))),
            ("kubectl exec -i pod -- codogotchi link serve", Some(Some("pod"))),
            ("wsl.exe -d Ubuntu", Some(Some("Ubuntu"))),
            ("wsl.exe", Some(None)),
            ("sh -c connect", None),
        ] {
            assert_eq!(Destination::of_link(&words(line)).as_ref().map(Destination::name), expected, "{line}");
        }
    }
}
