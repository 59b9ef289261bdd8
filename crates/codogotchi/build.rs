//! Links the programs so that Linux has less to do when it loads them.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

/// Packages set it, since a copy of libc in them would get none of the system's fixes.
const SHARED_LIBC: &str = "CODOGOTCHI_SHARED_LIBC";
/// At a fixed address a program's tables of pointers stay pages of its file. Otherwise every start rewrites them.
const FIXED_ADDRESS: &str = "-no-pie";
/// Each shared library that rustc asks for, and the archives that take its place.
const ARCHIVES: [(&str, &str); 7] = [
    ("c", "-l:libc.a -l:libgcc.a -l:libgcc_eh.a"),
    ("dl", "-l:libdl.a"),
    ("gcc_s", "-l:libgcc_eh.a"),
    ("m", "-l:libm.a"),
    ("pthread", "-l:libpthread.a"),
    ("rt", "-l:librt.a"),
    ("util", "-l:libutil.a"),
];
/// Threads and unwinding are what a wrong static link breaks.
const TRIAL_PROGRAM: &str = "fn main() { assert!(std::thread::spawn(|| panic!()).join().is_err()); }";

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rerun-if-env-changed={SHARED_LIBC}");
    println!("cargo::rustc-check-cfg=cfg(hook_has_own_libc)");
    if !is_linked_by_the_system_with_glibc() {
        return;
    }
    // A package's program has far fewer pointers, so it keeps its random address.
    if env::var("PROFILE").is_ok_and(|profile| profile == "release") {
        println!("cargo::rustc-link-arg-bin=codogotchi={FIXED_ADDRESS}");
    }
    // Agents wait for every call of the hook, and each library that it loads slows that.
    let static_arguments = if env::var_os(SHARED_LIBC).is_none() { static_arguments() } else { None };
    if static_arguments.is_some() {
        println!("cargo::rustc-cfg=hook_has_own_libc");
    }
    for argument in static_arguments.or_else(static_unwinder_arguments).unwrap_or_default() {
        println!("cargo::rustc-link-arg-bin=codogotchi-hook={argument}");
    }
}

fn is_linked_by_the_system_with_glibc() -> bool {
    let target = env::var("TARGET").unwrap_or_default();
    let is_native = env::var("HOST").is_ok_and(|host| host == target) && env::var_os("RUSTC_LINKER").is_none();
    let is_static = env::var("CARGO_CFG_TARGET_FEATURE").is_ok_and(|features| features.contains("crt-static"));
    is_native && !is_static && target.ends_with("-linux-gnu")
}

/// Cargo has no `crt-static` for one program alone, so linker scripts stand in for the shared libraries.
///
/// `None` unless a program that is linked like this runs: many systems have no archive of libc.
fn static_arguments() -> Option<Vec<String>> {
    let folder = PathBuf::from(env::var_os("OUT_DIR")?);
    for (name, archives) in ARCHIVES {
        fs::write(folder.join(format!("lib{name}.so")), format!("GROUP({archives})\n")).ok()?;
    }
    let arguments = vec!["-static".to_owned(), FIXED_ADDRESS.to_owned(), format!("-L{}", folder.to_str()?)];
    run_trial_program(&folder, &arguments)?.then_some(arguments)
}

fn run_trial_program(folder: &Path, link_arguments: &[String]) -> Option<bool> {
    let (source, program) = (folder.join("trial.rs"), folder.join("trial"));
    fs::write(&source, TRIAL_PROGRAM).ok()?;
    let mut rustc = Command::new(env::var_os("RUSTC")?);
    rustc.args(env::var("CARGO_ENCODED_RUSTFLAGS").ok()?.split('\x1f').filter(|flag| !flag.is_empty()));
    rustc.args(link_arguments.iter().map(|argument| format!("-Clink-arg={argument}")));
    let is_built = rustc.arg(source).arg("-o").arg(&program).output().ok()?.status.success();
    Some(is_built && Command::new(program).output().ok()?.status.success())
}

/// Leaves libc as the only library to load.
fn static_unwinder_arguments() -> Option<Vec<String>> {
    let answer = Command::new("cc").arg("-print-file-name=libgcc_eh.a").output().ok()?;
    let archive = String::from_utf8(answer.stdout).ok()?;
    let archive = archive.trim();
    let arguments = [FIXED_ADDRESS, "-Wl,--whole-archive", archive, "-Wl,--no-whole-archive"];
    (Path::new(archive).is_absolute() && Path::new(archive).is_file()).then(|| arguments.map(str::to_owned).into())
}
