//! Contexts, limits and the level, from lines such as real agents write; and the mod for Claude Code.

use std::fs::{self, File};
use std::io::Write;
use std::path::PathBuf;

use codogotchi_testkit::{Outcome, Sandbox, sandbox, wait_until};
use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};

use super::{Watch, has_all};

/// A session whose hooks name its transcript.
struct Agent<'a> {
    sandbox: &'a Sandbox,
    name: &'static str,
    transcript: PathBuf,
}

impl<'a> Agent<'a> {
    fn prompted(sandbox: &'a Sandbox, name: &'static str) -> Self {
        let path = if name == "codex" {
            ".codex/sessions/2027/01/31/rollout-s.jsonl"
        } else {
            ".claude/projects/-shop/s.jsonl"
        };
        let agent = Self { sandbox, name, transcript: sandbox.write(path, "") };
        agent.hook("UserPromptSubmit");
        agent
    }

    fn hook(&self, event: &str) {
        let payload = json!({"session_id": "s", "cwd": "/work/shop", "hook_event_name": event,
            "transcript_path": self.transcript, "context_window": {"context_window_size": 1_000_000}});
        self.sandbox.hook(&["--agent", self.name], payload.to_string());
    }

    fn record(&self, mut line: Value) {
        line["timestamp"] = json!(Timestamp::now());
        File::options().append(true).open(&self.transcript).unwrap().write_all(format!("{line}\n").as_bytes()).unwrap();
    }

    fn claude_reply(&self, id: &str, cached: u64) {
        let usage = json!({"input_tokens": 10_000, "cache_read_input_tokens": cached, "output_tokens": 500});
        self.record(json!({"type": "assistant", "message": {"id": id, "content": [], "usage": usage}}));
    }

    fn codex_reply(&self, percent: f64, resets_at: Timestamp) {
        let limit = |percent, minutes| json!({"used_percent": percent, "window_minutes": minutes, "resets_at": resets_at.as_second()});
        let info = json!({"last_token_usage": {"total_tokens": 50_500}, "model_context_window": 258_400});
        let limits = json!({"limit_id": "codex", "primary": limit(percent, 300), "secondary": limit(17.0, 10_080)});
        self.record(
            json!({"type": "event_msg", "payload": {"type": "token_count", "info": info, "rate_limits": limits}}),
        );
    }
}

fn in_an_hour() -> Timestamp {
    Timestamp::from_second(Timestamp::now().as_second() + 3600).unwrap()
}

