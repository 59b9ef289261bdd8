//! The checks of each section of `doctor`. Nothing here changes anything.

use std::path::Path;
use std::{fs, io, process};

use codogotchi::advice::command;
use codogotchi_agents::{HookState, Setup};
use codogotchi_core::agent::Agent;
use codogotchi_pets::{Alpha, Library, Pet};
use codogotchi_store::config::ConfigError;
use codogotchi_store::{Config, Home, Instance, sessions};
use codogotchi_system::{AtLogin, Autostart};
use jiff::Timestamp;
use jiff::tz::TimeZone;

use super::Finding;

pub fn program(home: &Home) -> Vec<Finding> {
    let version = Finding::fine(format!("codogotchi {} on {}", env!("CARGO_PKG_VERSION"), std::env::consts::OS));
    let running = match Instance::is_running(home) {
        true => Finding::fine("The pet is running"),
        false => Finding::note("The pet is not running", format!("To start it: {}", command("start"))),
    };
    let folder = match try_writing(home.path()) {
        Ok(()) => Finding::fine(format!("Files: {}", home.path().display())),
        Err(error) => Finding::fault(
            format!("{} cannot be written: {error}", home.path().display()),
            "Make it a folder of yours with room, or set CODOGOTCHI_HOME to one.",
        ),
    };
    let log = home.log_file();
    let log = log.exists().then(|| Finding::fine(format!("The window's warnings: {}", log.display())));
    let at_login = match Autostart::locate(home).and_then(|entry| entry.state()) {
        Ok(AtLogin::On) => Finding::fine("It starts at login"),
        Ok(AtLogin::Off) => Finding::fine("It does not start at login"),
        Ok(AtLogin::AnotherCopy) => {
            Finding::note("Another copy starts at login", format!("To start this one: {}", command("autostart on")))
        }
        Err(error) => Finding::error(error),
    };
    [version, running, at_login, folder].into_iter().chain(log).collect()
}

/// In the folder, or in the nearest one above if it has yet to be made.
fn try_writing(folder: &Path) -> io::Result<()> {
    let existing = folder.ancestors().find(|folder| folder.exists()).unwrap_or(folder);
    let trial = existing.join(format!("codogotchi.tmp-{}", process::id()));
    fs::write(&trial, "trial").and(fs::remove_file(&trial))
}

pub fn desktop() -> Vec<Finding> {
    let diagnosis = codogotchi_desktop::diagnose();
    let facts = [
        diagnosis.backend.map(|backend| format!("Display: {backend} ({})", diagnosis.reason)),
        diagnosis.adapter.map(|adapter| format!("Adapter: {adapter}")),
        diagnosis.alpha_mode.map(|mode| match mode.as_str() {
            "Opaque" => "Alpha mode: Opaque (GL and NVIDIA list no other, and blend all the same)".to_owned(),
            _ => format!("Alpha mode: {mode}"),
        }),
    ];
    let services = diagnosis.backend.map(|_| codogotchi_system::limits());
    let limits = diagnosis.limits.into_iter().chain(services.into_iter().flatten());
    let findings = facts.into_iter().flatten().map(Finding::fine).chain(diagnosis.failure.map(Finding::error));
    findings.chain(limits.map(|limit| Finding::note(limit.what, limit.remedy))).collect()
}

pub fn settings(home: &Home) -> Vec<Finding> {
    let (path, (_, problems)) = (home.config_file(), Config::load(home));
    let finding = |problem| match problem {
        ConfigError::Ignored { .. } => {
            Finding::fault(problem, format!("Correct it there, or with: {}", command("config set KEY VALUE")))
        }
        _ => Finding::error(problem),
    };
    match (problems.is_empty(), path.exists()) {
        (true, true) => vec![Finding::fine(path.display())],
        (true, false) => vec![Finding::fine(format!("All at their defaults; there is no {}", path.display()))],
        (false, _) => problems.into_iter().map(finding).collect(),
    }
}

