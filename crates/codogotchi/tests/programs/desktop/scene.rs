//! A desk with the probe pet installed on it.

use std::fs;
use std::ops::Deref;

use codogotchi_core::rows::Tier;
use codogotchi_testkit::probe::{self, Sighting};
use codogotchi_testkit::{Desk, Running, sandbox, wait_for};
use serde_json::{Value, json};

pub struct Scene {
    pub pet: Running,
    pub desk: Desk,
}

pub fn desk() -> Desk {
    let mut desk = Desk::new(sandbox!());
    probe::write(desk.data().join("pets/probe"), &[Tier::Codex]);
    desk.write(".codogotchi/config.json", r#"{"pet": "probe", "scale": 1, "gaze": false}"#);
    desk.write(".codogotchi/welcome.json", "{}");
    crate::commands::system::install_opener(&mut desk);
    desk
}

#[track_caller]
pub fn pet_on(desk: &Desk, scale: f64) -> Sighting {
    wait_for("the pet", || probe::find(&desk.screenshot(), scale))
}

impl Scene {
    pub fn on(desk: Desk, position: &str) -> Self {
        let pet = desk.launch(&["--position", position]);
        pet_on(&desk, 1.0);
        Self { pet, desk }
    }

    #[track_caller]
    pub fn saves(&self, key: &str, value: impl Into<Value>) {
        let (path, value) = (self.data().join("config.json"), value.into());
        let saved = || serde_json::from_slice::<Value>(&fs::read(&path).ok()?).ok().filter(|all| all[key] == value);
        wait_for(&format!("{key} to be {value}"), saved);
    }

    #[track_caller]
    pub fn is_empty(&self) {
        wait_for("the pet to go", || probe::find(&self.screenshot(), 1.0).is_none().then_some(()));
    }

    #[track_caller]
    pub fn has_quit(&mut self) {
        assert!(wait_for("the pet to quit", || self.pet.0.try_wait().unwrap()).success());
    }

    /// An event of a Claude Code session that works in a project of the same name.
    pub fn event(&self, session: &str, name: &str) {
        let payload = json!({
            "session_id": session, "cwd": format!("/work/{session}"), "hook_event_name": name, "tool_name": "Edit",
        });
        assert_eq!(self.hook(&["--agent", "claude_code"], payload.to_string()).code, Some(0));
    }

    pub fn threads(&self) -> Vec<String> {
        let threads = fs::read_dir(format!("/proc/{}/task", self.pet.0.id())).unwrap().flatten();
        threads.filter_map(|thread| Some(fs::read_to_string(thread.path().join("comm")).ok()?.trim().into())).collect()
    }
}

impl Deref for Scene {
    type Target = Desk;

    fn deref(&self) -> &Desk {
        &self.desk
    }
}
