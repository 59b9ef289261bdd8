//! On Linux, links the unwinder into the hook. Agents wait for every call, and loading `libgcc_s` slows each.

use std::env;
use std::path::PathBuf;
use std::process::Command;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if let Some(archive) = static_unwinder() {
        for argument in ["-Wl,--whole-archive", &archive.to_string_lossy(), "-Wl,--no-whole-archive"] {
            println!("cargo::rustc-link-arg-bin=codogotchi-hook={argument}");
        }
    }
}

/// `None` wherever the system's own compiler may not be the linker, or has no such archive.
fn static_unwinder() -> Option<PathBuf> {
    let target = env::var("TARGET").ok()?;
    let is_native = env::var("HOST").ok()? == target && env::var_os("RUSTC_LINKER").is_none();
    let is_static = env::var("CARGO_CFG_TARGET_FEATURE").is_ok_and(|features| features.contains("crt-static"));
    if !is_native || is_static || !target.ends_with("-linux-gnu") {
        return None;
    }
    let answer = Command::new("cc").arg("-print-file-name=libgcc_eh.a").output().ok()?;
    let archive = PathBuf::from(String::from_utf8(answer.stdout).ok()?.trim());
    (archive.is_absolute() && archive.is_file()).then_some(archive)
}
