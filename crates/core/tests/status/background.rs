//! Which sessions are background ones.

use codogotchi_core::session::{BackgroundRules, SessionKey, is_background};

fn check(rules: &[(&str, bool)], cases: &[(&str, &str, bool)]) {
    let rules: BackgroundRules = rules.iter().map(|&(rule, value)| (rule.to_owned(), value)).collect();
    for &(origin, folder, expected) in cases {
        assert_eq!(
            is_background(&SessionKey::new(origin, "s"), Some(folder), &rules),
            expected,
            "{origin} in {folder}"
        );
    }
}

#[test]
fn a_tools_chores_are_and_work_in_an_agents_worktree_is_not() {
    check(
        &[],
        &[
            ("claude_code", "/home/ann/.claude-mem/observer-sessions", true),
            ("claude_code", r"C:\Users\ann\.claude-mem\observer-sessions", true),
            ("codex", "/home/ann/.codex/memories", true),
            ("codex", "/", true),
            ("manual", "/", false),
            ("codex", "", false),
            ("codex", "/home/ann/.codex/worktrees/1a2b/shop", false),
            ("claude_code", "/srv/shop/.claude/worktrees/fix", false),
            ("claude_code", "/home/ann/src/claude-mem", false),
        ],
    );
}

#[test]
fn the_users_longest_rule_decides() {
    check(
        &[
            ("~/bots", true),
            ("~/bots/mine", false),
            ("codex:/srv/*/ci", true),
            ("pi:*", true),
            ("/", false),
            (r"D:\jobs", true),
        ],
        &[
            ("gemini", "/home/ann/bots/nightly", true),
            ("gemini", "/home/ann/bots/mine/web", false),
            ("gemini", "/home/ann/robots", false),
            ("codex", "/srv/shop/ci", true),
            ("codex", "/mnt/srv/shop/ci", false),
            ("gemini", "/srv/shop/ci", false),
            ("pi", "/srv/shop", true),
            ("codex", "/", false),
            ("codex", r"D:\jobs\one", true),
        ],
    );
}
