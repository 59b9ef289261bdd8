//! `completions`, `man`, `doctor`, `autostart`, `pet folder`, and `start` where it cannot work.

use codogotchi_testkit::{Sandbox, sandbox};
use serde_json::{Value, json};

#[test]
fn completions_and_the_manual_page_know_nested_commands_and_their_options() {
    let sandbox = sandbox!();
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let script = sandbox.ok(&["completions", shell]);
        assert!(script.contains("reset-position") && script.contains("dry-run"), "{shell}");
    }
    assert_eq!(sandbox.run(&["completions", "cmd"]).code, Some(2));

    let page = sandbox.ok(&["man"]).replace(r"\-", "-");
    for command in super::docs::commands(&sandbox) {
        assert!(page.contains(&format!(".SS codogotchi {command}\n")), "{command}");
    }
    assert!(page.contains(".TH CODOGOTCHI 1") && page.contains("--dry-run") && !page.contains("--home"));
}

#[derive(Debug)]
struct Finding {
    verdict: String,
    remedy: String,
}

/// The finding of `doctor` that says this.
#[track_caller]
fn finding(sandbox: &Sandbox, words: &str) -> Finding {
    let report: Value = serde_json::from_str(&sandbox.run(&["doctor", "--json"]).stdout).unwrap();
    let mut findings = report["sections"].as_array().unwrap().iter().flat_map(|it| it["findings"].as_array().unwrap());
    let found = findings.find(|finding| finding["what"].as_str().unwrap().contains(words));
    let found = found.unwrap_or_else(|| panic!("no {words:?} in {report:#}"));
    let text = |key: &str| found[key].as_str().unwrap_or_default().to_owned();
    Finding { verdict: text("verdict"), remedy: text("remedy") }
}

#[test]
fn doctor_names_a_wrong_setting_a_missing_pet_and_the_folders_searched() {
    let sandbox = sandbox!();
    sandbox.write(".codogotchi/config.json", r#"{"scale": "huge", "pet": "gone\u001b[2J"}"#);
    sandbox.write(".codex/pets/cracked/pet.json", "{");
    let outcome = sandbox.run(&["doctor"]);
    assert_eq!(outcome.code, Some(1));
    assert!(!outcome.stdout.contains('\x1b') && outcome.stdout.contains("pets: 1 pet"), "{}", outcome.stdout);
    for (words, verdict, remedy) in [
        ("scale must be", "fault", "config unset scale"),
        ("no such pet", "fault", "config unset pet"),
        ("1 of these cannot be drawn", "note", "pet list"),
    ] {
        let found = finding(&sandbox, words);
        assert!(found.verdict == verdict && found.remedy.contains(remedy), "{found:?}");
    }
}

#[test]
fn doctor_follows_an_agent_from_found_to_heard_and_remembers_a_closed_session() {
    let sandbox = sandbox!();
    sandbox.write(".claude/settings.json", "{}");
    assert!(finding(&sandbox, "Claude Code: not connected").remedy.ends_with("hooks install --platform claude_code"));
    assert!(!sandbox.data().exists());

    sandbox.write(".claude/sessions/1.json", r#"{"version": "99.0.0"}"#);
    sandbox.ok(&["hooks", "install"]);
    assert!(finding(&sandbox, "Claude Code: connected, no event yet").remedy.starts_with("Restart it"));
    for event in ["UserPromptSubmit", "SessionEnd"] {
        sandbox.hook(&["--agent", "claude_code"], json!({"session_id": "one", "hook_event_name": event}).to_string());
        assert_eq!(finding(&sandbox, "Claude Code: connected, last event 2").verdict, "ok");
    }
    assert_eq!(sandbox.status()["sessions"], json!([]));

    std::fs::remove_dir_all(sandbox.data().join("bin")).unwrap();
    assert_eq!(finding(&sandbox, "Claude Code: out of date").verdict, "fault");
}

/// On Windows the entry is in the registry, which no throw-away home contains.
#[cfg(unix)]
#[test]
fn autostart_goes_on_and_off_and_keeps_an_entry_that_it_did_not_write() {
    let sandbox = sandbox!();
    let name = match cfg!(target_os = "macos") {
        true => "Library/LaunchAgents/codogotchi.plist",
        false => ".config/autostart/codogotchi.desktop",
    };
    assert!(sandbox.ok(&["autostart"]).contains("does not start"));
    let entry = sandbox.write(name, "the user's own");
    assert!(sandbox.ok(&["autostart", "status"]).starts_with("Another copy"));
    for _ in 0..2 {
        assert!(sandbox.ok(&["autostart", "on"]).starts_with("The pet starts at login"));
    }
    for _ in 0..2 {
        assert!(sandbox.ok(&["autostart", "off"]).contains("does not start"));
    }
    assert!(!entry.exists());

    sandbox.write(name, "their second");
    sandbox.ok(&["autostart", "on"]);
    let kept = ["bak", "bak-2"].map(|ending| std::fs::read_to_string(entry.with_added_extension(ending)).unwrap());
    assert_eq!(kept, ["the user's own", "their second"]);
}

#[test]
fn start_and_reset_position_say_why_they_cannot() {
    let sandbox = sandbox!();
    let outcome = sandbox.run(&["start", "--pet", "nobody"]);
    assert!(outcome.code == Some(1) && outcome.stderr.contains("no such pet"), "{outcome:?}");
    let outcome = sandbox.run(&["reset-position"]);
    assert!(outcome.code == Some(1) && outcome.stderr.trim_end().ends_with(" start"), "{outcome:?}");
    if cfg!(target_os = "linux") {
        let outcome = sandbox.run(&["start"]);
        assert!(outcome.code == Some(1) && outcome.stderr.contains("there is no display"), "{outcome:?}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn doctor_passes_with_no_display_but_not_with_one_that_does_not_work() {
    let mut sandbox = sandbox!();
    let report = sandbox.ok(&["doctor"]);
    assert!(report.contains("there is no display") && !report.contains("To start it"), "{report}");
    sandbox.set_variable("WAYLAND_DISPLAY", "gone");
    assert_eq!(finding(&sandbox, "there is no display").verdict, "fault");
}

#[cfg(unix)]
#[test]
fn pet_folder_makes_the_folder_and_hands_it_to_the_file_manager() {
    let mut sandbox = sandbox!();
    sandbox.set_variable("PATH", sandbox.home().join("bin"));
    let (folder, outcome) = (sandbox.data().join("pets"), sandbox.run(&["pet", "folder"]));
    assert!(outcome.code == Some(1) && outcome.stderr.contains("open the folder yourself"), "{outcome:?}");
    assert!(folder.is_dir() && outcome.stdout.trim_end() == folder.to_str().unwrap());

    crate::support::install_file_manager(&mut sandbox);
    sandbox.ok(&["pet", "folder"]);
    let opened = || std::fs::read_to_string(sandbox.home().join("opened")).ok().filter(|text| !text.is_empty());
    assert_eq!(codogotchi_testkit::wait_for("the file manager", opened), folder.to_str().unwrap());
}

#[test]
fn doctor_blames_no_absent_agent_for_a_broken_file_that_it_would_share() {
    let sandbox = sandbox!();
    sandbox.write(".copilot/hooks/codogotchi-pet.json", "{ broken");
    // No program on this machine may count as an agent.
    let mut doctor = sandbox.codogotchi();
    let report = codogotchi_testkit::Outcome::of(doctor.arg("doctor").env("PATH", ""), b"").stdout;
    assert!(report.contains("Copilot CLI: ") && !report.contains("VS Code"), "{report}");
}
