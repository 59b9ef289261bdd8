//! Runs `codogotchi start` with this program's arguments, and shows why if that fails.
//!
//! A Windows program either gets a console or cannot be waited for by a shell. So the command is of the first kind,
//! and this, for Explorer and for login, of the second.
#![windows_subsystem = "windows"]

mod message;

use std::io::Read;
use std::process::{Command, ExitCode, Stdio};
use std::{env, thread};

fn main() -> ExitCode {
    match start_pet() {
        Ok(()) => ExitCode::SUCCESS,
        Err(reason) => {
            message::show(&reason);
            ExitCode::FAILURE
        }
    }
}

fn start_pet() -> Result<(), String> {
    let launcher = env::current_exe().map_err(|error| format!("This program's own path is not known: {error}"))?;
    let program = launcher.with_file_name(format!("codogotchi{}", env::consts::EXE_SUFFIX));
    let mut command = Command::new(&program);
    command.arg("start").args(env::args_os().skip(1)).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::piped());
    let mut child = codogotchi_process::detach(&mut command).spawn().map_err(|error| {
        format!("{}: {error}\n\nUnpack the whole zip, and keep its programs in one folder.", program.display())
    })?;
    // Read meanwhile, so that a full pipe cannot hold it up.
    let pipe = child.stderr.take();
    let complaint = thread::spawn(move || {
        let mut bytes = Vec::new();
        let _ = pipe.map(|mut pipe| pipe.read_to_end(&mut bytes));
        String::from_utf8_lossy(&bytes).trim().to_owned()
    });
    let status = child.wait().map_err(|error| format!("{}: {error}", program.display()))?;
    if status.success() {
        return Ok(());
    }
    let complaint = complaint.join().ok().filter(|text| !text.is_empty());
    Err(complaint.unwrap_or_else(|| format!("{} failed ({status}).", program.display())))
}
