//! `.ci/checksums`, which the workflow runs before it publishes a release.
#![cfg(target_os = "linux")]

use std::fs;
use std::process::{Command, Output};

const SCRIPT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../.ci/checksums");
const PACKAGES: [&str; 3] =
    ["codogotchi-1.2.3-macos-aarch64.app.zip", "codogotchi-1.2.3-windows-x86_64.zip", "codogotchi_1.2.3_amd64.deb"];
const OF_ABC: &str = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";

/// What the script said, and the file that it wrote.
fn checksums(tag: &str, files: &[&str]) -> (Output, Option<String>) {
    let folder = tempfile::tempdir().unwrap();
    for file in files {
        fs::write(folder.path().join(file), "abc").unwrap();
    }
    let output = Command::new(SCRIPT).env("LC_ALL", "C").arg(tag).arg(folder.path()).output().unwrap();
    (output, fs::read_to_string(folder.path().join("SHA256SUMS")).ok())
}

#[test]
fn every_package_gets_a_line() {
    let (output, sums) = checksums("v1.2.3", &PACKAGES);
    assert!(output.status.success(), "{output:?}");
    assert_eq!(sums.unwrap(), PACKAGES.map(|name| format!("{OF_ABC}  {name}\n")).concat());
}

#[test]
fn another_version_a_stray_file_or_no_package_stops_the_release() {
    let cases: [(_, &[_]); 4] =
        [("v1.2.4", &PACKAGES), ("v1.2", &PACKAGES), ("v1.2.3", &["report.txt"]), ("v1.2.3", &[])];
    for (tag, files) in cases {
        let (output, sums) = checksums(tag, files);
        assert_eq!((output.status.code(), sums), (Some(1), None), "{tag} {files:?}");
    }
}
