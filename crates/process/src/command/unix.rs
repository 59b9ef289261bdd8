//! A foreground command on Unix: signals are forwarded to it, and the one that ends it ends us.
#![allow(unsafe_code)]

use std::ffi::{OsStr, OsString, c_int, c_void};
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, ExitStatus};
use std::sync::atomic::{AtomicI32, Ordering::SeqCst};
use std::{io, mem, process, ptr};

use libc::{SIGALRM, SIGHUP, SIGINT, SIGPIPE, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGWINCH};
use rustix::process::{Pid, Resource, Rlimit, WaitId, WaitIdOptions, setrlimit, waitid};

const FORWARDED: [c_int; 8] = [SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM, SIGWINCH];
/// A terminal sends these to the child as well as to us.
const FROM_TERMINAL: [c_int; 3] = [SIGINT, SIGQUIT, SIGWINCH];

static CHILD: AtomicI32 = AtomicI32::new(0);
/// A signal that came before the child had a number.
static EARLY: AtomicI32 = AtomicI32::new(0);

extern "C" fn forward(signal: c_int, info: *mut libc::siginfo_t, _context: *mut c_void) {
    // SAFETY: the kernel passes valid information to a handler installed with SA_SIGINFO.
    let sender = unsafe { (*info).si_pid() };
    match CHILD.load(SeqCst) {
        0 => EARLY.store(signal, SeqCst),
        _ if sender == 0 && FROM_TERMINAL.contains(&signal) && shares_terminal() => {}
        // SAFETY: `kill` takes no pointers and may be called from a handler.
        child => _ = unsafe { libc::kill(child, signal) },
    }
}

/// A signal from outside a container has no sender either, and it reaches only us.
fn shares_terminal() -> bool {
    // SAFETY: neither call takes a pointer, and both may be called from a handler.
    process::id() != 1 || (0..3).any(|stream| unsafe { libc::tcgetpgrp(stream) == libc::getpgrp() })
}

pub fn run(program: &OsStr, arguments: &[OsString]) -> io::Result<ExitStatus> {
    for signal in FORWARDED {
        // SAFETY: zero is a valid action, the pointers are to locals, and the handler is async-signal-safe.
        unsafe {
            let mut action: libc::sigaction = mem::zeroed();
            libc::sigaction(signal, ptr::null(), &mut action);
            // What `nohup` ignores, the child must inherit as ignored.
            if action.sa_sigaction != libc::SIG_IGN {
                action.sa_sigaction = forward as *const () as usize;
                action.sa_flags = libc::SA_SIGINFO | libc::SA_RESTART;
                libc::sigaction(signal, &action, ptr::null_mut());
            }
        }
    }
    let mut child = Command::new(program).args(arguments).spawn()?;
    let pid = Pid::from_child(&child);
    CHILD.store(pid.as_raw_pid(), SeqCst);
    if let early @ 1.. = EARLY.swap(0, SeqCst) {
        // SAFETY: the call takes no pointers.
        unsafe { libc::kill(pid.as_raw_pid(), early) };
    }
    // Forwarding stops before the child is reaped, while its number cannot yet be another's.
    let ended = || waitid(WaitId::Pid(pid), WaitIdOptions::EXITED | WaitIdOptions::NOWAIT);
    let _ = rustix::io::retry_on_intr(ended);
    CHILD.store(0, SeqCst);
    child.wait()
}

pub fn was_interrupted(status: ExitStatus) -> bool {
    matches!(status.signal(), Some(SIGINT | SIGTERM | SIGHUP | SIGPIPE)) || status.code() == Some(128 + SIGINT)
}

pub fn repeat(status: ExitStatus) -> ! {
    let Some(signal) = status.signal() else { process::exit(status.code().unwrap_or(1)) };
    // Our core dump would overwrite the child's.
    let _ = setrlimit(Resource::Core, Rlimit { current: Some(0), maximum: Some(0) });
    // SAFETY: neither call takes a pointer to memory.
    unsafe {
        libc::signal(signal, libc::SIG_DFL);
        libc::raise(signal);
    }
    process::exit(128 + signal)
}
