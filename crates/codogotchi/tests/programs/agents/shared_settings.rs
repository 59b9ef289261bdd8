//! An agent's settings while others use them: the agent itself, a second install, their owner and their hard links.

use std::fs;
use std::os::unix::fs::{MetadataExt, chown};
use std::path::{Path, PathBuf};
use std::thread;

use codogotchi_testkit::{Sandbox, sandbox};

const CLAUDE: &str = ".claude/settings.json";
const INSTALL: [&str; 4] = ["hooks", "install", "--platform", "claude_code"];
const USERS: &str = r#"{"model": "old"}"#;

fn everything_in(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| everything_in(&path).into_iter().chain([path])).collect()
}

fn temporary_files(sandbox: &Sandbox) -> Vec<PathBuf> {
    everything_in(sandbox.home()).into_iter().filter(|path| path.to_string_lossy().contains(".tmp-")).collect()
}

#[test]
fn installs_at_once_leave_what_one_would() {
    let sandbox = sandbox!();
    let settings = sandbox.write(CLAUDE, USERS);
    let install = || sandbox.ok(&["hooks", "install", "--platform", "claude_code,copilot"]);
    thread::scope(|scope| (0..4).for_each(|_| drop(scope.spawn(install))));
    assert_eq!(install().matches("already connected").count(), 2);
    assert!(temporary_files(&sandbox).is_empty());
    sandbox.ok(&["hooks", "uninstall"]);
    assert_eq!(fs::read_to_string(settings).unwrap(), USERS);
    assert!(!sandbox.home().join(".copilot").exists());
}

#[test]
fn hard_links_are_kept() {
    let sandbox = sandbox!();
    let other_name = sandbox.home().join("dotfile");
    fs::hard_link(sandbox.write(CLAUDE, USERS), &other_name).unwrap();
    sandbox.ok(&INSTALL);
    assert!(fs::read_to_string(&other_name).unwrap().contains("codogotchi-hook"));
    sandbox.ok(&["hooks", "uninstall"]);
    assert_eq!((&*fs::read_to_string(&other_name).unwrap(), other_name.metadata().unwrap().nlink()), (USERS, 2));
}

/// Only root can write into another user's home, so for anyone else the home stays their own.
#[test]
fn all_that_is_written_belongs_to_the_owner_of_the_home() {
    const NOBODY: u32 = 65534;
    let sandbox = sandbox!();
    sandbox.write(CLAUDE, USERS);
    let owner = |path: &Path| path.metadata().unwrap().uid();
    if owner(sandbox.home()) == 0 {
        for path in everything_in(sandbox.home()).iter().map(PathBuf::as_path).chain([sandbox.home()]) {
            chown(path, Some(NOBODY), Some(NOBODY)).unwrap();
        }
    }
    sandbox.ok(&["hooks", "install", "--platform", "claude_code,copilot"]);
    sandbox.ok(&["emit", "testing"]);
    for path in everything_in(sandbox.home()) {
        assert_eq!(owner(&path), owner(sandbox.home()), "{}", path.display());
    }
}

#[cfg(target_os = "linux")]
mod traced {
    use std::process::Stdio;

    use codogotchi_testkit::{Running, wait_until};

    use super::*;

    fn start_install(sandbox: &Sandbox, fault: &str) -> Running {
        let mut command = sandbox.command("strace");
        command.args(["-D", "-qq", "-o", "trace", "-e", fault]).arg(sandbox.codogotchi().get_program()).args(INSTALL);
        Running::tool(command.stdout(Stdio::null()))
    }

    /// The install is stopped once it has flushed its new file, which is the last thing before it looks again.
    #[test]
    #[ignore = "needs strace: cargo xtask test"]
    fn what_the_agent_saves_meanwhile_is_kept_and_gets_the_hooks() {
        for saves_in_place in [true, false] {
            let sandbox = sandbox!();
            let settings = sandbox.write(CLAUDE, USERS);
            // The hook, the backup and the receipt are flushed first.
            let mut install = start_install(&sandbox, "inject=fsync:signal=STOP:when=4");
            let trace = || fs::read_to_string(sandbox.home().join("trace")).unwrap_or_default();
            wait_until("the install to stop", || trace().contains("stopped by SIGSTOP"));
            assert_eq!(fs::read_dir(settings.parent().unwrap()).unwrap().count(), 2);
            let saved = USERS.replace("old", "new");
            match saves_in_place {
                true => fs::write(&settings, &saved).unwrap(),
                false => drop(sandbox.write(CLAUDE, &saved)),
            }
            install.resume();
            assert!(install.wait_for_exit().success());
            assert!(fs::read_to_string(&settings).unwrap().contains("codogotchi-hook"));
            sandbox.ok(&["hooks", "uninstall"]);
            assert_eq!(fs::read_to_string(&settings).unwrap(), saved);
        }
    }

    #[test]
    #[ignore = "needs strace: cargo xtask test"]
    fn what_a_killed_install_left_goes_with_the_next_run() {
        for (flush, verb) in [(1, "install"), (2, "uninstall"), (3, "install"), (4, "uninstall")] {
            let sandbox = sandbox!();
            sandbox.write(CLAUDE, USERS);
            start_install(&sandbox, &format!("inject=fsync:signal=KILL:when={flush}")).wait_for_exit();
            assert!(!temporary_files(&sandbox).is_empty());
            sandbox.ok(&["hooks", verb]);
            assert_eq!(temporary_files(&sandbox), [] as [PathBuf; 0]);
        }
    }
}
