//! Counting tokens in transcripts that grow, with a set clock.

use std::fs::{self, File};
use std::io::Write;
use std::time::SystemTime;

use codogotchi_agent_files::{Follower, count_tokens};
use codogotchi_agents::AgentFolders;
use codogotchi_core::level::TokenCount;
use jiff::Timestamp;
use serde_json::{Value, json};
use tempfile::TempDir;

const CLAUDE: &str = ".claude/projects/-shop/s.jsonl";

fn at(second: i64) -> Timestamp {
    Timestamp::from_second(1_800_000_000 + second).unwrap()
}

fn claude_reply(id: &str, second: i64, output: u64) -> Value {
    let usage = json!({"input_tokens": 1000, "cache_read_input_tokens": 200, "cache_creation_input_tokens": 30, "output_tokens": output});
    json!({"type": "assistant", "timestamp": at(second), "message": {"id": id, "usage": usage}})
}

struct User {
    home: TempDir,
    count: TokenCount,
}

impl User {
    fn new() -> Self {
        Self { home: tempfile::tempdir().unwrap(), count: TokenCount::default() }
    }

    fn write(&self, name: &str, second: i64, text: impl ToString) {
        let path = self.home.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        let mut file = File::options().create(true).append(true).open(path).unwrap();
        file.write_all(text.to_string().as_bytes()).unwrap();
        file.set_modified(SystemTime::try_from(at(second)).unwrap()).unwrap();
    }

    fn append(&self, name: &str, second: i64, line: Value) {
        self.write(name, second, format!("{line}\n"));
    }

    fn count(&mut self, second: i64) -> u64 {
        let mut follower = Follower::new(AgentFolders::under(self.home.path()));
        follower.configure(|_| true, &[]);
        count_tokens(&follower.transcript_folders(), &mut self.count, at(second))
    }
}

#[test]
fn only_what_follows_the_first_run_counts_and_each_reply_once() {
    let mut user = User::new();
    user.append(CLAUDE, -5, claude_reply("before", -5, 4));
    assert_eq!(user.count(0), 0);
    user.append(CLAUDE, 10, claude_reply("a", 10, 1));
    assert_eq!(user.count(20), 1231);
    user.append(CLAUDE, 21, claude_reply("a", 21, 4));
    user.append(".claude/projects/-shop/s/subagents/agent-1.jsonl", 22, claude_reply("b", 22, 4));
    let line = format!("{}\n", claude_reply("c", 23, 4));
    user.write(CLAUDE, 23, &line[..40]);
    assert_eq!((user.count(30), user.count(31)), (3 + 1234, 0));
    user.write(CLAUDE, 32, &line[40..]);
    assert_eq!(user.count(40), 1234);
}

#[test]
fn a_transcript_that_is_resumed_or_copied_days_later_adds_only_what_is_new() {
    let (mut user, days) = (User::new(), 3 * 86_400);
    user.count(0);
    user.append(CLAUDE, 10, claude_reply("a", 10, 4));
    assert_eq!((user.count(20), user.count(days)), (1234, 0));
    assert!(user.count.transcripts.is_empty());
    user.append(CLAUDE, days + 5, claude_reply("b", days + 5, 4));
    user.append(".claude/projects/-shop/fork.jsonl", days + 6, claude_reply("a", 10, 4));
    assert_eq!(user.count(days + 10), 1234);
}

#[test]
fn codex_counts_each_reply_once_although_it_repeats_the_figures() {
    let mut user = User::new();
    user.count(0);
    for total in [500, 500, 1000] {
        let info = json!({"total_token_usage": {"total_tokens": total}, "last_token_usage": {"total_tokens": 500}});
        let line = json!({"timestamp": at(5), "type": "event_msg", "payload": {"type": "token_count", "info": info}});
        user.append(".codex/sessions/2027/01/15/rollout-1.jsonl", 5, line);
    }
    assert_eq!(user.count(10), 1000);
}
