//! Any text is a command with a busy activity, and none of it counts once it is quoted.
#![no_main]

use codogotchi_agents::{Call, classify_command, classify_words, quote};
use codogotchi_core::activity::Activity;
use codogotchi_core::agent::Agent;
use serde_json::json;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let script = String::from_utf8_lossy(bytes);
    let rules = [("./x smoke".to_owned(), Activity::Testing)];
    assert!(classify_command(&script, &rules).is_busy());
    assert!(classify_words(&script.split(' ').map(str::to_owned).collect::<Vec<_>>(), &rules).is_busy());
    assert_eq!(classify_command(&format!("grep {} file", quote::posix(&script)), &rules), Activity::Searching);

    let payload = json!({"session_id": "s", "tool_name": "PowerShell", "tool_input": {"command": script}}).to_string();
    assert_eq!(Call::new(Some(Agent::ClaudeCode), Some("PreToolUse"), &payload, &Vec::new).events(|_| false).len(), 1);
});
