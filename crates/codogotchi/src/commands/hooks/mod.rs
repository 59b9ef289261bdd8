//! `hooks install`, `uninstall`, `status` and `replay`.

mod install;
mod replay;
mod status;

use std::io::{self, Write};
use std::process::ExitCode;

use codogotchi::advice;
use codogotchi_agents::{HookState, Setup, UserSpecs};
use codogotchi_core::agent::Agent;
use codogotchi_engine::agent_setup;
use codogotchi_store::Home;

use super::agent_name::AgentName;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Add the pet's hooks to the settings of every agent on this machine
    Install(Options),
    /// Take the pet's hooks out again, leaving the settings as they were
    Uninstall(Options),
    /// Show which agents are connected
    #[command(mut_arg("dry_run", |argument| argument.hide(true)))]
    Status(Options),
    /// Print the state after each payload in a file, to try an agent's spec; nothing is stored
    Replay(replay::Replay),
}

#[derive(clap::Args)]
pub struct Options {
    /// Only this agent, whether or not it is found; may be repeated
    #[arg(long, alias = "agent", value_name = "AGENT", value_delimiter = ',', value_parser = AgentName)]
    platform: Vec<Agent>,
    /// Print the changes as a diff, and write nothing
    #[arg(long)]
    dry_run: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Options {
    /// The agents that were named, or else those that pass this test.
    fn agents(&self, setup: &Setup, by_default: impl Fn(Agent) -> bool) -> Vec<Agent> {
        let wanted =
            |agent: &Agent| if self.platform.is_empty() { by_default(*agent) } else { self.platform.contains(agent) };
        setup.agents().into_iter().filter(wanted).collect()
    }
}

impl Command {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        let home = Home::locate()?;
        let setup = agent_setup(&home)?;
        if let Self::Install(options) | Self::Uninstall(options) | Self::Status(options) = &self
            && options.platform.is_empty()
        {
            warn_of_bad_specs(&home);
        }
        match self {
            Self::Replay(command) => command.run(&home),
            Self::Install(options) => install::install(&home, &setup, &options),
            Self::Uninstall(options) => install::uninstall(&home, &setup, &options),
            Self::Status(options) => status::run(&setup, &home, &options),
        }
    }
}

pub fn warn_of_bad_specs(home: &Home) {
    for error in UserSpecs::load(home.path()).errors {
        let _ = writeln!(io::stderr(), "codogotchi: {error}; that agent is left out");
    }
}

/// Refreshes an older copy of the hook, and says how to connect an agent if none is. It installs nothing.
pub fn on_launch(home: &Home) -> Option<String> {
    let setup = Setup::new(home.path(), &home.hook_binary()).ok()?;
    if home.hook_binary().exists()
        && let Err(error) = setup.refresh_hook()
    {
        return Some(error.to_string());
    }
    let in_state = |wanted| {
        let is_in_state = |&agent: &Agent| setup.connection_for_version(agent).is_ok_and(|found| found == wanted);
        setup.agents().into_iter().filter(|&agent| agent.hooks_owner() == agent).filter(is_in_state).collect::<Vec<_>>()
    };
    let outdated = in_state(HookState::Outdated);
    if !outdated.is_empty() {
        return Some(format!("Some hooks are incomplete or out of date. To mend them: {}", install_command(&outdated)));
    }
    let connect = || format!("No coding agent is connected. To connect yours: {}", advice::command("hooks install"));
    in_state(HookState::Connected).is_empty().then(connect)
}

/// It names the agents, so that it reaches one that is not found and connects none that the user has left out.
pub fn install_command(agents: &[Agent]) -> String {
    let options: String = agents.iter().map(|agent| format!(" --platform {agent}")).collect();
    advice::command(&format!("hooks install{options}"))
}

pub fn any_connected(home: &Home) -> bool {
    let is_connected =
        |setup: &Setup, agent| matches!(setup.connection(agent), Ok(HookState::Connected | HookState::Outdated));
    Setup::new(home.path(), &home.hook_binary())
        .is_ok_and(|setup| setup.agents().into_iter().any(|agent| is_connected(&setup, agent)))
}
