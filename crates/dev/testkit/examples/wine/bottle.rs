//! A new Windows installation inside a throw-away home, on a private desktop.

use std::fs::{self, File};
use std::path::PathBuf;
use std::process::{Command, Stdio};

use codogotchi_testkit::{Desk, Outcome, Running, Sandbox};

pub struct Bottle {
    /// Wine closes its desktop with the last program, and can take ten seconds to open it for the next.
    resident: Option<Running>,
    pub desk: Desk,
    programs: PathBuf,
}

impl Bottle {
    pub fn new(programs: PathBuf) -> Self {
        let mut desk = Desk::new(Sandbox::new(programs.join("codogotchi.exe")));
        let prefix = desk.home().join("wine");
        desk.set_variable("WINEPREFIX", prefix);
        desk.set_variable("WINEDEBUG", "-all");
        desk.set_variable("USER", "tester");
        // Otherwise Wine offers to download .NET and a browser.
        desk.set_variable("WINEDLLOVERRIDES", "mscoree=;mshtml=;winemenubuilder.exe=");
        let mut bottle = Self { resident: None, desk, programs };
        // Wine's own services are started here, so that they inherit no pipe that a check then waits on.
        fs::create_dir(bottle.desk.home().join("wine")).unwrap();
        for (program, argument) in [("wineserver", "--persistent"), ("wineboot", "--init")] {
            let mut command = bottle.desk.command(program);
            let status = command.arg(argument).stdout(Stdio::null()).stderr(Stdio::null()).status();
            assert!(status.is_ok_and(|status| status.success()), "{program} failed");
        }
        // The installed copy of the hook needs it too. A newer Wine has its own.
        let (name, system) = ("bcryptprimitives.dll", bottle.desk.home().join("wine/drive_c/windows/system32"));
        if !system.join(name).exists() {
            fs::copy(bottle.programs.join(name), system.join(name)).unwrap();
        }
        let mut watch = bottle.command("codogotchi", &["watch"]);
        watch.env("CODOGOTCHI_HOME", r"C:\resident").stdout(Stdio::null()).stderr(Stdio::null());
        bottle.resident = Some(Running(watch.spawn().unwrap()));
        bottle
    }

    /// The Windows user's home folder.
    pub fn profile(&self) -> PathBuf {
        let users = fs::read_dir(self.desk.home().join("wine/drive_c/users")).unwrap();
        users.map(|user| user.unwrap().path()).find(|user| !user.ends_with("Public")).expect("a user")
    }

    fn command(&self, program: &str, arguments: &[&str]) -> Command {
        let mut command = self.desk.command("wine");
        command.arg(self.programs.join(program).with_extension("exe")).args(arguments);
        command
    }

    pub fn run(&self, program: &str, arguments: &[&str], input: &str) -> Outcome {
        Outcome::of(&mut self.command(program, arguments), input.as_bytes())
    }

    #[track_caller]
    pub fn ok(&self, arguments: &[&str]) -> String {
        let outcome = self.run("codogotchi", arguments, "");
        assert_eq!(outcome.code, Some(0), "codogotchi {arguments:?}: {outcome:?}");
        outcome.stdout
    }

    pub fn launch(&self, arguments: &[&str]) -> Running {
        let log = File::options().create(true).append(true).open(self.desk.home().join("output")).unwrap();
        let mut command = self.command("codogotchi", arguments);
        Running(command.stdin(Stdio::null()).stdout(log.try_clone().unwrap()).stderr(log).spawn().unwrap())
    }
}

impl Drop for Bottle {
    /// Ends the programs of this installation, and of no other.
    fn drop(&mut self) {
        for argument in ["--kill", "--wait"] {
            let _ = self.desk.command("wineserver").arg(argument).status();
        }
    }
}