pub fn pets(home: &Home) -> Vec<Finding> {
    let (library, config) = (Library::new(home.pets()), Config::load(home).0);
    let chosen = config.pet.as_ref().map_or_else(|| Ok(Pet::bundled()), |selector| library.open(selector));
    let mut findings = match chosen.and_then(|pet| pet.load_base(Alpha::Straight).map(|_| pet)) {
        Ok(pet) => pet_in_use(&pet, &config),
        Err(error) => {
            vec![Finding::fault(
                error,
                format!("The bundled pet stands in. To keep it: {}", command("config unset pet")),
            )]
        }
    };
    let listed = library.list();
    for (_, folder) in library.folders() {
        let folders = listed.iter().flat_map(|pet| &pet.locations).filter_map(|location| location.folder.as_deref());
        let found = match folders.filter(|pet_folder| pet_folder.parent() == Some(folder)).count() {
            _ if !folder.is_dir() => "no such folder".to_owned(),
            1 => "1 pet".to_owned(),
            count => format!("{count} pets"),
        };
        findings.push(Finding::fine(format!("Searched {}: {found}", folder.display())));
    }
    let broken = listed.iter().filter(|pet| pet.problem.is_some()).count();
    findings.extend((broken > 0).then(|| {
        Finding::note(format!("{broken} of these cannot be drawn"), format!("To see why: {}", command("pet list")))
    }));
    findings
}

fn pet_in_use(pet: &Pet, config: &Config) -> Vec<Finding> {
    let variants = [("palette", &config.palette, pet.palettes()), ("accessory", &config.accessory, pet.accessories())];
    let lacking = variants.into_iter().filter_map(|(key, wanted, names)| {
        let wanted = wanted.as_ref().filter(|wanted| !names.contains(wanted))?;
        let remedy = match names.first() {
            Some(first) => format!(
                "It has: {}. For one: {}",
                names.join(", "),
                command(&format!("config set {key} {}", codogotchi_agents::quote::posix(first)))
            ),
            None => format!("It has none. To forget this one: {}", command(&format!("config unset {key}"))),
        };
        Some(Finding::note(format!("It has no {key} named {wanted}"), remedy))
    });
    [Finding::fine(format!("In use: {} ({})", pet.name(), pet.id()))].into_iter().chain(lacking).collect()
}

pub fn agents(home: &Home) -> Vec<Finding> {
    let setup = match Setup::new(home.path(), &home.hook_binary()) {
        Ok(setup) => setup,
        Err(error) => return vec![Finding::error(error)],
    };
    let events = sessions::last_events(home);
    let mut findings: Vec<_> =
        Agent::ALL.iter().filter_map(|&agent| hooks(&setup, agent, events.get(&agent).copied())).collect();
    if findings.is_empty() {
        let remedy = format!(
            "To connect one anyway, name it: {}",
            command(&format!("hooks install --platform {}", Agent::DEFAULT))
        );
        findings.push(Finding::note("No coding agent was found", remedy));
    }
    findings
}

fn hooks(setup: &Setup, agent: Agent, last_event: Option<Timestamp>) -> Option<Finding> {
    let is_known = setup.is_present(agent) || last_event.is_some();
    let install = command(&format!("hooks install --platform {agent}"));
    let heard = last_event.map_or_else(
        || "no event yet".to_owned(),
        |at| format!("last event {}", TimeZone::system().to_datetime(at).strftime("%F %T")),
    );
    let described = |state: &str| format!("{}: {state}, {heard} ({})", agent.title(), setup.file(agent).display());
    match setup.connection(agent) {
        // An agent that uses another's hooks file may not be installed, whatever that file holds.
        _ if agent.hooks_owner() != agent && !is_known => None,
        Err(error) => Some(Finding::error(format!("{}: {error}", agent.title()))),
        Ok(HookState::Disconnected) => {
            is_known.then(|| Finding::note(described("not connected"), format!("To connect it: {install}")))
        }
        Ok(HookState::Outdated) => Some(Finding::fault(described("out of date"), format!("To mend it: {install}"))),
        Ok(HookState::Connected) if last_event.is_some() => Some(Finding::fine(described("connected"))),
        Ok(HookState::Connected) => {
            let notes = setup.plan_install(agent).map(|change| change.notes().join(" ")).unwrap_or_default();
            Some(Finding::note(described("connected"), format!("Restart it and send a prompt. {notes}").trim_end()))
        }
    }
}
