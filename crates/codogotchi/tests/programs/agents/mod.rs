//! What agents call: the hook, its installation, and recordings of real agents.

mod hook;
mod hooks_install;
mod recordings;
