//! Coding agents: their payloads, their settings and the shell classifier.

mod adapters;
mod call;
mod input;
mod json;
mod program;
pub mod quote;
mod setup;
mod shell;
mod tools;
mod words;

pub use call::{Call, reply};
pub use input::read_payload;
pub use program::find_program;
#[cfg(feature = "fuzzing")]
pub use setup::install_then_uninstall;
pub use setup::{Change, Connection, Setup, SetupError};
pub use shell::{ShellRule, classify_command, classify_words};

/// Property tests try the same cases on every run.
#[cfg(test)]
fn seeded(cases: u32) -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
