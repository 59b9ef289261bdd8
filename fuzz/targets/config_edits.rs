//! An agent's settings come back byte for byte, and a change to ours keeps the rest of them.
#![no_main]

use std::fs;

use codogotchi_core::agent::Agent;
use codogotchi_files::json::parse_object;
use codogotchi_store::{Config, Home, config};
use serde_json::json;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // Hooks of ours that were there before go too.
    if let Some(text) = str::from_utf8(bytes).ok().filter(|text| !text.contains(" --agent ")) {
        for agent in [Agent::Cursor, Agent::Gemini, Agent::Kimi, Agent::Vibe, Agent::OpenClaw, Agent::Hermes] {
            assert!(codogotchi_agents::install_then_uninstall(agent, text).is_none_or(|after| after == text));
        }
    }

    let folder = tempfile::tempdir().unwrap();
    let home = Home::at(folder.path());
    fs::write(home.config_file(), bytes).unwrap();
    let other_keys = |bytes: &[u8]| {
        let mut object = parse_object(bytes).unwrap_or_default();
        object.retain(|key, _| !["scale", "features", "shell_rules"].iter().any(|ours| key.starts_with(ours)));
        object
    };
    for (key, value) in
        [("scale", json!(2)), ("features.rpg_enabled", json!(false)), ("shell_rules.x", json!("testing"))]
    {
        if config::set(&home, key, value.clone()).is_err() {
            return assert_eq!(fs::read(home.config_file()).unwrap(), bytes);
        }
        assert_eq!(Config::read(&home).unwrap().0.get(key).unwrap(), value);
    }
    config::unset(&home, "scale").unwrap();
    assert_eq!(Config::read(&home).unwrap().0.scale, Config::default().scale);
    assert_eq!(other_keys(&fs::read(home.config_file()).unwrap()), other_keys(bytes));
});
