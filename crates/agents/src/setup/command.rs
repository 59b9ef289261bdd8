//! The command that an agent is told to run.

use codogotchi_core::agent::Agent;

use crate::call::reply;
use crate::quote;

/// The first line of a plugin, by which we know the file for ours.
pub(super) const PLUGIN_MARK: &str = "// Written by `codogotchi hooks install`";

pub(crate) struct HookCommand {
    pub(super) program: String,
    /// Our folder, unless it is the usual one: an agent may not have `CODOGOTCHI_HOME` set.
    pub(super) home: Option<String>,
    pub(super) windows: bool,
}

/// One call of the hook, to be spelled for some shell.
pub(crate) struct Line<'a> {
    command: &'a HookCommand,
    agent: Agent,
    event: &'a str,
}

/// Whether we wrote this command. The macOS app's hook has the same name, but never these arguments.
pub(super) fn is_ours(command: &str) -> bool {
    let Some((before, arguments)) = command.rsplit_once(" --agent ") else { return false };
    let mut words = arguments.split(' ');
    ["bin/codogotchi-hook", r"bin\codogotchi-hook"].iter().any(|program| before.contains(program))
        && words.next().is_some_and(|agent| agent.parse::<Agent>().is_ok())
        && words.next() == Some("--event")
}

impl HookCommand {
    pub fn is_windows(&self) -> bool {
        self.windows
    }

    pub fn line<'a>(&'a self, agent: Agent, event: &'a str) -> Line<'a> {
        Line { command: self, agent, event }
    }

    /// A whole plugin, from the part that is the agent's own.
    pub fn plugin(&self, agent: Agent, source: &str) -> String {
        let mut words = vec![self.program.as_str()];
        words.extend(self.home.iter().flat_map(|home| ["--home", home]));
        words.extend(["--agent", agent.name()]);
        let hook = format!("const HOOK = {};", serde_json::json!(words));
        let shared = include_str!("../../../../assets/plugins/send.js").replacen("const HOOK = [];", &hook, 1);
        format!("{PLUGIN_MARK}, which overwrites any change. It only observes.\n{shared}\n{source}")
    }
}

impl Line<'_> {
    fn spelled(&self, path: impl Fn(&str) -> Option<String>) -> Option<String> {
        let mut line = path(&self.command.program)?;
        if let Some(home) = &self.command.home {
            line += &format!(" --home {}", path(home)?);
        }
        Some(format!("{line} --agent {} --event {}", self.agent, self.event))
    }

    fn quoted(&self, quote: fn(&str) -> String) -> String {
        self.spelled(|path| Some(quote(path))).unwrap_or_default()
    }

    /// For sh, or PowerShell on Windows. It succeeds with only the agent's reply even if the hook is gone.
    pub fn native(&self) -> String {
        if self.command.windows {
            return format!("try {{ & {} *> $null }} catch {{}}; exit 0", self.quoted(quote::powershell));
        }
        let call = self.quoted(quote::posix);
        match reply(self.agent, self.event) {
            "" => format!("{call} >/dev/null 2>&1 || true"),
            reply => format!("{call} >/dev/null 2>&1; echo {}", quote::posix(reply)),
        }
    }

    /// For any shell on Windows, if no path needs quotes.
    pub fn bare(&self) -> Option<String> {
        self.spelled(quote::bare_windows_path)
    }

    /// For any shell on Windows if it can be, and else for PowerShell.
    pub fn unguarded(&self) -> String {
        self.bare().unwrap_or_else(|| format!("& {}", self.quoted(quote::powershell)))
    }

    /// For any shell on Windows if it can be, and else for cmd, where only PowerShell can quote it otherwise.
    pub fn without_double_quotes(&self) -> String {
        self.bare().unwrap_or_else(|| {
            let call = self.quoted(quote::powershell).replace('^', "^^").replace('&', "^&");
            format!("powershell -NoProfile -NonInteractive -Command . {call}")
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn on_windows(program: &str) -> HookCommand {
        HookCommand { program: program.to_owned(), home: None, windows: true }
    }

    #[test]
    fn windows_paths_are_quoted_only_when_they_must_be() {
        let plain = on_windows(r"C:\a\bin\codogotchi-hook.exe");
        let bare = "C:/a/bin/codogotchi-hook.exe --agent cursor --event stop";
        assert_eq!(plain.line(Agent::Cursor, "stop").unguarded(), bare);

        let awkward = on_windows(r"C:\O'B & $c\bin\codogotchi-hook.exe");
        let line = awkward.line(Agent::Gemini, "AfterTool");
        let call = r"'C:\O''B & $c\bin\codogotchi-hook.exe' --agent gemini --event AfterTool";
        assert_eq!(line.native(), format!("try {{ & {call} *> $null }} catch {{}}; exit 0"));
        assert!(line.without_double_quotes().ends_with(&call.replace('&', "^&")));
        assert!([line.native(), line.unguarded(), line.without_double_quotes()].iter().all(|line| is_ours(line)));
    }

    #[test]
    fn the_macos_apps_commands_are_not_ours() {
        for command in [
            "codogotchi-hook",
            "CODOGOTCHI_HOME='/u/.codogotchi' CODOGOTCHI_ORIGIN=codex /usr/local/bin/codogotchi-hook",
            "/usr/local/bin/codogotchi-hook --agent codex",
            "notify --agent codex --event Stop",
        ] {
            assert!(!is_ours(command), "{command}");
        }
    }
}
