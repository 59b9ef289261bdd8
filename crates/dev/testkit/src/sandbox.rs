//! The product edits agents' settings, so tests run it in a new home with a cleared environment.

use std::ffi::{OsStr, OsString};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use tempfile::TempDir;

pub struct Sandbox {
    home: TempDir,
    program: PathBuf,
    variables: Vec<(String, OsString)>,
}

#[derive(Debug)]
pub struct Outcome {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

/// A child that is ended when the test is.
pub struct Running(pub Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

impl Sandbox {
    pub fn new(program: impl Into<PathBuf>) -> Self {
        let home = TempDir::with_prefix("codogotchi-").expect("a temporary folder");
        let root = home.path().to_owned();
        let mut sandbox = Self { home, program: program.into(), variables: Vec::new() };
        for name in ["HOME", "USERPROFILE", "XDG_RUNTIME_DIR"] {
            sandbox.set_variable(name, &root);
        }
        sandbox.set_variable("PATH", "/usr/bin:/bin");
        if let Some(windows) = env::var_os("SystemRoot") {
            sandbox.set_variable("PATH", Path::new(&windows).join("System32"));
            sandbox.set_variable("SystemRoot", windows);
        }
        sandbox
    }

    /// Sets a variable for every program started from now on.
    pub fn set_variable(&mut self, name: &str, value: impl AsRef<OsStr>) {
        self.variables.push((name.to_owned(), value.as_ref().to_owned()));
    }

    /// The user's home folder.
    pub fn home(&self) -> &Path {
        self.home.path()
    }

    /// The product's folder inside it.
    pub fn data(&self) -> PathBuf {
        self.home().join(".codogotchi")
    }

    /// Writes a file below the home folder, atomically, and returns its path.
    pub fn write(&self, name: impl AsRef<Path>, contents: impl AsRef<[u8]>) -> PathBuf {
        let path = self.home().join(name);
        let temporary = path.with_extension("tmp-test");
        fs::create_dir_all(path.parent().expect("a folder")).expect("a writable home");
        fs::write(&temporary, contents).and_then(|()| fs::rename(&temporary, &path)).expect("a writable home");
        path
    }

    /// Any program, confined to this home.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.env_clear().envs(self.variables.iter().cloned()).current_dir(self.home());
        command
    }

    pub fn codogotchi(&self) -> Command {
        self.command(&self.program)
    }

    pub fn hook_program(&self) -> PathBuf {
        self.program.with_file_name(format!("codogotchi-hook{}", env::consts::EXE_SUFFIX))
    }

    pub fn run(&self, arguments: &[&str]) -> Outcome {
        Outcome::of(self.codogotchi().args(arguments), b"")
    }

    /// Runs `codogotchi`, which must succeed, and returns its standard output.
    #[track_caller]
    pub fn ok(&self, arguments: &[&str]) -> String {
        let outcome = self.run(arguments);
        assert_eq!(outcome.code, Some(0), "codogotchi {arguments:?}: {}{}", outcome.stdout, outcome.stderr);
        outcome.stdout
    }

    pub fn hook(&self, arguments: &[&str], payload: impl AsRef<[u8]>) -> Outcome {
        Outcome::of(self.command(self.hook_program()).args(arguments), payload.as_ref())
    }

    #[track_caller]
    pub fn status(&self) -> serde_json::Value {
        serde_json::from_str(&self.ok(&["status", "--json"])).expect("status prints JSON")
    }
}

impl Outcome {
    /// Runs a command to its end with this standard input.
    pub fn of(command: &mut Command, input: &[u8]) -> Self {
        let started = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
        let mut child = started.unwrap_or_else(|error| panic!("{command:?} did not start: {error}"));
        let mut stdin = child.stdin.take().expect("a pipe");
        let output = thread::scope(|scope| {
            // A program may exit without reading.
            scope.spawn(move || stdin.write_all(input));
            child.wait_with_output().expect("the child's output")
        });
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Self { code: output.status.code(), stdout: text(&output.stdout), stderr: text(&output.stderr) }
    }
}

/// The first `Some` that `read` gives. The limit only ends a failing test, so it is generous.
#[track_caller]
pub fn wait_for<T>(what: &str, mut read: impl FnMut() -> Option<T>) -> T {
    let deadline = Instant::now() + Duration::from_secs(30);
    loop {
        if let Some(value) = read() {
            return value;
        }
        assert!(Instant::now() < deadline, "gave up waiting for {what}");
        thread::sleep(Duration::from_millis(5));
    }
}
