//! Showing and answering requests.

#[cfg(target_os = "linux")]
mod buttons;
#[cfg(target_os = "linux")]
mod claude_code;
mod entries;
#[cfg(target_os = "linux")]
mod opencode;
