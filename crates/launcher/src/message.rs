//! Shows a failure to a user who has no terminal.
#![allow(unsafe_code)]

#[cfg(windows)]
pub fn show(text: &str) {
    use windows_sys::Win32::UI::WindowsAndMessaging::{MB_ICONERROR, MessageBoxW};

    let text: Vec<u16> = text.encode_utf16().chain([0]).collect();
    // SAFETY: both texts end in a zero and outlive the call.
    unsafe { MessageBoxW(std::ptr::null_mut(), text.as_ptr(), windows_sys::w!("Codogotchi"), MB_ICONERROR) };
}

/// Other systems run the launcher only in tests.
#[cfg(not(windows))]
pub fn show(text: &str) {
    eprintln!("{text}");
}