#[test]
fn claude_codes_context_is_its_last_reply_until_it_compacts() {
    let sandbox = sandbox!();
    let claude = Agent::prompted(&sandbox, "claude_code");
    let context = || sandbox.status()["sessions"][0]["context"].clone();
    assert_eq!(context(), Value::Null);
    claude.claude_reply("a", 40_000);
    let usage = json!({"input_tokens": 7});
    claude.record(json!({"type": "assistant", "isSidechain": true, "message": {"usage": usage}}));
    claude.record(json!({"type": "assistant", "message": {"model": "<synthetic>", "usage": {"input_tokens": 0}}}));
    assert_eq!(context(), json!({"used": 50_000, "size": 1_000_000}));

    claude.claude_reply("b", 900_000);
    assert_eq!(sandbox.ok(&["status", "--format", "plain"]), "1 working · shop context 91%\n");
    assert!(sandbox.ok(&["status", "--format", "waybar"]).contains(r#""class":["working","warning"]"#));
    sandbox.ok(&["config", "set", "gauges", "false"]);
    assert_eq!((context(), &*sandbox.ok(&["status", "--format", "plain"])), (Value::Null, "1 working\n"));
    sandbox.ok(&["config", "unset", "gauges"]);
    claude.record(json!({"type": "system", "subtype": "compact_boundary"}));
    assert_eq!(context(), Value::Null);
}

#[test]
fn codexs_limits_outlast_its_session_and_cross_a_link() {
    let (near, far, resets_at) = (sandbox!(), sandbox!(), in_an_hour());
    let home = format!("HOME={}", far.home().display());
    let codex = Agent::prompted(&far, "codex");
    codex.codex_reply(42.0, resets_at);
    let limit = |minutes, percent| json!({"agent": "codex", "window_minutes": minutes, "used_percent": percent, "resets_at": resets_at});
    let limits = json!({"limits": [limit(300, 42), limit(10_080, 17)]});
    let context = json!({"sessions": [{"context": {"used": 50_500, "size": 258_400}}]});
    assert!(has_all(&far.status(), &limits) && has_all(&far.status(), &context), "{}", far.status());
    codex.hook("Stop");
    codex.hook("SessionEnd");
    assert!(has_all(&far.status(), &limits) && far.status()["sessions"] == json!([]), "{}", far.status());
    assert!(far.ok(&["limits"]).starts_with("Codex 5 h limit: 42% used, resets "));
    assert!(far.ok(&["status", "--format", "waybar"]).contains(r#""text":"Codex 5 h 42%, week 17%","alt":"idle""#));

    near.ok(&["link", "add", "box", "--", "env", &home, env!("CARGO_BIN_EXE_codogotchi"), "link", "serve"]);
    let watch = Watch::start(&near);
    codex.hook("UserPromptSubmit");
    let status = watch.wait_for("the far figures", |status| has_all(status, &limits) && has_all(status, &context));
    assert_eq!(status["limits"][0]["host"], "box");
}

#[test]
fn a_session_that_a_limit_stopped_says_when_it_can_go_on() {
    let resets_at = in_an_hour();
    for name in ["codex", "claude_code"] {
        let sandbox = sandbox!();
        let agent = Agent::prompted(&sandbox, name);
        if name == "codex" {
            agent.codex_reply(100.0, resets_at);
            agent.record(json!({"type": "event_msg", "payload": {"type": "task_complete", "error": {}}}));
        } else {
            let quota = json!({"status": "rejected", "resetsAt": resets_at.as_second(), "rateLimitType": "five_hour"});
            agent.record(json!({"type": "assistant", "isApiErrorMessage": true, "quotaLimits": quota}));
        }
        let stopped = json!({"sessions": [{"can_go_on_at": resets_at}], "limits": [{"used_percent": 100}]});
        wait_until("the stop", || has_all(&sandbox.status(), &stopped));
        assert!(sandbox.ok(&["status"]).contains("can go on at "));
    }
}

#[test]
fn the_limit_of_one_model_stops_its_session_but_is_not_the_accounts() {
    let (sandbox, resets_at) = (sandbox!(), in_an_hour());
    let claude = Agent::prompted(&sandbox, "claude_code");
    let quota = json!({"status": "rejected", "resetsAt": resets_at.as_second(), "rateLimitType": "seven_day_opus"});
    claude.record(json!({"type": "assistant", "isApiErrorMessage": true, "quotaLimits": quota}));
    claude.hook("StopFailure");
    let status = sandbox.status();
    assert_eq!((&status["sessions"][0]["can_go_on_at"], &status["limits"]), (&json!(resets_at), &json!([])));
}

#[test]
fn the_mod_is_installed_only_when_asked_and_each_way_of_uninstalling_removes_it() {
    for removal in [&["limits", "uninstall"][..], &["hooks", "uninstall"], &["uninstall"]] {
        let sandbox = sandbox!();
        let (settings, skills) = (sandbox.write(".claude/settings.json", "{}"), sandbox.home().join(".claude/skills"));
        sandbox.ok(&["hooks", "install"]);
        assert!(sandbox.ok(&["limits", "install", "--dry-run"]).contains("would be installed") && !skills.exists());
        let connected = fs::read(&settings).unwrap();
        sandbox.ok(&["limits", "install"]);
        assert!(sandbox.ok(&["limits", "install"]).contains("already installed"));
        assert_eq!(fs::read(&settings).unwrap(), connected);
        assert!(sandbox.ok(&["uninstall", "--dry-run"]).contains("Would remove Claude Code's mod") && skills.exists());
        sandbox.ok(removal);
        assert!(!skills.exists(), "{removal:?}");
    }
}

#[test]
fn a_skill_of_the_same_name_is_left_alone() {
    let sandbox = sandbox!();
    let mine = sandbox.write(".claude/skills/codogotchi/.claude-plugin/plugin.json", r#"{"name": "codogotchi"}"#);
    let refused = sandbox.run(&["limits", "install"]);
    assert!(refused.code == Some(1) && refused.stderr.contains("did not write this"), "{refused:?}");
    sandbox.ok(&["uninstall"]);
    assert_eq!(fs::read_to_string(mine).unwrap(), r#"{"name": "codogotchi"}"#);
}

#[test]
#[ignore = "needs node: cargo xtask test"]
fn the_mod_reports_the_limits_and_passes_every_event_on() {
    const CLAUDE_CODE: &str = r#"
        import { writeFile } from "node:fs/promises";
        const [module, event] = process.argv.slice(1);
        const $ = { session: { id: async () => "s" }, fs: { write: writeFile } };
        (await import(module)).register(async (_, handle) => console.log(await handle($, JSON.parse(event), () => "passed on")));
    "#;
    let mut sandbox = sandbox!();
    let home = sandbox.home().join("it's \"ours\" $&");
    sandbox.set_variable("CODOGOTCHI_HOME", &home);
    sandbox.ok(&["limits", "install"]);
    let module = fs::read(sandbox.home().join(".claude/skills/codogotchi/hooks/codogotchi.js")).unwrap();
    let module = sandbox.write("module.mjs", module);
    let measure = |percent: u8, changed: &str| {
        let limits =
            json!([{"kind": "five_hour", "percentUsed": percent, "resetsAt": in_an_hour()}, {"kind": "other"}]);
        let event = json!({"context": {"window": 200_000}, "rateLimits": limits, "changed": [changed]});
        let mut node = sandbox.command("node");
        node.args(["--input-type=module", "-e", CLAUDE_CODE]).arg(&module).arg(event.to_string());
        assert_eq!(Outcome::of(&mut node, b"").stdout, "passed on\n");
    };
    let watch = Watch::start(&sandbox);
    measure(42, "cost");
    measure(5, "promptCache");
    let expected = json!({"limits": [{"agent": "claude_code", "window_minutes": 300, "used_percent": 42}]});
    watch.wait_for("the limit", |status| has_all(status, &expected));
    assert!(has_all(&sandbox.status(), &expected));
    drop(watch);
    fs::remove_dir_all(&home).unwrap();
    measure(43, "cost");
}

#[test]
fn an_old_figure_is_not_shown() {
    let sandbox = sandbox!();
    for (minutes_ago, expected) in [(59, 1), (61, 0)] {
        let at = Timestamp::now() - SignedDuration::from_mins(minutes_ago);
        let limits = json!([{"kind": "seven_day", "percentUsed": 17, "resetsAt": in_an_hour()}]);
        sandbox.write(".codogotchi/claude-usage.json", json!({"at": at, "rateLimits": limits}).to_string());
        assert_eq!(sandbox.status()["limits"].as_array().unwrap().len(), expected);
    }
}

/// Returns once the first count has been made.
fn start_counting(sandbox: &Sandbox) -> Watch {
    let watch = Watch::start(sandbox);
    wait_until("the first count", || sandbox.data().join("tokens.json").exists());
    watch
}

#[test]
fn tokens_raise_the_level_in_the_macos_apps_keys_also_those_used_while_nothing_ran() {
    let sandbox = sandbox!();
    let claude = Agent::prompted(&sandbox, "claude_code");
    sandbox.write(".codogotchi/rpg-state.json", r#"{"half_hearts": 4, "mine": true}"#);
    claude.claude_reply("before the first run", 9_000_000);
    let watch = start_counting(&sandbox);
    claude.claude_reply("a", 989_500);
    claude.hook("Stop");
    watch.wait_for("level 2", |status| status["health"]["level"] == 2);
    let stored: Value = serde_json::from_slice(&fs::read(sandbox.data().join("rpg-state.json")).unwrap()).unwrap();
    assert!(has_all(&stored, &json!({"level": 2, "half_hearts": 4, "mine": true})), "{stored}");
    assert_eq!(format!("{:.4}", stored["level_fraction"].as_f64().unwrap()), "0.0932");
    assert!(sandbox.ok(&["health"]).ends_with("Level: 2; the next after 2.9M more tokens\n"));
    drop(watch);

    claude.claude_reply("b", 3_000_000);
    Watch::start(&sandbox).wait_for("level 3", |status| status["health"]["level"] == 3);
    sandbox.ok(&["health", "off"]);
    assert_eq!(sandbox.status()["health"]["level"], Value::Null);
}

#[test]
fn the_level_goes_on_from_the_macos_apps_without_the_tokens_that_its_hook_counted() {
    let sandbox = sandbox!();
    let claude = Agent::prompted(&sandbox, "claude_code");
    let hours_ago = |hours| Timestamp::now() - SignedDuration::from_hours(hours);
    sandbox.write(".codogotchi/rpg-state.json", r#"{"level": 10, "level_fraction": 0}"#);
    sandbox.write(".codogotchi/tokens.json", json!({"since": hours_ago(9), "counted_at": hours_ago(9)}).to_string());
    let counted = json!({"type": "assistant", "timestamp": hours_ago(3), "message": {"usage": {"input_tokens": 777}}});
    fs::write(&claude.transcript, format!("{counted}\n")).unwrap();
    let apps = File::create(sandbox.data().join(".local-xp-cache.json")).unwrap();
    apps.set_modified(hours_ago(2).try_into().unwrap()).unwrap();
    claude.claude_reply("a", 0);
    let status = Watch::start(&sandbox).wait_for("a rise", |status| status["health"]["level_fraction"] != 0.0);
    let count: Value = serde_json::from_slice(&fs::read(sandbox.data().join("tokens.json")).unwrap()).unwrap();
    assert_eq!((&status["health"]["level"], &count["tokens"]), (&json!(10), &json!(169_444_392 + 10_500)));
}
