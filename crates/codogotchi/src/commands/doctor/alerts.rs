//! The section of `doctor` on alerts. It plays and sends nothing.

use codogotchi::advice::command;
use codogotchi_alerts::Outlet;
use codogotchi_core::alert::{NtfySettings, SoundSettings};
use codogotchi_pets::sound::SoundLibrary;
use codogotchi_store::{Config, Home};
use jiff::Timestamp;

use super::Finding;
use crate::commands::alert::do_not_disturb_line;

pub fn check(home: &Home) -> Vec<Finding> {
    let config = Config::load(home).0;
    let on: Vec<_> = Outlet::ALL.iter().filter(|outlet| outlet.is_on(&config)).map(|outlet| outlet.title()).collect();
    let mut findings = vec![match on.is_empty() {
        true => Finding::fine("Alerts are only shown: sound, notifications and phones are off"),
        false => Finding::fine(format!("On: {}. To try: {}", on.join(", "), command("alert test"))),
    }];
    if config.alerts.do_not_disturb.is_on(Timestamp::now()) {
        findings.push(Finding::note(do_not_disturb_line(&config), format!("To end it: {}", command("dnd off"))));
    }
    if config.alerts.sound.enabled {
        findings.extend(sound(home, &config.alerts.sound));
    }
    findings.extend(ntfy(&config.alerts.ntfy));
    findings
}

fn sound(home: &Home, settings: &SoundSettings) -> [Finding; 2] {
    let player = match codogotchi_system::sound_player() {
        Ok(player) => Finding::fine(format!("Sounds play through {player}")),
        Err(error) => Finding::error(error),
    };
    let pack = SoundLibrary::new(home.sounds()).open(settings.pack.as_deref());
    let pack = match pack.and_then(|pack| pack.check().map(|_| pack)) {
        Ok(pack) => Finding::fine(format!("In use: {}, at {}%", pack.display_name(), settings.volume)),
        Err(error) => {
            let keep = command("config unset sound.pack");
            Finding::fault(error, format!("The bundled sounds stand in. To keep them: {keep}"))
        }
    };
    [player, pack]
}

fn ntfy(settings: &NtfySettings) -> Option<Finding> {
    let lacking = match (&settings.server, &settings.topic) {
        (None, Some(_)) => "ntfy.server",
        (Some(_), None) => "ntfy.topic",
        (Some(server), Some(_)) if !server.starts_with("https://") => {
            let secret = settings.token.as_ref().map(|_| "token").or(server.contains('@').then_some("password"))?;
            let remedy = "Unless the network is your own, give ntfy.server an https:// address.";
            return Some(Finding::note(format!("The {secret} for ntfy travels unencrypted"), remedy));
        }
        _ => return None,
    };
    Some(Finding::fault(format!("ntfy sends nothing without {lacking}"), "Set it, or unset the other ntfy keys."))
}
