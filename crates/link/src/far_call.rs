//! How to run `codogotchi` on a link's far side, from the link's saved command.

use std::env;
use std::process::Command;

/// The arguments that make it the far side.
pub(crate) const SERVE: &str = "link serve";

#[derive(Debug, PartialEq, Eq)]
pub struct FarCall {
    pub words: Vec<String>,
    /// One line for its input. As input to `sh` it needs no quoting, which ssh, docker and WSL each undo differently.
    pub script: Option<String>,
}

impl FarCall {
    /// `link` is the saved command. `arguments` are plain words.
    pub fn new(link: &[String], arguments: &str) -> Self {
        let mut words = link.to_vec();
        if !link.join(" ").ends_with(SERVE) {
            words.push("sh".to_owned());
            let path = "$PATH:$HOME/.local/bin:$HOME/.cargo/bin:/usr/local/bin:/opt/homebrew/bin";
            return Self { words, script: Some(format!("PATH=\"{path}\"; exec codogotchi {arguments}")) };
        }
        match &mut words[..] {
            _ if arguments == SERVE => {}
            [.., last] if last.ends_with(SERVE) => last.replace_range(last.len() - SERVE.len().., arguments),
            _ => {
                words.pop();
                let start = words.pop().and_then(|word| Some(word.strip_suffix("link")?.trim_end().to_owned()));
                words.extend(start.filter(|start| !start.is_empty()));
                words.extend(arguments.split(' ').map(str::to_owned));
            }
        }
        Self { words, script: None }
    }

    pub(crate) fn command(&self) -> Command {
        let mut command = Command::new(self.words.first().map_or("", String::as_str));
        command.args(self.words.iter().skip(1));
        // The same for `link add` as for a pet that the desktop starts.
        if let Some(home) = env::home_dir().filter(|home| home.is_dir()) {
            command.current_dir(home);
        }
        // Each retry would open another password dialog.
        command.env("SSH_ASKPASS_REQUIRE", "never");
        command
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn other_arguments_take_the_place_of_link_serve() {
        for (saved, expected) in [
            ("ssh|host|bin/codogotchi|link|serve", "ssh|host|bin/codogotchi|hooks|uninstall"),
            ("ssh|host|bin/codogotchi link serve", "ssh|host|bin/codogotchi hooks uninstall"),
            ("ssh|host", "ssh|host|sh"),
        ] {
            let call = FarCall::new(&saved.split('|').map(String::from).collect::<Vec<_>>(), "hooks uninstall");
            assert_eq!(call.words.join("|"), expected);
            assert_eq!(call.script.is_some_and(|it| it.ends_with("codogotchi hooks uninstall")), saved == "ssh|host");
        }
    }
}
