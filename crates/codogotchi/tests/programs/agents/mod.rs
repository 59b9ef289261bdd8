//! What agents call: the hook, its log, its installation, the plugins, and recordings of real agents.

mod hook;
mod hook_log;
mod hooks_install;
mod plugins;
mod recordings;
