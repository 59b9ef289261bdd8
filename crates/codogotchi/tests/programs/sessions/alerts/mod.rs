//! Alerts through real programs: a sound server, a notification service, a command and a server on loopback.

mod dunst;
mod insistence;
mod packs;
mod phones;
mod sounds;

use codogotchi_testkit::Sandbox;

/// Sets each key in turn.
#[track_caller]
fn configure(sandbox: &Sandbox, settings: &[(&str, &str)]) {
    for (key, value) in settings {
        sandbox.ok(&["config", "set", key, value]);
    }
}
