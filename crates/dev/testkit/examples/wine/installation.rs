//! A new Windows installation inside a throw-away home, on a private desktop.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use codogotchi_testkit::{Desk, Outcome, Running, Sandbox};

pub struct Wine {
    /// Wine closes its desktop with the last program, and can take ten seconds to open it for the next.
    keep_alive: Option<Running>,
    pub desk: Desk,
    programs: PathBuf,
}

impl Wine {
    pub fn new(programs: PathBuf) -> Self {
        let mut desk = Desk::new(Sandbox::new(programs.join("codogotchi.exe")));
        let prefix = desk.home().join("wine");
        desk.set_variable("WINEPREFIX", prefix);
        desk.set_variable("WINEDEBUG", "-all");
        desk.set_variable("USER", "tester");
        // Otherwise Wine offers to download .NET and a browser.
        desk.set_variable("WINEDLLOVERRIDES", "mscoree=;mshtml=;winemenubuilder.exe=");
        let mut wine = Self { keep_alive: None, desk, programs };
        // Wine's own services are started here, so that they inherit no pipe that a check then waits on.
        fs::create_dir(wine.desk.home().join("wine")).unwrap();
        for (program, argument) in [("wineserver", "--persistent"), ("wineboot", "--init")] {
            let mut command = wine.desk.command(program);
            let status = command.arg(argument).stdout(Stdio::null()).stderr(Stdio::null()).status();
            assert!(status.is_ok_and(|status| status.success()), "{program} failed");
        }
        // The installed copy of the hook needs it too. A newer Wine has its own.
        let (name, system) = ("bcryptprimitives.dll", wine.desk.home().join("wine/drive_c/windows/system32"));
        if !system.join(name).exists() {
            fs::copy(wine.programs.join(name), system.join(name)).unwrap();
        }
        let mut watch = wine.command("codogotchi", &["watch"]);
        watch.env("CODOGOTCHI_HOME", r"C:\keep-alive").stdout(Stdio::null()).stderr(Stdio::null());
        wine.keep_alive = Some(Running(watch.spawn().unwrap()));
        wine
    }

    /// The Windows user's home folder.
    pub fn profile(&self) -> PathBuf {
        let users = fs::read_dir(self.desk.home().join("wine/drive_c/users")).unwrap();
        users.map(|user| user.unwrap().path()).find(|user| !user.ends_with("Public")).expect("a user")
    }

    pub fn command(&self, program: &str, arguments: &[&str]) -> Command {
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
        self.desk.start(&mut self.command("codogotchi", arguments))
    }
}

impl Drop for Wine {
    /// Ends the programs of this installation, and of no other.
    fn drop(&mut self) {
        for argument in ["--kill", "--wait"] {
            let _ = self.desk.command("wineserver").arg(argument).status();
        }
    }
}
