//! Builds the product for Windows with MinGW, and tries it under Wine.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::Result;

use super::toolchain::{self, Toolchain};
use crate::process::{cargo, run};
use crate::{apt, test};

const TARGET: &str = "x86_64-pc-windows-gnu";
const PACKAGES: [&str; 3] = ["gcc-mingw-w64-x86-64", "wine", "wine64"];

/// Rust's library takes its random numbers from a DLL that Wine 8 lacks.
const RANDOM_SOURCE: &str = "#include <windows.h>
#include <ntsecapi.h>
__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE bytes, SIZE_T count) { return RtlGenRandom(bytes, count); }
";

pub fn run_under_wine() -> Result<()> {
    apt::ensure_installed(&[test::DESKTOP_PACKAGES, &PACKAGES].concat())?;
    let toolchain = Toolchain::with_targets(&[TARGET])?;
    let mut build = toolchain.cargo("build");
    build.args(["--locked", "--package", "codogotchi", "--target", TARGET, "--config", "profile.dev.debug=false"]);
    if let Toolchain::Conda(_) = toolchain {
        build.env("RUSTC_BOOTSTRAP", "1").args([
            "-Zbuild-std=std,panic_abort",
            "--config",
            "profile.dev.panic='abort'",
        ]);
    }
    run(&mut build)?;
    let programs = toolchain::folder().join(TARGET).join("debug");
    add_random_source(&programs)?;
    run(cargo().args(["run", "--quiet", "--locked", "--example", "wine", "--"]).arg(programs))
}

fn add_random_source(programs: &Path) -> Result<()> {
    fs::write(programs.join("random.c"), RANDOM_SOURCE)?;
    let arguments = ["-shared", "-o", "bcryptprimitives.dll", "random.c", "-ladvapi32"];
    run(Command::new("x86_64-w64-mingw32-gcc").args(arguments).current_dir(programs))
}
