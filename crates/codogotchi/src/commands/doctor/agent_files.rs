//! The section of `doctor` about agents' own session files.

use codogotchi::advice::command;
use codogotchi_agents::AgentFolders;
use codogotchi_core::agent::Agent;
use codogotchi_core::overview::counted;
use codogotchi_engine::Engine;
use codogotchi_store::Home;
use jiff::Timestamp;

use super::Finding;

pub fn check(home: &Home) -> Vec<Finding> {
    let mut engine = Engine::open(home.clone());
    engine.update(Timestamp::now());
    if !engine.config().follow_agent_files {
        let remedy = format!("To read them: {}", command("config set follow_agent_files true"));
        return vec![Finding::note("They are not read, so the pet knows only what hooks report", remedy)];
    }
    let (Some(follower), Some(folders)) = (engine.follower(), AgentFolders::of_user()) else {
        return vec![Finding::fault("Your home folder is not known", "Set HOME.")];
    };
    let mut findings = Vec::new();
    for &agent in Agent::ALL.iter().filter(|agent| agent.spec().session_files.is_some()) {
        let (title, folder, unknown_files) = (agent.title(), folders.of(agent), follower.unknown_files(agent));
        match follower.running_count(agent) {
            Some(0) if !folder.is_dir() => {}
            Some(count) => {
                let sessions = counted(count, "running session");
                findings.push(Finding::fine(format!("{title}: {sessions} found in {}", folder.display())));
            }
            None => {
                let remedy = format!("To read them: {}", command(&format!("config unset followed_agents.{agent}")));
                findings.push(Finding::note(format!("{title}: not read, as it was disconnected"), remedy));
            }
        }
        for file in unknown_files {
            let install = command(&format!("hooks install --platform {agent}"));
            findings.push(Finding::note(
                format!("{title}: {} is in a format that this version does not know", file.display()),
                format!(
                    "Only its hooks report that session until you update codogotchi. To be sure of those: {install}"
                ),
            ));
        }
    }
    if findings.is_empty() {
        findings.push(Finding::fine("No agent whose files can be read has a folder here"));
    }
    findings
}
