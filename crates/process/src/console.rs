//! Whether Windows opened a console window only for us.
#![allow(unsafe_code)]

/// True after a double-click in Explorer, where no shell shares the console. Closing that window would end us.
#[cfg(windows)]
pub fn has_console_to_itself() -> bool {
    use std::io::{self, IsTerminal};

    use windows_sys::Win32::System::Console::GetConsoleProcessList;

    let mut pids = [0; 2];
    // SAFETY: the buffer goes with its length.
    io::stdout().is_terminal() && unsafe { GetConsoleProcessList(pids.as_mut_ptr(), pids.len() as u32) } == 1
}

#[cfg(not(windows))]
pub fn has_console_to_itself() -> bool {
    false
}
