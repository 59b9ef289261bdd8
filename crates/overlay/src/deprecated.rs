//! Old names of public items, kept so that code written against them still compiles.

/// Deprecated: renamed to `HitTarget`. Variants can be imported only through a re-export, and that takes no attribute.
pub use crate::panel::HitTarget as Target;
