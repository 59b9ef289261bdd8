//! Completes the `PATH` that macOS gives an app from Finder or at login, which has no agent, node or tmux on it.

use std::path::{Path, PathBuf};
use std::{env, fs};

const LAUNCHD_PATH: &str = "/usr/bin:/bin:/usr/sbin:/sbin";
/// Where installers and version managers put programs.
const IN_HOME: [&str; 8] = [
    ".local/bin",
    ".volta/bin",
    ".bun/bin",
    ".npm-global/bin",
    "Library/pnpm",
    ".local/share/mise/shims",
    ".asdf/shims",
    ".nix-profile/bin",
];
/// Homebrew's two, and that of MacPorts.
const ON_SYSTEM: [&str; 3] = ["/opt/homebrew/bin", "/usr/local/bin", "/opt/local/bin"];
const NVM_VERSIONS: &str = ".nvm/versions/node";

/// Call it before any thread starts. It has no effect outside macOS, or on a `PATH` that anyone has chosen.
#[expect(unsafe_code)]
pub fn complete() {
    if cfg!(target_os = "macos")
        && let (Ok(path), Some(home)) = (env::var("PATH"), env::home_dir())
        && let Some(completed) = completed(&path, &home)
    {
        // SAFETY: no thread has started, and on macOS the C library locks the environment besides.
        unsafe { env::set_var("PATH", completed) };
    }
}

fn completed(path: &str, home: &Path) -> Option<String> {
    if path != LAUNCHD_PATH {
        return None;
    }
    let in_home = IN_HOME.iter().map(|folder| home.join(folder)).chain(nvm_folders(home));
    let usual: Vec<_> = in_home.chain(ON_SYSTEM.map(PathBuf::from)).collect();
    let usual = usual.iter().filter_map(|folder| folder.to_str()).filter(|folder| !folder.contains(':'));
    Some([path].into_iter().chain(usual).collect::<Vec<_>>().join(":"))
}

/// nvm keeps the programs of each version of node apart. The newest comes first.
fn nvm_folders(home: &Path) -> Vec<PathBuf> {
    let mut versions: Vec<_> = fs::read_dir(home.join(NVM_VERSIONS)).into_iter().flatten().flatten().collect();
    versions.sort_by_cached_key(|entry| {
        let name = entry.file_name().to_string_lossy().into_owned();
        name.trim_start_matches('v').split('.').map(|number| number.parse::<u32>().ok()).collect::<Vec<_>>()
    });
    versions.iter().rev().map(|entry| entry.path().join("bin")).collect()
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn only_launchds_path_gains_the_usual_folders() {
        let home = tempfile::tempdir().unwrap();
        for version in ["v9.11.2", "v22.3.0", "v22.14.0"] {
            fs::create_dir_all(home.path().join(NVM_VERSIONS).join(version)).unwrap();
        }
        let path = completed(LAUNCHD_PATH, home.path()).unwrap().replace(home.path().to_str().unwrap(), "~");
        assert!(path.starts_with("/usr/bin:/bin:/usr/sbin:/sbin:~/.local/bin:"), "{path}");
        let nvm = ["v22.14.0", "v22.3.0", "v9.11.2"].map(|version| format!("~/{NVM_VERSIONS}/{version}/bin")).join(":");
        assert!(path.ends_with(&format!("{nvm}:/opt/homebrew/bin:/usr/local/bin:/opt/local/bin")), "{path}");

        assert_eq!(completed("/usr/bin:/bin", home.path()), None);
        assert_eq!(completed(&format!("/mine:{LAUNCHD_PATH}"), home.path()), None);
        assert!(!completed(LAUNCHD_PATH, Path::new("/a:b")).unwrap().contains("b/.local"));
    }
}
