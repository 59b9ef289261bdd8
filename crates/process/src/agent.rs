//! Finds an agent's own process, and tells whether it runs a command.

use std::time::Duration;

use codogotchi_specs::Agent;
use codogotchi_specs::spec::ProcessSignature;

use crate::{ProcessId, os};

const MOST_WRAPPERS: usize = 6;
pub(crate) const SHELLS: &[&str] =
    &["sh", "bash", "dash", "zsh", "fish", "ash", "ksh", "csh", "tcsh", "nu", "busybox", "cmd", "powershell", "pwsh"];
const OTHER_WRAPPERS: &[&str] = &["env", "timeout", "nice"];
const INTERPRETERS: &[&str] = &["node", "bun", "deno", "python", "mainthread"];
/// Agents start these by themselves, to keep the machine awake. Linux cuts a name to 15 letters.
const SLEEP_INHIBITORS: &[&str] = &["caffeinate", "systemd-inhibit", "gnome-session-i"];

/// A command must have run this long before it counts.
const SHORTEST_COMMAND: Duration = Duration::from_secs(1);
/// Hooks that run beside ours begin within this of the question, and sooner than anyone can answer it.
const HOOKS_BEGIN_WITHIN: Duration = Duration::from_millis(300);

/// The agent whose hook this process is. Only wrappers such as shells may stand between the two.
pub fn find_agent(agent: Agent) -> Option<ProcessId> {
    let signature = agent.spec().process.as_ref()?;
    let mut pid = os::own_parent()?;
    for _ in 0..=MOST_WRAPPERS {
        let facts = os::facts(pid).ok()??;
        let arguments = os::arguments(pid);
        if is_program(&facts.name, &arguments, signature) {
            return if is_daemon(&arguments, signature) { None } else { ProcessId::from_facts(pid, &facts) };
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
    !commands_begun_within(agent, asked_ago).is_empty()
}

/// The process number of each such command.
pub fn commands_begun_within(agent: &ProcessId, asked_ago: Duration) -> Vec<u32> {
    let ages = SHORTEST_COMMAND..asked_ago.saturating_sub(HOOKS_BEGIN_WITHIN);
    if ages.is_empty() {
        return Vec::new();
    }
    let is_command = |(pid, facts): &(u32, os::Facts)| {
        os::age(facts.started).is_some_and(|age| ages.contains(&age))
            && !SLEEP_INHIBITORS.contains(&facts.name.as_str())
            && !os::reads_from_parent(*pid)
    };
    os::children(agent.pid).into_iter().filter(is_command).map(|(pid, _)| pid).collect()
}

/// A daemon serves many sessions and outlives them.
pub(crate) fn is_daemon(arguments: &[String], signature: &ProcessSignature) -> bool {
    signature.daemon_arguments.iter().any(|mark| arguments.iter().any(|word| word == mark.0))
}

/// Whether a process of this name is worth reading the arguments of.
pub(crate) fn may_be_program(name: &str, signature: &ProcessSignature) -> bool {
    let name = stem(name);
    signature.names.iter().map(|name| name.0).chain(INTERPRETERS.iter().copied()).any(|known| name.starts_with(known))
}

pub(crate) fn is_program(name: &str, arguments: &[String], signature: &ProcessSignature) -> bool {
    let has_name = |path: &str| {
        let stem = stem(path);
        signature.names.iter().any(|name| name.0 == stem)
    };
    let is_in_folder = |path: &str| signature.folders.iter().any(|folder| path.replace('\\', "/").contains(folder.0));
    let matches = |path: &str| has_name(path) || is_in_folder(path);
    let Some((program, rest)) = arguments.split_first() else { return matches(name) };
    let kinds = [stem(name), stem(program)];
    // Only the script's own path counts: a shell's command text names the agent in every hook.
    let script = if kinds.iter().any(|kind| INTERPRETERS.iter().any(|known| kind.starts_with(known))) {
        rest.iter().find(|argument| !argument.starts_with('-'))
    } else if kinds.iter().any(|kind| SHELLS.contains(&kind.as_str())) {
        return matches(name) || rest.first().is_some_and(|script| has_name(script));
    } else {
        None
    };
    matches(name) || matches(program) || script.is_some_and(|script| matches(script))
}

/// A program's file name in lower case, without its extension or the marks of a login shell or a Nix wrapper.
pub(crate) fn stem(path: &str) -> String {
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
            let signature = agent.spec().process.as_ref().unwrap();
            let arguments: Vec<_> = arguments.iter().map(|&argument| argument.to_owned()).collect();
            assert_eq!(is_program(name, &arguments, signature), expected, "{agent} {name} {arguments:?}");
        }
    }
}
