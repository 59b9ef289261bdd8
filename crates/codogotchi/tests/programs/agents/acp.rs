//! `codogotchi acp`: the editor and the agent cannot tell that it is there.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::thread;

use codogotchi_testkit::{Sandbox, sandbox, wait_until};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};
use serde_json::json;

use super::hooks_install::{hooks, set_up_openclaw};
use super::recordings;

const PROMPT: &str = r#"{"id": 1, "method": "session/prompt", "params": {"sessionId": "s", "prompt": "SECRET"}}"#;

/// The proxy around a shell script, as an editor holds it.
struct Proxy {
    child: Child,
    input: Option<ChildStdin>,
    output: BufReader<ChildStdout>,
}

impl Proxy {
    fn start(sandbox: &Sandbox, script: &str) -> Self {
        // Tests that a shell runs in the background inherit some signals as ignored, and no script can trap those.
        let mut command = sandbox.command("perl");
        command.args([
            "-e",
            "$SIG{$_} = 'DEFAULT' for qw(HUP INT QUIT TSTP); exec @ARGV",
            env!("CARGO_BIN_EXE_codogotchi"),
        ]);
        command.args(["acp", "--", "sh", "-c", script]).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = command.stderr(Stdio::piped()).spawn().unwrap();
        Self { input: child.stdin.take(), output: BufReader::new(child.stdout.take().unwrap()), child }
    }

    fn send(&mut self, line: &str) {
        writeln!(self.input.as_ref().unwrap(), "{line}").unwrap();
    }

    fn line(&mut self) -> String {
        let mut line = String::new();
        self.output.read_line(&mut line).unwrap();
        line.trim_end().to_owned()
    }

    fn signal(&self, name: &str) {
        assert!(signal(name, &self.child.id().to_string()));
    }

    /// All that comes out for this input, and the standard error.
    fn exchange(&mut self, chunks: &[Vec<u8>]) -> (Vec<u8>, String) {
        let (mut input, mut output, mut errors) = (self.input.take().unwrap(), Vec::new(), String::new());
        thread::scope(|scope| {
            scope.spawn(move || chunks.iter().for_each(|chunk| input.write_all(chunk).unwrap()));
            self.output.read_to_end(&mut output).unwrap();
        });
        self.child.stderr.take().unwrap().read_to_string(&mut errors).unwrap();
        (output, errors)
    }
}

