//! The coding agents that we know, one file each in `agents/`. `docs/agent-specs.md` describes the format.
//!
//! The build script checks those files, and turns them into the [`Agent`] enum and a static [`Spec`] for each.

mod named;
pub mod spec;

pub use named::UnknownName;
use spec::Spec;

mod generated {
    // Which variants are used depends on the specs.
    #![allow(unused_imports)]

    use crate::spec::AnswerRoute::*;
    use crate::spec::Base::*;
    use crate::spec::ComputedField::*;
    use crate::spec::Field::*;
    use crate::spec::FileFormat::*;
    use crate::spec::HandlerValue::*;
    use crate::spec::Meaning::*;
    use crate::spec::Quoting::*;
    use crate::spec::Test::*;
    use crate::spec::*;

    include!(concat!(env!("OUT_DIR"), "/agents.rs"));
}

pub use generated::Agent;

impl Agent {
    /// The first in order. It is taken to have sent a payload of no known shape, and examples name it.
    pub const DEFAULT: Self = Self::ALL[0];

    pub const fn spec(self) -> &'static Spec {
        &generated::SPECS[self as usize]
    }

    /// The name that its makers give it.
    pub const fn title(self) -> &'static str {
        self.spec().title.0
    }

    /// The agent that its hooks are installed for: itself, unless it reads another's file.
    pub fn hooks_owner(self) -> Self {
        self.spec().shares_hooks_of.and_then(|owner| owner.parse().ok()).unwrap_or(self)
    }
}
