//! Recognising an agent's own process.

use std::time::Duration;

use codogotchi_core::agent::Agent;

use crate::{ProcessId, os};

const MOST_WRAPPERS: usize = 6;
const SHELLS: &[&str] =
    &["sh", "bash", "dash", "zsh", "fish", "ash", "ksh", "csh", "tcsh", "nu", "busybox", "cmd", "powershell", "pwsh"];
const OTHER_WRAPPERS: &[&str] = &["env", "timeout", "nice"];
const INTERPRETERS: &[&str] = &["node", "bun", "deno", "python", "mainthread"];
/// Agents start these by themselves, to keep the machine awake. Linux cuts a name to 15 letters.
const SLEEP_GUARDS: &[&str] = &["caffeinate", "systemd-inhibit", "gnome-session-i"];

/// A command must have run this long before it counts.
const LASTING: Duration = Duration::from_secs(1);
/// Hooks that run beside ours begin within this of the question, and sooner than anyone can answer it.
const HOOKS_BEGIN_WITHIN: Duration = Duration::from_millis(300);

/// The agent whose hook this process is. Only wrappers such as shells may stand between the two.
pub fn find_agent(agent: Agent) -> Option<ProcessId> {
    let (names, folders) = signature(agent)?;
    let mut pid = os::own_parent()?;
    for _ in 0..=MOST_WRAPPERS {
        let facts = os::facts(pid).ok()??;
        let arguments = os::arguments(pid);
        if is_program(&facts.name, &arguments, names, folders) {
            // Codex's daemon serves many sessions and outlives them.
            let is_daemon = agent == Agent::Codex && arguments.iter().any(|argument| argument == "app-server");
            return if is_daemon { None } else { ProcessId::from_facts(pid, &facts) };
        }
        let name = stem(&facts.name);
        if !SHELLS.contains(&name.as_str()) && !OTHER_WRAPPERS.contains(&name.as_str()) {
            return None;
        }
        pid = facts.parent;
    }
    None
}

/// Whether the agent runs a shell command that it began after a question asked this long ago.
///
/// No agent reports that an approval was given, but none starts the command before then.
pub fn runs_command_begun_within(agent: &ProcessId, asked_ago: Duration) -> bool {
    let ages = LASTING..asked_ago.saturating_sub(HOOKS_BEGIN_WITHIN);
    !ages.is_empty()
        && os::children(agent.pid).into_iter().any(|(pid, facts)| {
            os::age(facts.started).is_some_and(|age| ages.contains(&age))
                && !SLEEP_GUARDS.contains(&facts.name.as_str())
                && !os::reads_from_parent(pid)
        })
}

/// The names of an agent's program, and folders that only it is installed in. Editors run hooks from helper
/// processes whose lifetime says nothing, so only their command-line agents are here.
const fn signature(agent: Agent) -> Option<(&'static [&'static str], &'static [&'static str])> {
    Some(match agent {
        Agent::ClaudeCode => (&["claude"], &["/claude/versions/", "/@anthropic-ai/claude-code"]),
        Agent::Codex => (&["codex"], &["/@openai/codex"]),
        Agent::Cursor => (&["cursor-agent"], &["/cursor-agent/versions/"]),
        Agent::Copilot => (&["copilot"], &["/@github/copilot"]),
        Agent::Gemini => (&["gemini"], &["/gemini-cli/"]),
        Agent::Antigravity => (&["agy"], &[]),
        Agent::OpenCode => (&["opencode"], &["/opencode-ai/"]),
        Agent::Pi => (&["pi"], &["/pi-coding-agent/"]),
        Agent::VsCode => return None,
    })
}

fn is_program(name: &str, arguments: &[String], names: &[&str], folders: &[&str]) -> bool {
    let matches = |path: &str| {
        names.contains(&stem(path).as_str()) || folders.iter().any(|folder| path.replace('\\', "/").contains(folder))
    };
    let Some((program, rest)) = arguments.split_first() else { return matches(name) };
    let kinds = [stem(name), stem(program)];
    // Only the script's own path counts: a shell's command text names the agent in every hook.
    let script = if kinds.iter().any(|kind| INTERPRETERS.iter().any(|known| kind.starts_with(known))) {
        rest.iter().find(|argument| !argument.starts_with('-'))
    } else if kinds.iter().any(|kind| SHELLS.contains(&kind.as_str())) {
        return matches(name) || rest.first().is_some_and(|script| names.contains(&stem(script).as_str()));
    } else {
        None
    };
    matches(name) || matches(program) || script.is_some_and(|script| matches(script))
}

/// A program's file name in lower case, without its extension or the marks of a login shell or a Nix wrapper.
fn stem(path: &str) -> String {
    let name = path.rsplit(['/', '\\']).next().unwrap_or(path).trim().trim_start_matches(['-', '.']);
    name.split('.').next().unwrap_or(name).trim_end_matches("-wrapped").to_lowercase()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_agent_is_known_by_its_program_or_script_and_never_by_a_mention() {
        let cases: &[(Agent, &str, &[&str], bool)] = &[
            (Agent::ClaudeCode, "claude", &["claude", "-p", "hello"], true),
            (Agent::ClaudeCode, "2.1.358", &["/home/u/.local/share/claude/versions/2.1.358"], true),
            (Agent::ClaudeCode, "Claude.EXE", &[], true),
            (Agent::ClaudeCode, "node", &["node", r"C:\npm\node_modules\@anthropic-ai\claude-code\cli.js"], true),
            (Agent::ClaudeCode, ".claude-wrapped", &[], true),
            (Agent::ClaudeCode, "bash", &["bash", "/opt/claude"], true),
            (Agent::ClaudeCode, "sh", &["/bin/sh", "-c", "/opt/claude"], false),
            (Agent::ClaudeCode, "bash", &["bash", "/home/u/.claude/hooks/notify.sh"], false),
            (Agent::ClaudeCode, "vim", &["vim", "claude"], false),
            (Agent::ClaudeCode, "codex", &["codex"], false),
            (Agent::Gemini, "MainThread", &["/usr/bin/node", "--max-old-space-size=4096", "/usr/bin/gemini"], true),
            (Agent::Gemini, "node", &["node", "server.js", "gemini"], false),
            (Agent::Pi, "pip", &["pip"], false),
        ];
        for &(agent, name, arguments, expected) in cases {
            let (names, folders) = signature(agent).unwrap();
            let arguments: Vec<_> = arguments.iter().map(|&argument| argument.to_owned()).collect();
            assert_eq!(is_program(name, &arguments, names, folders), expected, "{agent} {name} {arguments:?}");
        }
    }
}
