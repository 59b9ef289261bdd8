//! The coding agents that can drive the pet. Each is one file in `crates/specs/agents`.

pub use codogotchi_specs::Agent;
pub use codogotchi_specs::spec::{AnswerRoute, Capabilities};
