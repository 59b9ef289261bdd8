//! The installed plugin, run under node beside a real pet.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::Stdio;

use codogotchi_process::children;
use codogotchi_testkit::wait_until;
use serde_json::{Value, json};

use super::buttons::{answering_pet, click_allow, click_deny, wait_for_allow};
use crate::support::overlay::{wait_for_no_title, wait_for_title};

#[test]
#[ignore = "needs node, Xvfb and a graphics driver: cargo xtask test"]
fn each_request_gets_its_own_answer_and_none_that_the_terminal_has_answered() {
    let desk = answering_pet("opencode");
    desk.write("package.json", r#"{"type": "module"}"#);
    let mut node = desk.command("node");
    node.arg(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/programs/requests/opencode.mjs"));
    node.arg(desk.home().join(".config/opencode/plugins/codogotchi.js"));
    let mut node = node.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut input, output) = (node.stdin.take().unwrap(), BufReader::new(node.stdout.take().unwrap()));
    let mut posted = output.lines().map(|line| serde_json::from_str::<Value>(&line.unwrap()).unwrap());
    let mut send = |kind: &str, mut properties: Value| {
        properties["sessionID"] = "s".into();
        writeln!(input, "{}", json!({"type": kind, "properties": properties})).unwrap();
    };
    let asked = |id: &str, command: &str| json!({"id": id, "permission": "bash", "metadata": {"command": command}, "tool": {"callID": id}});
    let reply =
        |id: &str, response: &str| json!({"path": {"id": "s", "permissionID": id}, "body": {"response": response}});

    send("permission.asked", asked("first", "cargo publish"));
    wait_for_title(&desk, "cargo publish");
    send("permission.replied", json!({"requestID": "first", "reply": "once"}));
    wait_for_no_title(&desk, "cargo publish");
    wait_until("its hook to leave", || children(node.id()).is_empty());

    send("permission.asked", asked("second", "git push --force"));
    wait_for_title(&desk, "git push --force");
    let alone = wait_for_allow(&desk);
    send("permission.asked", asked("third", "rm -rf build"));
    wait_until("Allow to make room for Next", || desk.allow_button().is_some_and(|spot| spot.0 < alone.0));
    click_allow(&desk);
    assert_eq!(posted.next(), Some(reply("second", "once")));
    wait_for_title(&desk, "rm -rf build");
    click_deny(&desk);
    assert_eq!(posted.next(), Some(reply("third", "reject")));

    send("permission.asked", asked("fourth", "make install"));
    wait_for_title(&desk, "make install");
    let mut with_same_call = asked("fifth", "chmod -R 777 .");
    with_same_call["tool"]["callID"] = "fourth".into();
    send("permission.asked", with_same_call);
    send("permission.replied", json!({"requestID": "fourth", "reply": "once"}));
    wait_for_title(&desk, "Go to terminal");
    drop(input);
    assert_eq!(posted.next(), None);
    assert!(node.wait().unwrap().success());
}
