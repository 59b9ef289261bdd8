//! `cargo xtask package`: this system's packages.

mod deb;
mod folder;
mod macos;
mod notices;
mod unix;
mod windows;

use std::env::{self, consts};
use std::path::{self, Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use self::folder::Folder;
use crate::apt;
use crate::process::{cargo, project_root, run};

const VERSION: &str = env!("CARGO_PKG_VERSION");
/// In `Cargo.toml`.
const PROFILE: &str = "packaged";
const PROGRAMS: [&str; 2] = ["codogotchi", "codogotchi-hook"];

#[derive(clap::Args)]
pub struct Package {
    /// Pack the programs in this folder, instead of building them
    #[arg(long, value_name = "DIR")]
    bin_dir: Option<PathBuf>,
    /// Where the packages go [default: target/dist]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

impl Package {
    pub fn run(self) -> Result<()> {
        let metadata = notices::metadata()?;
        let target = Path::new(metadata["target_directory"].as_str().context("cargo names no target folder")?);
        let has_dpkg = consts::OS == "linux" && Command::new("dpkg").arg("--version").output().is_ok();
        if has_dpkg {
            apt::ensure_installed(&["dpkg-dev"])?;
        }
        let programs = match self.bin_dir {
            Some(folder) => path::absolute(folder)?,
            None => build().map(|()| target.join(PROFILE))?,
        };
        let out = path::absolute(self.out.unwrap_or_else(|| target.join("dist")))?;
        let work = Folder::empty(target.join("packaging"))?;
        std::fs::create_dir_all(&out).with_context(|| format!("cannot create {}", out.display()))?;
        let parts = Parts { programs, notices: notices::gather(&metadata)?, work, out };
        let packages = match consts::OS {
            "macos" => vec![macos::pack(&parts)?, unix::tarball(&parts)?],
            "windows" => vec![windows::pack(&parts)?],
            _ if has_dpkg => vec![deb::pack(&parts)?, unix::tarball(&parts)?],
            _ => vec![unix::tarball(&parts)?],
        };
        for package in packages {
            println!("{}", package.display());
        }
        Ok(())
    }
}

fn build() -> Result<()> {
    let mut command = cargo();
    command.args(["build", "--profile", PROFILE, "--locked", "--package", "codogotchi", "--bins"]);
    command.env("CODOGOTCHI_SHARED_LIBC", "1");
    if cfg!(windows) {
        command.args(["--package", windows::LAUNCHER]);
    }
    // The programs then need no Visual C++ redistributable.
    run(command.args(["--config", r#"target.'cfg(target_env = "msvc")'.rustflags = ["-Ctarget-feature=+crt-static"]"#]))
}

/// What every package is made of, and where.
struct Parts {
    programs: PathBuf,
    /// The licences of the crates in the programs.
    notices: String,
    work: Folder,
    out: PathBuf,
}

impl Parts {
    fn add_programs(&self, folder: &Folder) -> Result<()> {
        let names = PROGRAMS.map(|name| format!("{name}{}", consts::EXE_SUFFIX));
        for name in &names {
            folder.copy_program(&self.programs.join(name), name)?;
        }
        Ok(())
    }

    fn add_documents(&self, folder: &Folder) -> Result<()> {
        for name in ["README.md", "LICENSE-APACHE", "LICENSE-MIT", "assets/font/LICENSE.txt", "docs", "examples"] {
            folder.copy(&project_root().join(name), name)?;
        }
        folder.write("THIRD-PARTY.txt", &self.notices)
    }

    /// What the program prints, with none of the developer's files in its reach.
    fn printed_by(&self, arguments: &[&str]) -> Result<Vec<u8>> {
        let program = self.programs.join(PROGRAMS[0]);
        let mut command = Command::new(&program);
        command.env_clear().envs(env::var_os("SystemRoot").map(|folder| ("SystemRoot", folder)));
        command.envs(["HOME", "USERPROFILE"].map(|name| (name, self.work.path())));
        let output = command.args(arguments).output().with_context(|| format!("cannot run {}", program.display()))?;
        let complaint = String::from_utf8_lossy(&output.stderr);
        ensure!(output.status.success(), "`{} {}` failed: {complaint}", program.display(), arguments.join(" "));
        Ok(output.stdout)
    }
}

/// Such as `codogotchi-1.2.3-linux-x86_64`.
fn base_name() -> String {
    format!("codogotchi-{VERSION}-{}-{}", consts::OS, consts::ARCH)
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use std::fs;

    use super::*;
    use crate::process::output;

    /// `echo` stands in for each program: it is small, is linked to libc, and prints what it is asked for.
    fn parts(root: &Path) -> Parts {
        let programs = Folder::empty(root.join("programs")).unwrap();
        for name in PROGRAMS.into_iter().chain([windows::LAUNCHER]) {
            programs.copy_program(Path::new("/bin/echo"), name).unwrap();
        }
        let work = Folder::empty(root.join("work")).unwrap();
        Parts { programs: programs.path().into(), notices: "notices".into(), work, out: root.into() }
    }

    /// One test, since a program cannot start while another thread's child still holds it open for writing.
    #[test]
    #[ignore = "needs dpkg-dev and desktop-file-utils: cargo xtask test"]
    fn each_package_holds_what_its_system_looks_for() {
        let root = tempfile::tempdir().unwrap();
        let parts = parts(root.path());

        let package = deb::pack(&parts).unwrap();
        let listing = output(Command::new("dpkg-deb").arg("--contents").arg(&package)).unwrap();
        let files = [
            ("-rwxr-xr-x root/root", "./usr/bin/codogotchi-hook"),
            ("-rw-r--r-- root/root", "./usr/share/applications/codogotchi.desktop"),
            ("-rw-r--r-- root/root", "./usr/share/icons/hicolor/256x256/apps/codogotchi.png"),
            ("-rw-r--r-- root/root", "./usr/share/man/man1/codogotchi.1.gz"),
            ("-rw-r--r-- root/root", "./usr/share/zsh/vendor-completions/_codogotchi"),
            ("-rw-r--r-- root/root", "./usr/share/doc/codogotchi/copyright"),
            ("drwxr-xr-x root/root", "./usr/share/doc/codogotchi/examples/"),
        ];
        for (mode, path) in files {
            assert!(listing.lines().any(|line| line.starts_with(mode) && line.ends_with(path)), "{path}: {listing}");
        }
        let depends = output(Command::new("dpkg-deb").arg("--field").arg(&package).arg("Depends")).unwrap();
        assert!(depends.starts_with("libc6 (>= ") && depends.contains("libvulkan1"), "{depends}");

        let prefix = Folder::empty(root.path().join("prefix")).unwrap();
        let tarball = unix::tarball(&parts).unwrap();
        run(Command::new("tar").arg("-xzf").arg(tarball).arg("--strip-components=1").current_dir(prefix.path()))
            .unwrap();
        assert_eq!(output(Command::new(prefix.path().join("bin/codogotchi")).arg("runs")).unwrap(), "runs");
        let completions = fs::read_to_string(prefix.path().join("share/bash-completion/completions/codogotchi"));
        assert_eq!(completions.unwrap(), "completions bash\n");
        let entry = prefix.path().join("share/applications/codogotchi.desktop");
        assert_eq!(output(Command::new("desktop-file-validate").arg(entry)).as_deref(), Some(""));

        let app = macos::lay_out(&parts).unwrap().path().join("Contents");
        assert!(fs::read_to_string(app.join("Info.plist")).unwrap().contains(&format!("<string>{VERSION}<")));
        let icon = fs::read(app.join("Resources/codogotchi.icns")).unwrap();
        assert_eq!(icon[..8], [*b"icns", (icon.len() as u32).to_be_bytes()].concat());
        assert!(app.join("MacOS/codogotchi-hook").is_file());

        let folder = windows::lay_out(&parts).unwrap();
        assert_eq!(fs::read_to_string(folder.path().join("completions.ps1")).unwrap(), "completions powershell\n");
        assert!(folder.path().join("codogotchi-launcher").is_file());
    }
}
