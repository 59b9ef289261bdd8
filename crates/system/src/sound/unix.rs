//! Sound on Linux and macOS, through the first of the system's players that works.

use std::env;
use std::io::{self, Write};
use std::process::{Command, Stdio};
use std::time::Duration;

use codogotchi_agents::find_program;
use codogotchi_process::Helper;

/// Each with the arguments that come before the file.
const PLAYERS: &[(&str, &[&str])] = if cfg!(target_os = "macos") {
    &[("afplay", &[])]
} else {
    &[("paplay", &["--client-name=codogotchi", "--stream-name=Alert"]), ("pw-play", &[]), ("aplay", &["--quiet"])]
};
const NO_PLAYER: &str = if cfg!(target_os = "macos") {
    "afplay is not on PATH; add /usr/bin to it"
} else {
    "none of paplay, pw-play and aplay is installed; install pulseaudio-utils, pipewire-bin or alsa-utils"
};
/// Beyond the sound's own length, for a server and a device to wake.
const TIMEOUT: Duration = Duration::from_secs(10);

pub fn player() -> Result<&'static str, String> {
    let path = env::var_os("PATH").unwrap_or_default();
    let installed = PLAYERS.iter().find(|(name, _)| find_program(name, &path).is_some());
    installed.map(|(name, _)| *name).ok_or_else(|| NO_PLAYER.to_owned())
}

pub fn play(wav: &[u8], length: Duration) -> Result<(), String> {
    // Not every player reads a pipe.
    let file = tempfile::Builder::new().prefix("codogotchi-").suffix(".wav").tempfile();
    let file = file.and_then(|mut file| file.write_all(wav).map(|()| file));
    let file = file.map_err(|error| format!("it cannot be written to {}: {error}", env::temp_dir().display()))?;
    let mut failures = Vec::new();
    for (name, arguments) in PLAYERS {
        let mut command = Command::new(name);
        command.args(*arguments).arg(file.path()).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
        match Helper::start(&mut command).map(|mut player| player.wait_for(length + TIMEOUT)) {
            Ok(Some(status)) if status.success() => return Ok(()),
            Ok(Some(status)) => failures.push(format!("{name} failed ({status})")),
            // By now the sound would be late.
            Ok(None) => return Err(format!("{name} did not finish; check that the sound server answers")),
            Err(error) if error.kind() == io::ErrorKind::NotFound => {}
            Err(error) => failures.push(format!("{name} did not start ({error})")),
        }
    }
    if failures.is_empty() {
        return Err(NO_PLAYER.to_owned());
    }
    Err(format!("{}; check that this session has a sound server or device", failures.join(", ")))
}
