//! The package for Debian and Ubuntu.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use super::folder::read;
use super::{PROGRAMS, Parts, VERSION, unix};
use crate::process::{output, project_root, run};

/// The libraries that are opened at run time, which no tool can find, and their packages.
const OPENED_LIBRARIES: &[(&str, &str)] = &[
    ("libEGL", "libegl1"),
    ("libfontconfig", "libfontconfig1"),
    ("libvulkan", "libvulkan1"),
    ("libwayland-client", "libwayland-client0"),
    ("libwayland-egl", "libwayland-egl1"),
    ("libX11", "libx11-6"),
    ("libX11-xcb", "libx11-xcb1"),
    ("libxcb", "libxcb1"),
    ("libXcursor", "libxcursor1"),
    ("libXfixes", "libxfixes3"),
    ("libXi", "libxi6"),
    ("libxkbcommon", "libxkbcommon0"),
    ("libxkbcommon-x11", "libxkbcommon-x11-0"),
];
/// Those that `dpkg-shlibdeps` finds.
const LINKED_LIBRARIES: &[&str] = &["libc", "libdl", "libgcc_s", "libm", "libpthread", "librt", "libutil"];
/// With this a machine that has no graphics card still has a driver.
const SOFTWARE_DRIVER: &str = "libgl1-mesa-dri";
const RECOMMENDED: &str = "mesa-vulkan-drivers | vulkan-icd, pulseaudio-utils | pipewire-bin | alsa-utils, xdg-utils";

pub fn pack(parts: &Parts) -> Result<PathBuf> {
    let unknown = unknown_libraries(&read(&parts.programs.join(PROGRAMS[0]))?);
    ensure!(unknown.is_empty(), "the program names {unknown:?}; add their packages to the list in {}", file!());

    let root = parts.work.subfolder("debian/codogotchi");
    unix::lay_out(parts, &root.subfolder("usr"), "vendor-completions")?;
    let licence = String::from_utf8(read(&project_root().join("LICENSE-MIT"))?)?;
    root.write(
        "usr/share/doc/codogotchi/copyright",
        format!(
            "At your choice, the licence below or /usr/share/common-licenses/Apache-2.0.\n\
             For the font and the libraries, see assets/font/LICENSE.txt and THIRD-PARTY.txt.\n\n{licence}"
        ),
    )?;

    // It runs only in what looks like a source package.
    parts.work.write("debian/control", "Source: codogotchi\n\nPackage: codogotchi\nArchitecture: any\n")?;
    let mut shlibdeps = Command::new("dpkg-shlibdeps");
    shlibdeps.arg("-O").args(PROGRAMS.map(|name| root.path().join("usr/bin").join(name)));
    let linked = output(shlibdeps.current_dir(parts.work.path())).context("dpkg-shlibdeps failed")?;
    let opened = OPENED_LIBRARIES.iter().map(|(_, package)| *package).chain([SOFTWARE_DRIVER]);
    let depends: Vec<_> = [linked.trim_start_matches("shlibs:Depends=")].into_iter().chain(opened).collect();
    let architecture = output(Command::new("dpkg").arg("--print-architecture")).context("dpkg failed")?;
    let usage = output(Command::new("du").args(["-sk", "--apparent-size"]).arg(root.path())).context("du failed")?;
    let control = format!(
        "Package: codogotchi\n\
         Version: {VERSION}\n\
         Architecture: {architecture}\n\
         Maintainer: The codogotchi developers\n\
         Installed-Size: {}\n\
         Depends: {}\n\
         Recommends: {RECOMMENDED}\n\
         Section: devel\n\
         Priority: optional\n\
         Description: desktop pet that shows what your coding agents are doing\n \
         It floats above your windows, acts out what each agent is doing, and shows\n \
         when one of them needs you, on this machine or another.\n",
        usage.split('\t').next().unwrap_or_default(),
        depends.join(", "),
    );
    root.write("DEBIAN/control", control)?;

    let package = parts.out.join(format!("codogotchi_{VERSION}_{architecture}.deb"));
    // Ubuntu's default compression is unknown to older Debian.
    run(Command::new("dpkg-deb").args(["--root-owner-group", "-Zxz", "--build"]).arg(root.path()).arg(&package))?;
    Ok(package)
}

/// The libraries like `libNAME.so.1` that a program names and we do not list, so that the list cannot fall behind.
fn unknown_libraries(program: &[u8]) -> BTreeSet<String> {
    let text = String::from_utf8_lossy(program);
    let is_known = |before: &str| {
        OPENED_LIBRARIES.iter().map(|(name, _)| name).chain(LINKED_LIBRARIES).any(|name| before.ends_with(name))
    };
    let unknown = |(at, _)| {
        let before = Some(&text[..at]).filter(|before| !is_known(before))?;
        let word = before.rsplit(|letter: char| !letter.is_ascii_alphanumeric() && !"-_".contains(letter)).next()?;
        let is_versioned = text[at + ".so.".len()..].starts_with(|letter: char| letter.is_ascii_digit());
        Some(word[word.rfind("lib").filter(|_| is_versioned)?..].to_owned())
    };
    text.match_indices(".so.").filter_map(unknown).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_library_that_is_not_listed_is_noticed() {
        let program = b"\xFF/lib64/ld-linux-x86-64.so.2\0libc.so.6\0some wordslibEGL.so.1libEGL.solibdecor-0.so.0";
        assert_eq!(unknown_libraries(program), ["libdecor-0".to_owned()].into());
    }
}
