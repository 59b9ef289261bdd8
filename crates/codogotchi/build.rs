//! Links the programs so that Linux has less to do when it loads them.

use std::env;
use std::path::PathBuf;
use std::process::Command;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if !is_linked_by_the_system_with_glibc() {
        return;
    }
    // At a fixed address a program's tables of pointers stay pages of its file. Otherwise every start rewrites them.
    println!("cargo::rustc-link-arg-bin=codogotchi-hook=-no-pie");
    // A package's program has far fewer pointers, so it keeps its random address.
    if env::var("PROFILE").is_ok_and(|profile| profile == "release") {
        println!("cargo::rustc-link-arg-bin=codogotchi=-no-pie");
    }
    // Agents wait for every call, and loading `libgcc_s` slows each.
    if let Some(archive) = static_unwinder() {
        for argument in ["-Wl,--whole-archive", &archive.to_string_lossy(), "-Wl,--no-whole-archive"] {
            println!("cargo::rustc-link-arg-bin=codogotchi-hook={argument}");
        }
    }
}

fn is_linked_by_the_system_with_glibc() -> bool {
    let target = env::var("TARGET").unwrap_or_default();
    let is_native = env::var("HOST").is_ok_and(|host| host == target) && env::var_os("RUSTC_LINKER").is_none();
    let is_static = env::var("CARGO_CFG_TARGET_FEATURE").is_ok_and(|features| features.contains("crt-static"));
    is_native && !is_static && target.ends_with("-linux-gnu")
}

fn static_unwinder() -> Option<PathBuf> {
    let answer = Command::new("cc").arg("-print-file-name=libgcc_eh.a").output().ok()?;
    let archive = PathBuf::from(String::from_utf8(answer.stdout).ok()?.trim());
    (archive.is_absolute() && archive.is_file()).then_some(archive)
}