impl Drop for Proxy {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

fn signal(name: &str, pid: &str) -> bool {
    Command::new("/bin/sh").env_clear().args(["-c", r#"kill -s "$0" "$1""#, name, pid]).status().unwrap().success()
}

fn any_chunk() -> impl Strategy<Value = Vec<u8>> {
    let recording = recordings::read("vibe-acp");
    let message = |line: &str| format!("{}\n", line.parse::<serde_json::Value>().unwrap()["payload"]).into_bytes();
    let special = [&b"\n"[..], b"\r\n", b"\0", b"\x04", b"\x1A", b"\xEF\xBB\xBF", b"\xFF", b"{\"id\":"];
    prop_oneof![
        4 => any::<Vec<u8>>(),
        4 => select(recording.lines().map(message).collect::<Vec<_>>()),
        2 => select(special.map(Vec::from).to_vec()),
        1 => (select(b"[{\"\nx".to_vec()), 0..300_000_usize).prop_map(|(byte, count)| vec![byte; count]),
    ]
}

proptest! {
    #![proptest_config(Config { cases: 40, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn output_equals_input_for_any_bytes(chunks in prop::collection::vec(any_chunk(), 0..24), code in any::<u8>()) {
        let sandbox = sandbox!();
        let mut proxy = Proxy::start(&sandbox, &format!(r#"tee "$HOME/heard"; printf note >&2; exit {code}"#));
        let (output, errors) = proxy.exchange(&chunks);
        prop_assert!(fs::read(sandbox.home().join("heard"))? == chunks.concat() && output == chunks.concat());
        prop_assert_eq!((proxy.child.wait()?.code(), errors.as_str()), (Some(code.into()), "note"));
    }
}

#[test]
fn everything_passes_while_the_pets_side_is_broken_or_stuck() {
    let mut broken = sandbox!();
    broken.set_variable("CODOGOTCHI_HOME", broken.write("not-a-folder", ""));
    let stuck = sandbox!();
    fs::create_dir_all(stuck.data()).unwrap();
    let key = codogotchi_core::session::SessionKey::new("qwen", "s");
    let home = codogotchi_store::Home::at(stuck.data());
    let _locked = codogotchi_store::sessions::LockedSession::open(&home, &key, jiff::Timestamp::now()).unwrap();
    let introduction = r#"{"id": 0, "method": "initialize"}
        {"id": 0, "result": {"agentInfo": {"name": "qwen-code"}}}"#;
    // More than the proxy keeps for its reader.
    let chunks = [format!("{introduction}\n"), format!("{PROMPT}\n").repeat(500_000)].map(String::into_bytes);
    for sandbox in [&broken, &stuck] {
        let mut proxy = Proxy::start(sandbox, "cat");
        assert!(proxy.exchange(&chunks) == (chunks.concat(), String::new()));
        assert_eq!(proxy.child.wait().unwrap().code(), Some(0));
    }
}

#[test]
fn signals_reach_the_agent_and_the_one_that_ends_it_ends_the_proxy() {
    let names = ["HUP", "INT", "QUIT", "USR1", "USR2", "ALRM", "PIPE", "ABRT", "TSTP", "CONT", "WINCH", "XCPU"];
    let traps: String = names.iter().map(|name| format!("trap 'echo {name}' {name}; ")).collect();
    let sandbox = sandbox!();
    let mut proxy = Proxy::start(&sandbox, &format!("{traps} echo ready; while :; do sleep 0.02; done"));
    assert_eq!(proxy.line(), "ready");
    for name in names {
        proxy.signal(name);
        assert_eq!(proxy.line(), name);
    }
    proxy.signal("TERM");
    assert_eq!(proxy.child.wait().unwrap().signal(), Some(15));
}

#[cfg(target_os = "linux")]
#[test]
fn killing_the_proxy_kills_the_agent() {
    let sandbox = sandbox!();
    let mut proxy = Proxy::start(&sandbox, "echo $$; exec sleep 600");
    let agent = codogotchi_process::ProcessId::of(proxy.line().parse().unwrap()).unwrap();
    proxy.signal("KILL");
    wait_until("the agent has ended", || agent.liveness() == codogotchi_core::session::Liveness::Gone);
}

#[test]
fn closing_one_stream_is_seen_while_the_other_stays_open() {
    let sandbox = sandbox!();
    let mut proxy = Proxy::start(&sandbox, "exec >&-; read line; exit $line");
    assert_eq!(proxy.line(), "");
    proxy.send("7");
    assert_eq!(proxy.child.wait().unwrap().code(), Some(7));
}

#[test]
fn a_process_that_the_agent_leaves_behind_does_not_hold_its_exit_code_back() {
    let sandbox = sandbox!();
    let mut proxy = Proxy::start(&sandbox, "sleep 600 & echo $!; exit 3");
    assert_eq!(proxy.child.wait().unwrap().code(), Some(3));
    assert!(signal("TERM", &proxy.line()));
}

#[test]
fn a_missing_program_is_named() {
    let outcome = sandbox!().run(&["acp", "--", "no-such-agent", "--acp"]);
    assert!(outcome.code == Some(127) && outcome.stderr.contains("no-such-agent"), "{outcome:?}");
}

#[test]
fn an_agent_with_our_hooks_counts_once_and_its_words_are_not_stored() {
    let sandbox = sandbox!();
    let hook = sandbox.hook_program();
    let request = json!({"id": 1, "method": "session/request_permission", "params": {"sessionId": "s",
        "toolCall": {"toolCallId": "c", "kind": "execute", "rawInput": {"command": "echo SECRET"}}}});
    let script = format!(
        r#"read line; echo '{{"session_id": "other"}}' | '{}' --agent qwen --event PreToolUse; echo '{request}'; read line; exit 1"#,
        hook.display()
    );
    let mut proxy = Proxy::start(&sandbox, &script);
    proxy.send(PROMPT);
    assert_eq!(proxy.line(), request.to_string());
    wait_until("it asks", || sandbox.status()["activity"] == "waiting_for_input");
    let sessions = sandbox.status()["sessions"].take();
    assert_eq!((sessions.as_array().unwrap().len(), &sessions[0]["agent"]), (1, &json!("acp")));
    assert!(!sandbox.command("grep").args(["-r", "SECRET"]).arg(sandbox.data()).status().unwrap().success());

    proxy.send("");
    wait_until("its crash shows", || sandbox.status()["activity"] == "errored");
}

#[test]
fn a_hook_that_only_inherited_the_proxys_variable_is_heard() {
    let mut sandbox = sandbox!();
    let proxy = Proxy::start(&sandbox, "cat");
    sandbox.set_variable("CODOGOTCHI_ACP", proxy.child.id().to_string());
    sandbox.hook(&["--agent", "qwen", "--event", "PreToolUse"], r#"{"session_id": "s"}"#);
    assert_eq!(sandbox.status()["activity"], "thinking");
}

#[test]
fn an_agent_whose_daemon_has_our_plugin_is_left_to_that() {
    let sandbox = sandbox!();
    let fail_a_turn = || {
        let mut command = sandbox.codogotchi();
        command.args(["acp", "--agent", "openclaw", "--", "sh", "-c", "read line; exit 1"]);
        codogotchi_testkit::Outcome::of(&mut command, format!("{PROMPT}\n").as_bytes());
    };
    set_up_openclaw(&sandbox);
    hooks(&sandbox, "install", "openclaw");
    fail_a_turn();
    assert_eq!(sandbox.status()["sessions"], json!([]));
    hooks(&sandbox, "uninstall", "openclaw");
    fail_a_turn();
    assert_eq!(sandbox.status()["activity"], "errored");
}
