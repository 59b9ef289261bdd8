//! OpenPeon packs: finding, checking, adding and removing them. `chime.mp3` and `chime.ogg` are our own finished.wav.

use std::fs::{self, File};
use std::io::Write;
use std::os::unix::fs::symlink;
use std::path::PathBuf;

use codogotchi_pets::sound::Audio;
use codogotchi_testkit::Sandbox;
use serde_json::{Value, json};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::configure;
use crate::sessions::fixtures::*;

const MP3: &[u8] = include_bytes!("chime.mp3");
const OGG: &[u8] = include_bytes!("chime.ogg");

fn wav(seconds: usize) -> Vec<u8> {
    Audio::mono(8000, vec![1000; 8000 * seconds]).to_wav()
}

fn manifest(name: &str) -> Value {
    let one = |file: &str| json!({"sounds": [{"file": file, "label": "A sound"}]});
    json!({"cesp_version": "1.0", "name": name, "display_name": "The Orc", "version": "1.0.0",
        "category_aliases": {"complete": "task.complete"},
        "categories": {"input.required": one("sounds/a.wav"), "task.error": one("sounds/b.mp3"),
            "complete": one("sounds/c.ogg"), "session.start": one("sounds/unused.wav")}})
}

fn files(manifest: &Value) -> [(&'static str, Vec<u8>); 5] {
    [
        ("openpeon.json", manifest.to_string().into_bytes()),
        ("sounds/a.wav", wav(12)),
        ("sounds/b.mp3", MP3.to_vec()),
        ("sounds/c.ogg", OGG.to_vec()),
        ("sounds/unused.wav", wav(1)),
    ]
}

fn write_pack(sandbox: &Sandbox, folder: &str, manifest: &Value) -> PathBuf {
    for (name, bytes) in files(manifest) {
        sandbox.write(format!("{folder}/{name}"), bytes);
    }
    sandbox.home().join(folder)
}

/// As a repository's archive is, with one folder at its top.
fn write_zip(sandbox: &Sandbox, manifest: &Value, further_entry: &str) {
    let mut zip = ZipWriter::new(File::create(sandbox.home().join("pack.zip")).unwrap());
    for (name, bytes) in files(manifest).into_iter().chain([(further_entry, Vec::new())]) {
        zip.start_file(format!("orc-1.0/{name}"), SimpleFileOptions::default()).unwrap();
        zip.write_all(&bytes).unwrap();
    }
    zip.finish().unwrap();
}

/// What the system's player is given.
fn played(sandbox: &Sandbox, outcome: &str) -> Option<Audio> {
    install(sandbox, "paplay", r#"cp "$3" played"#);
    let file = sandbox.home().join("played");
    let _ = fs::remove_file(&file);
    sandbox.ok(&["sound", "play", outcome]);
    let bytes = fs::read(&file).ok()?;
    assert!(bytes.starts_with(b"RIFF"));
    Some(Audio::decode(&file, &bytes).unwrap())
}

fn listed(sandbox: &Sandbox) -> Vec<String> {
    let packs: Vec<Value> = serde_json::from_str(&sandbox.ok(&["sound", "list", "--json"])).unwrap();
    let word = |pack: &Value| {
        let (active, broken) = (pack["active"] == true, pack["problem"].is_string());
        format!("{}{}{}", pack["name"].as_str().unwrap(), if active { "*" } else { "" }, if broken { "!" } else { "" })
    };
    packs.iter().map(word).collect()
}

#[test]
fn a_pack_is_added_chosen_played_in_each_format_and_removed() {
    let sandbox = machine();
    write_zip(&sandbox, &manifest("orc"), "README.md");
    assert!(sandbox.ok(&["sound", "add", "pack.zip"]).starts_with("Installed The Orc (orc) in "));
    assert!(!sandbox.data().join("sounds/orc/sounds/unused.wav").exists());
    sandbox.ok(&["sound", "use", "orc"]);
    assert_eq!(sandbox.ok(&["config", "get", "sound.enabled"]), "true\n");
    assert_eq!(listed(&sandbox), ["chimes", "orc*"]);

    configure(&sandbox, &[("sound.volume", "50")]);
    assert_eq!(played(&sandbox, "asked"), Some(Audio::mono(8000, vec![250; 80_000])), "quieter, and cut to 10 s");
    for outcome in ["failed", "finished"] {
        let audio = played(&sandbox, outcome).unwrap();
        let loudest = audio.samples().iter().max().unwrap();
        assert!((0.9..1.1).contains(&audio.length().as_secs_f64()) && (4000..7000).contains(loudest), "{outcome}");
    }

    write_pack(&sandbox, "newer", &manifest("orc"));
    assert!(sandbox.ok(&["sound", "add", "newer"]).contains("The pack that it replaces is in "));
    assert!(sandbox.ok(&["sound", "remove", "orc"]).ends_with("Your sounds are now Chimes.\n"));
    assert_eq!(listed(&sandbox), ["chimes*"]);
    assert_eq!(fs::read_dir(sandbox.data().join("sounds/.backups")).unwrap().count(), 2);
}

#[test]
fn other_programs_packs_are_listed_and_played_but_never_changed() {
    let sandbox = machine();
    let mut partial = manifest("orc");
    partial["categories"]["task.error"].take();
    let folder = write_pack(&sandbox, ".openpeon/packs/orc", &partial);
    write_pack(&sandbox, ".claude/hooks/peon-ping/packs/peon", &manifest("peon"));
    sandbox.write(".openpeon/packs/bad/openpeon.json", "{");
    assert_eq!(listed(&sandbox), ["chimes*", "bad!", "orc", "peon"]);
    assert!(sandbox.run(&["sound", "use", "orc"]).stderr.contains("it has no sound for task.error"));
    assert!(played(&sandbox, "failed").is_none() && played(&sandbox, "asked").is_some());
    assert!(sandbox.run(&["sound", "remove", "orc"]).stderr.contains("belongs to another program"));
    assert!(folder.join("openpeon.json").exists());
    for name in ["bad", "../packs/orc", "nothing"] {
        assert_eq!(sandbox.run(&["sound", "use", name]).code, Some(1), "{name}");
    }
}

#[test]
fn a_sound_that_is_wrong_costs_only_itself() {
    let sandbox = machine();
    let mut with_sum = manifest("orc");
    with_sum["categories"]["input.required"]["sounds"][0]["sha256"] = "00".into();
    for (manifest, bytes, words) in [
        (manifest("orc"), b"<!DOCTYPE html>".to_vec(), "it is a web page"),
        (manifest("orc"), b"#!/bin/sh".to_vec(), "it is not a WAV, MP3 or Ogg Vorbis sound"),
        (manifest("orc"), wav(1)[..30].to_vec(), "it cannot be decoded"),
        (manifest("orc"), OGG[..200].to_vec(), "it cannot be decoded"),
        (manifest("orc"), b"ID3 and no more".to_vec(), "it cannot be decoded"),
        (manifest("orc"), wav(70), "it is larger than the limit of 1 MiB"),
        (with_sum, wav(1), "its SHA-256 is not"),
    ] {
        write_pack(&sandbox, "pack", &manifest);
        sandbox.write("pack/sounds/a.wav", bytes);
        let (checked, added) = (sandbox.run(&["sound", "validate", "pack"]), sandbox.run(&["sound", "add", "pack"]));
        assert!(checked.code == Some(1) && checked.stdout.contains(&format!("a.wav: {words}")), "{checked:?}");
        assert!(added.code == Some(0) && added.stderr.contains(words), "{added:?}");
        let installed = |name| sandbox.data().join("sounds/orc/sounds").join(name).exists();
        assert!(!installed("a.wav") && installed("b.mp3"));
    }
    write_pack(&sandbox, "pack", &manifest("orc"));
    assert!(sandbox.ok(&["sound", "validate", "pack"]).ends_with("1 for asked, 1 for failed, 1 for finished\n"));
}

#[test]
fn a_pack_that_reaches_outside_itself_or_has_nothing_to_play_is_refused() {
    let sandbox = machine();
    let refuses = |source: &str, words: &str| {
        let outcome = sandbox.run(&["sound", "add", source]);
        assert!(outcome.code == Some(1) && outcome.stderr.contains(words), "{outcome:?}");
        assert_eq!(listed(&sandbox), ["chimes*"]);
    };
    for (pointer, value, words) in [
        ("/categories/task.error/sounds/0/file", json!("../outside.wav"), "leaves the pack's folder"),
        ("/categories/task.error/sounds/0/file", json!("/outside.wav"), "is an absolute path"),
        ("/name", json!("../orc"), "cannot name a folder"),
        ("/cesp_version", json!("2.0"), "cesp_version"),
        ("/categories", json!({}), "it has no sound for input.required, task.error, task.complete"),
    ] {
        let mut manifest = manifest("orc");
        *manifest.pointer_mut(pointer).unwrap() = value;
        write_pack(&sandbox, "pack", &manifest);
        refuses("pack", words);
    }
    let sound = write_pack(&sandbox, "pack", &manifest("orc")).join("sounds/a.wav");
    fs::remove_file(&sound).unwrap();
    symlink(sandbox.write("outside.wav", wav(1)), sound).unwrap();
    refuses("pack", "it is a symlink");
    write_zip(&sandbox, &manifest("orc"), "../../outside");
    refuses("pack.zip", "leaves the pack's folder");
    refuses("outside.wav", "it is not a zip");
    refuses("http://127.0.0.1:1/pack.zip", "it is not an HTTPS address");
}
