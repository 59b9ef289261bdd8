//! A user's spec is refused, or gives an agent that reads payloads and installs its hooks.
//!
//! The input is the spec, a line of three dashes, and a payload.
#![no_main]

use codogotchi_agents::{Call, install_then_uninstall};
use codogotchi_specs::CustomAgent;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    let (spec, payload) = text.split_once("\n---\n").unwrap_or((&text, "{}"));
    let Ok(agent) = CustomAgent::register("zebra.toml", spec, &|_| Ok(String::new())) else { return };
    assert_eq!(agent.name(), "zebra");
    let call = Call::new(Some(agent), None, payload, &Vec::new);
    call.details();
    assert!(call.events(|_| false).iter().all(|event| event.agent == agent));
    assert!(install_then_uninstall(agent, "{}").is_none_or(|after| after == "{}"));
});
