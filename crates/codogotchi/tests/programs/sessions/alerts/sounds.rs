//! Sounds, recorded from the null sink of a private PulseAudio.

use std::fs::{self, File};
use std::process::Stdio;

use codogotchi_core::alert::AlertKind::{self, *};
use codogotchi_pets::sound::SoundPack;
use codogotchi_testkit::{Desk, Running, Sandbox, wait_until};

use super::configure;
use crate::sessions::fixtures::*;

struct Recording {
    _recorder: Running,
    _server: Running,
}

impl Recording {
    /// The sink has the format of the bundled sounds, so their samples arrive unchanged.
    fn start(sandbox: &mut Sandbox) -> Self {
        let socket = sandbox.home().join("pulse-socket");
        sandbox.set_variable("PULSE_SERVER", format!("unix:{}", socket.display()));
        sandbox.set_variable("TMPDIR", sandbox.home().join("."));
        let mut server = sandbox.command("pulseaudio");
        server.args(["-n", "--daemonize=no", "--exit-idle-time=-1", "--realtime=no", "--high-priority=no"]);
        server.arg("--load=module-null-sink sink_name=out format=s16le rate=24000 channels=1 norewinds=1");
        server.arg(format!("--load=module-native-protocol-unix auth-anonymous=1 socket={}", socket.display()));
        let server = Running::tool(server.stdout(Stdio::null()).stderr(Stdio::null()));
        wait_until("PulseAudio", || socket.exists());
        let (mut recorder, file) = (sandbox.command("parec"), sandbox.home().join("recorded"));
        recorder.args(["--device=out.monitor", "--format=s16le", "--rate=24000", "--channels=1", "--latency-msec=50"]);
        let recorder = Running::tool(recorder.stdout(File::create(&file).unwrap()));
        wait_until("the recording to begin", || file.metadata().unwrap().len() > 0);
        Self { _recorder: recorder, _server: server }
    }
}

/// Each bundled sound in the recording with its volume, in order. A tenth of a second of it must match exactly.
fn heard(sandbox: &Sandbox) -> Vec<(AlertKind, u8)> {
    let bytes = fs::read(sandbox.home().join("recorded")).unwrap();
    let recorded: Vec<_> = bytes.as_chunks().0.iter().map(|&sample| i16::from_le_bytes(sample)).collect();
    let (pack, mut found) = (SoundPack::bundled(), Vec::new());
    for (&kind, volume) in AlertKind::ALL.iter().flat_map(|kind| [(kind, 75), (kind, 25)]) {
        let audio = pack.load(pack.files(kind)[0]).unwrap().at_volume(volume);
        let part = &audio.samples()[9_600..12_000];
        let starts = recorded.windows(part.len()).enumerate().filter(|(_, window)| *window == part);
        found.extend(starts.map(|(start, _)| (start, (kind, volume))));
    }
    found.sort();
    found.into_iter().map(|(_, sound)| sound).collect()
}

#[track_caller]
fn wait_to_hear(sandbox: &Sandbox, expected: &[(AlertKind, u8)]) {
    wait_until(&format!("{expected:?} to be heard"), || heard(sandbox).len() >= expected.len());
    assert_eq!(heard(sandbox), expected);
}

#[test]
#[ignore = "needs PulseAudio, Xvfb and a graphics driver: cargo xtask test"]
fn each_outcome_has_its_sound_and_no_device_is_held_between_them() {
    let mut desk = Desk::new(machine());
    let _recording = Recording::start(&mut desk);
    desk.ok(&["sound", "on"]);
    let _pet = desk.launch(&[]);
    let mut expected = Vec::new();
    for (event, kind) in [(WAITS, Asked), (FAILED, Failed), (FINISHED, Finished)] {
        send_event(&desk, event, "shop", event);
        expected.push((kind, 75));
        wait_to_hear(&desk, &expected);
        desk.ok(&["ack"]);
    }
    let listed = |what| output(desk.command("pactl").args(["list", "short", what]));
    // The recorder and `pactl` itself.
    wait_until("the player to go", || listed("sink-inputs").is_empty() && listed("clients").lines().count() == 2);
    let is_sound_file = |entry: fs::DirEntry| entry.path().extension().is_some_and(|extension| extension == "wav");
    wait_until("its file to go", || !fs::read_dir(desk.home()).unwrap().flatten().any(is_sound_file));

    // Whoever changes the volume hears a sample.
    configure(&desk, &[("sound.asked", "false"), ("sound.volume", "25")]);
    expected.push((Finished, 25));
    wait_to_hear(&desk, &expected);
    send_event(&desk, "silent", "shop", WAITS);
    send_event(&desk, "last", "shop", FAILED);
    expected.push((Failed, 25));
    wait_to_hear(&desk, &expected);
}

#[test]
#[ignore = "needs PulseAudio: cargo xtask test"]
fn the_bundled_sound_stands_in_for_a_pack_that_has_gone() {
    let mut sandbox = machine();
    let _recording = Recording::start(&mut sandbox);
    configure(&sandbox, &[("sound.pack", "gone")]);
    let outcome = sandbox.run(&["sound", "play", "failed"]);
    assert!(outcome.code == Some(1) && outcome.stderr.contains("gone: there is no such sound pack"), "{outcome:?}");
    wait_to_hear(&sandbox, &[(Failed, 75)]);
}

#[test]
fn the_first_player_that_works_is_used_and_having_none_is_explained() {
    let mut sandbox = machine();
    sandbox.set_variable("PATH", sandbox.home().join("bin"));
    let failure = || sandbox.run(&["sound", "play", "asked"]).stderr;
    assert!(failure().contains("install pulseaudio-utils"));
    install(&sandbox, "paplay", "exit 1");
    assert!(failure().contains("paplay failed (exit status: 1)"));
    install(&sandbox, "aplay", r#"/bin/cp "$2" played"#);
    sandbox.ok(&["sound", "play", "asked"]);
    assert!(fs::read(sandbox.home().join("played")).unwrap().starts_with(b"RIFF"));
}
