//! Tells by its command line whether an agent's child runs a tool's command, where its input cannot be seen.
//!
//! Only Windows needs this. It calls no OS function, so it is tested on every system.

use crate::agent::{SHELLS, stem};

/// Signs of what an agent also runs through a shell while it waits: hooks, its status line, servers, and the alerts
/// that people have hooks raise. An encoded command could be any of them.
const NOT_A_TOOL: [&str; 16] = [
    "hook",
    "statusline",
    "status-line",
    "status_line",
    "mcp",
    "notif",
    "alert",
    "toast",
    "beep",
    "sound",
    "speech",
    ".wav",
    ".mp3",
    "messagebox",
    "msgbox",
    " -enc",
];

/// In doubt the answer is no: a question that stands too long is a smaller fault than one that is taken for answered.
pub(crate) fn runs_tool_command(arguments: &[String]) -> bool {
    let Some((program, rest)) = arguments.split_first() else { return false };
    let line = format!(" {}", rest.join(" ")).to_lowercase();
    SHELLS.contains(&stem(program).as_str()) && !NOT_A_TOOL.iter().any(|sign| line.contains(sign))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_shell_that_shows_no_sign_of_another_job_runs_a_tools_command() {
        let (bash, powershell) = (r"C:\Program Files\Git\bin\bash.exe", r"C:\WINDOWS\System32\PowerShell.EXE");
        let cases: &[(&[&str], bool)] = &[
            (&[bash, "-c", "-l", "source /c/Users/ann/.claude/shell-snapshots/s.sh && eval 'cargo build'"], true),
            (&[powershell, "-NoProfile", "-Command", "npm test"], true),
            (&["cmd", "/d", "/s", "/c", "gradlew", "build"], true),
            (&[bash, "-c", "C:/Users/ann/.codogotchi/bin/codogotchi-hook.exe --agent claude_code"], false),
            (&[bash, "-c", "~/.claude/hooks/ask.sh"], false),
            (&[bash, "-c", "npx -y ccstatusline@latest"], false),
            (&[powershell, "-c", "(New-Object Media.SoundPlayer 'ding').PlaySync()"], false),
            (&[powershell, "-c", "[System.Windows.Forms.MessageBox]::Show('It asks')"], false),
            (&[powershell, "-EncodedCommand", "ZABpAHIA"], false),
            (&["cmd.exe", "/c", "npx", "@playwright/mcp"], false),
            (&[r"\??\C:\WINDOWS\system32\conhost.exe", "0x4"], false),
            (&["node", "server.js"], false),
            (&[], false),
        ];
        for (words, expected) in cases {
            let arguments: Vec<_> = words.iter().map(|&word| word.to_owned()).collect();
            assert_eq!(runs_tool_command(&arguments), *expected, "{words:?}");
        }
    }
}
