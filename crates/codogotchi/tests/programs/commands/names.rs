//! Projects' names in every view that is printed.

use codogotchi_testkit::{Sandbox, sandbox};
use serde_json::json;

fn waiting_in(project: &str) -> Sandbox {
    let sandbox = sandbox!();
    let payload =
        json!({"session_id": "one", "cwd": format!("/srv/{project}"), "hook_event_name": "PermissionRequest"});
    sandbox.hook(&["--agent", "claude_code"], payload.to_string());
    sandbox
}

#[test]
fn a_hostile_name_is_plain_and_a_real_one_is_whole() {
    let piled = format!("s{}hop\u{202E}gpj", "\u{301}".repeat(200));
    let families = "👨\u{200D}👩\u{200D}👧".repeat(12);
    for (project, shown) in
        [(piled.as_str(), "s\u{301}hop\u{FFFD}gpj"), (&families, &families), ("کتاب\u{200C}ها", "کتاب\u{200C}ها")]
    {
        let sandbox = waiting_in(project);
        for format in [&[][..], &["--format", "plain"], &["--format", "tmux"], &["--format", "waybar"]] {
            let text = sandbox.ok(&[&["status"], format].concat());
            assert!(text.contains(shown), "{format:?}: {text:?}");
        }
        assert!(!sandbox.ok(&["status", "--json"]).contains('\u{202E}'));
        assert_eq!(sandbox.status()["sessions"][0]["project"], project);
    }
}

#[test]
fn waybar_reads_from_the_left_after_a_name_in_hebrew() {
    assert!(waiting_in("חנות").ok(&["status", "--format", "waybar"]).contains("\"text\":\"\u{200E}חנות waits\""));
}
