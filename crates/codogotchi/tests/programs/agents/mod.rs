//! What agents call: the hook, its log, its installation, the plugins, and recordings of real agents.

#[cfg(unix)]
mod acp;
mod acp_messages;
#[cfg(unix)]
mod claude_version;
mod hook;
mod hook_log;
mod hooks_install;
mod install_formats;
mod plugins;
mod recordings;
#[cfg(unix)]
mod shared_settings;
mod true_status;
mod user_specs;
