//! Where Claude Code's own files give its version: install folders, editors' extensions and sessions.
//!
//! Only these are opened: its npm manifest, `sessions/PID.json`, and the ends of its newest transcripts.

use std::cmp::Reverse;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use codogotchi_files::{read_bounded, read_end};
use codogotchi_specs::Agent;
use codogotchi_specs::spec::Version;

use super::Sign;
use crate::json::Json;
use crate::program::parse_version;
use crate::setup::machine::Machine;

const PACKAGE: &str = "node_modules/@anthropic-ai/claude-code";
/// Below the home folder, where package managers keep a global `node_modules`. `*` is any one folder.
const PACKAGE_ROOTS: [&str; 12] = [
    ".npm-global/lib",
    ".local/lib",
    ".bun/install/global",
    ".config/yarn/global",
    ".nvm/versions/node/*/lib",
    ".asdf/installs/nodejs/*/lib",
    ".local/share/mise/installs/node/*/lib",
    ".local/share/fnm/node-versions/*/installation/lib",
    ".local/share/pnpm/global/*",
    "Library/pnpm/global/*",
    ".volta/tools/image/packages/@anthropic-ai/claude-code/lib",
    "AppData/Roaming/npm",
];
/// Its own installer names each download here by its version.
const NATIVE_VERSIONS: &str = ".local/share/claude/versions";
/// Below the home folder, each with `extensions` in it.
const EDITORS: [&str; 10] = [
    ".vscode",
    ".vscode-insiders",
    ".vscode-oss",
    ".vscode-server",
    ".vscode-server-insiders",
    ".cursor",
    ".cursor-server",
    ".windsurf",
    ".windsurf-server",
    ".antigravity",
];
/// The version and the platform follow.
const EXTENSION: &str = "anthropic.claude-code-";

const SIZE_LIMIT: u64 = 1 << 20;
/// Of a transcript's end. One line may be 60 KB.
const TAIL: u64 = 256 << 10;
/// How many of the most recent projects, and then of their transcripts, are looked at.
const MOST_RECENT: usize = 8;
const MOST_REGISTRY_FILES: usize = 64;
/// Sessions that were active this close to the latest may be running beside it.
const SIDE_BY_SIDE: Duration = Duration::from_hours(24);

/// Signs of the `claude` command, for when it cannot be asked. `program` is where it is, if it was found.
pub fn command(machine: &Machine, program: Option<&Path>) -> Vec<Sign> {
    if let Some(sign) = program.and_then(around_program) {
        return vec![sign];
    }
    let Some(folder) = machine.folder(Agent::ClaudeCode) else { return Vec::new() };
    installed(machine.home(), &folder).into_iter().chain(in_sessions(&folder)).collect()
}

/// For each editor, the newest copy of the extension, which brings a Claude Code of its own.
pub fn extensions(machine: &Machine) -> impl Iterator<Item = Sign> {
    let extension = |path: PathBuf| {
        let version = parse_version(path.file_name()?.to_str()?.to_ascii_lowercase().strip_prefix(EXTENSION)?)?;
        sign(version, path)
    };
    EDITORS.into_iter().filter_map(move |editor| {
        entries(&machine.home().join(editor).join("extensions")).filter_map(extension).max_by_key(|sign| sign.version)
    })
}

/// From what the program's symlink leads to: `versions/1.2.3`, Homebrew's `claude-code/1.2.3/claude`, or a package.
fn around_program(program: &Path) -> Option<Sign> {
    let real = program.canonicalize().ok()?;
    let in_package = real.ancestors().find(|folder| folder.ends_with(PACKAGE)).and_then(package);
    let by_name = || real.ancestors().take(2).find_map(|path| named_by_version(path.to_owned()));
    Some(Sign { at: SystemTime::now(), ..in_package.or_else(by_name)? })
}

/// The newest install. Older ones are what updates have left behind.
fn installed(home: &Path, folder: &Path) -> Option<Sign> {
    let roots = PACKAGE_ROOTS.into_iter().flat_map(|root| match root.split_once("/*") {
        Some((parent, rest)) => entries(&home.join(parent)).map(|it| it.join(rest.trim_start_matches('/'))).collect(),
        None => vec![home.join(root)],
    });
    let packages = roots.chain([folder.join("local")]).filter_map(|root| package(&root.join(PACKAGE)));
    let native = entries(&home.join(NATIVE_VERSIONS)).filter_map(named_by_version);
    packages.chain(native).max_by_key(|sign| sign.version)
}

/// The latest session's version, or the older one of a session that may still run beside it.
fn in_sessions(folder: &Path) -> Option<Sign> {
    let is_registry_file = |path: &PathBuf| {
        let stem = path.file_name().and_then(|name| name.to_str()?.strip_suffix(".json"));
        stem.is_some_and(|stem| stem.parse::<u32>().is_ok()) && is_plain_file(path)
    };
    let registry = newest(entries(&folder.join("sessions")).filter(is_registry_file), MOST_REGISTRY_FILES);
    let running: Vec<_> = registry.into_iter().filter_map(|path| sign(version_in_file(&path)?, path)).collect();

    let is_transcript = |path: &PathBuf| path.extension().is_some_and(|it| it == "jsonl") && is_plain_file(path);
    let projects = newest(entries(&folder.join("projects")), MOST_RECENT);
    let transcripts = newest(projects.iter().flat_map(|project| entries(project)).filter(is_transcript), MOST_RECENT);
    let transcript = transcripts.into_iter().find_map(|path| sign(version_in_transcript(&path)?, path));

    let latest = running.iter().cloned().chain(transcript).max_by_key(|sign| sign.at)?;
    let latest_at = latest.at;
    let is_beside = |sign: &Sign| latest_at.duration_since(sign.at).unwrap_or_default() < SIDE_BY_SIDE;
    running.into_iter().filter(is_beside).chain([latest]).min_by_key(|sign| sign.version)
}

fn package(folder: &Path) -> Option<Sign> {
    sign(version_in_file(&folder.join("package.json"))?, folder.to_owned())
}

fn named_by_version(path: PathBuf) -> Option<Sign> {
    sign(Version::parse(path.file_name()?.to_str()?)?, path)
}

fn version_in_file(path: &Path) -> Option<Version> {
    version_in_record(&String::from_utf8_lossy(&read_bounded(path, SIZE_LIMIT).ok()?))
}

/// That of the last record that has one: a conversation can be resumed by a later version.
fn version_in_transcript(path: &Path) -> Option<Version> {
    let tail = read_end(&mut File::open(path).ok()?, TAIL).ok()?;
    String::from_utf8_lossy(&tail).lines().rev().find_map(version_in_record)
}

fn version_in_record(record: &str) -> Option<Version> {
    parse_version(&Json::new(record).text("version"))
}

fn sign(version: Version, source: PathBuf) -> Option<Sign> {
    Some(Sign { version, at: modified(&source)?, source })
}

/// No FIFO, which would block, and no symlink, which could lead to a secret.
fn is_plain_file(path: &Path) -> bool {
    path.symlink_metadata().is_ok_and(|metadata| metadata.is_file())
}

fn modified(path: &Path) -> Option<SystemTime> {
    path.metadata().and_then(|metadata| metadata.modified()).ok()
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

fn newest(paths: impl Iterator<Item = PathBuf>, count: usize) -> Vec<PathBuf> {
    let mut paths: Vec<_> = paths.collect();
    paths.sort_by_cached_key(|path| Reverse(modified(path)));
    paths.truncate(count);
    paths
}
