//! Status as text, and the samples in `examples/`.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use codogotchi_testkit::{Running, wait_until};
use serde_json::{Value, json};

use super::fixtures::*;
use crate::support::manual::{self, project_file};

#[test]
fn the_waybar_sample_gets_escaped_markup_and_ends_with_its_reader() {
    let sandbox = machine();
    send_event(&sandbox, "a", "<b>R&D\u{1b}\"", WAITS);
    send_event(&sandbox, "b", "blog", FAILED);
    send_event(&sandbox, "c", "a-project-with-a-very-long-name", PROMPTED);
    let sample = manual::read("examples/waybar.jsonc");
    let sample: String = sample.lines().filter(|line| !line.starts_with("//")).collect();
    let module = serde_json::from_str::<Value>(&sample).unwrap()["custom/codogotchi"].take();
    let shell = |key: &str| {
        let mut command = sandbox.command("sh");
        command.arg("-c").arg(format!("exec {}", module[key].as_str().unwrap()));
        command
    };
    let mut bar = Running(shell("exec").stdout(Stdio::piped()).spawn().unwrap());
    let mut lines = BufReader::new(bar.0.stdout.take().unwrap()).lines();
    let mut next = || serde_json::from_str::<Value>(&lines.next().unwrap().unwrap()).unwrap();
    let expected = json!({
        "text": "&lt;b&gt;R&amp;D\u{fffd}\" waits (+1) · 1 working",
        "alt": "waiting",
        "class": ["waiting", "working"],
        "tooltip": "&lt;b&gt;R&amp;D\u{fffd}\" waits\nblog failed\na-project-with-a-very-lo… is working",
    });
    assert_eq!(next(), expected);
    assert!(String::from_utf8_lossy(&shell("on-click").output().unwrap().stderr).contains("R&D"));
    sandbox.ok(&["dismiss", "a"]);
    assert_eq!(next()["text"], "blog failed · 1 working");
    drop(lines);
    assert!(bar.wait_for_exit().success());
}

#[test]
#[ignore = "needs tmux: cargo xtask test"]
fn the_tmux_sample_shows_a_name_as_it_is_spelled_and_its_key_jumps() {
    let sandbox = machine();
    // The outer server is the terminal, whose screen can be read.
    let (inner, outer) = (Tmux::new(&sandbox, "inner"), Tmux::new(&sandbox, "outer"));
    inner.run("new-session -d -s work cat", &[]);
    inner.run("source-file", &[project_file("examples/tmux.conf").display().to_string()]);
    outer.run("new-session -d -x 140 -y 10 env -u TMUX", &inner.attach_command("work"));
    let wait_for_text = |text: &str| wait_until(text, || outer.run("capture-pane -p", &[]).contains(text));
    for name in ["#(touch ran)#{pid}#H%Y", "C# ##[a]#[fg=red]#", "商店"] {
        send_event(&sandbox, name, name, WAITS);
        wait_for_text(&format!("{name} waits"));
        sandbox.ok(&["dismiss", "--all"]);
    }
    assert!(!sandbox.home().join("ran").exists());
    send_event(&sandbox, "a", "shop", WAITS);
    outer.run("send-keys C-b a", &[]);
    wait_for_text("it runs in /work/shop");
}

#[test]
#[ignore = "needs tmux: cargo xtask test"]
fn tmux_shows_the_last_of_several_changes_within_a_second() {
    let sandbox = machine();
    let (inner, outer) = (Tmux::new(&sandbox, "inner"), Tmux::new(&sandbox, "outer"));
    inner.run("new-session -d -s work cat", &[]);
    inner.run("source-file", &[project_file("examples/tmux.conf").display().to_string()]);
    // So that only the lines themselves make tmux redraw.
    inner.run("set -g status-interval 0 ; set -g automatic-rename off", &[]);
    outer.run("new-session -d -x 140 -y 10 env -u TMUX", &inner.attach_command("work"));
    for project in ["shop", "blog", "docs"] {
        send_event(&sandbox, project, project, PROMPTED);
        send_event(&sandbox, project, project, WAITS);
        wait_until(project, || outer.run("capture-pane -p", &[]).contains(&format!("{project} waits")));
        send_event(&sandbox, project, project, "SessionEnd");
    }
}

#[test]
fn a_bar_keeps_a_session_whose_tool_failed_and_a_wait_that_was_acknowledged() {
    let sandbox = machine();
    for event in [PROMPTED, "PreToolUse", "PostToolUseFailure"] {
        send_event(&sandbox, "a", "shop", event);
    }
    assert_eq!(sandbox.ok(&["status", "--format", "plain"]), "1 working\n");
    send_event(&sandbox, "b", "blog", WAITS);
    sandbox.ok(&["ack"]);
    assert_eq!(sandbox.ok(&["status", "--format", "plain"]), "blog waits · 1 working\n");
}

#[test]
#[ignore = "needs jq: cargo xtask test"]
fn the_script_sample_lists_who_needs_you() {
    let sandbox = machine();
    send_event(&sandbox, "a", "shop", WAITS);
    send_event(&sandbox, "b", "blog", PROMPTED);
    assert_eq!(output(&mut sandbox.command(project_file("examples/waiting.sh"))), "here\tshop\twaiting_for_input\n");
}
