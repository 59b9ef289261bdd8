//! Links whose other side is release 0.1.0.

use std::fs::{self, File};
use std::process::Stdio;

use codogotchi_core::activity::Activity;
use codogotchi_core::gate::Gate;
use codogotchi_testkit::{Running, wait_until};
use serde::Deserialize;
use serde_json::Value;

use super::fixtures::*;

/// What the release's near side takes. It ends the link at any line that does not fit, so never edit this.
#[expect(dead_code, reason = "a field is there to be required")]
mod released {
    use jiff::Timestamp;
    use serde::Deserialize;

    pub const ACTIVITIES: &str = "idle standby thinking reading cramming searching web_search implementing editing \
        git_ops testing verifying errored waiting_for_input";
    pub const GATES: &str = "ticket_started green_tdd red_tdd open_pr adversarial_review poll_review record_review \
        advance ticket_completed review_clean";

    #[derive(Deserialize)]
    #[serde(tag = "type", rename_all = "snake_case")]
    pub enum Message {
        State {
            now: Timestamp,
            sessions: Vec<Session>,
            gate: Option<Gate>,
        },
        #[serde(other)]
        Beat,
    }

    #[derive(Deserialize)]
    pub struct Session {
        agent: String,
        pub id: String,
        project_folder: Option<String>,
        pub activity: String,
        urgency: Urgency,
        pub needs_you: bool,
        quiet: bool,
        alert: Option<Timestamp>,
        question: Option<Question>,
        turn_started_at: Option<Timestamp>,
        updated_at: Timestamp,
        subagents: u16,
    }

    #[derive(Deserialize)]
    pub struct Gate {
        pub gate: String,
        since: Timestamp,
        expires_at: Timestamp,
        ticket: Option<String>,
    }

    #[derive(Deserialize)]
    #[serde(rename_all = "snake_case")]
    enum Urgency {
        None,
        Standby,
        Busy,
        JustFinished,
        Errored,
        Waiting,
    }

    #[derive(Deserialize)]
    #[serde(rename_all = "snake_case")]
    enum Question {
        Approval,
        Answer,
    }
}

#[test]
fn what_it_sent_as_the_far_side_shows_here() {
    let near = machine();
    link_to_recording(&near, "server", include_str!("../../stored/used/link-stream.jsonl"));
    let _watch = start_watch(&near, "plain");
    wait_for_sessions(&near, "fails@server:errored! waits@server:waiting_for_input! works@server:testing");
    let status = near.status();
    assert_eq!([&status["gate"], &status["ticket"]], ["green_tdd", "SHOP-7"]);
}

#[test]
fn it_can_read_every_line_that_our_far_side_sends() {
    let far = machine();
    for (id, event) in [("asks", WAITS), ("done", FINISHED), ("fails", FAILED)] {
        send_event(&far, id, "shop", PROMPTED);
        send_event(&far, id, "shop", event);
    }
    send_event(&far, "works", "blog", PROMPTED);
    far.ok(&["gate", "open_pr", "--ttl", "600"]);
    let sent = far.home().join("sent");
    let mut command = far.codogotchi();
    let _serve =
        Running::tool(command.args(["link", "serve"]).stdin(Stdio::piped()).stdout(File::create(&sent).unwrap()));
    let stream = || fs::read_to_string(&sent).unwrap();
    // The journal goes in a kind of message that the release does not know.
    wait_until("the journal", || stream().contains(r#""type":"history""#) && stream().ends_with('\n'));

    let stream = stream();
    let mut lines = stream.trim_start().lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    assert_eq!(lines.next().unwrap()["codogotchi_link"], 1);
    let states = lines.filter_map(|line| match released::Message::deserialize(line).unwrap() {
        released::Message::State { sessions, gate, .. } => Some((sessions, gate)),
        released::Message::Beat => None,
    });
    let (mut sessions, gate) = states.collect::<Vec<_>>().pop().unwrap();
    sessions.sort_by(|one, other| one.id.cmp(&other.id));
    let sessions: Vec<_> = sessions.iter().map(|it| (it.activity.as_str(), it.needs_you)).collect();
    assert_eq!(sessions, [("waiting_for_input", true), ("standby", true), ("errored", true), ("thinking", false)]);
    assert_eq!(gate.unwrap().gate, "open_pr");
}

#[test]
fn it_knows_every_activity_and_gate_that_we_can_send() {
    let activities: Vec<_> = Activity::ALL.iter().map(ToString::to_string).collect();
    assert_eq!(activities.join(" "), released::ACTIVITIES);
    let gates: Vec<_> = Gate::ALL.iter().map(ToString::to_string).collect();
    assert_eq!(gates.join(" "), released::GATES);
}
