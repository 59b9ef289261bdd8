//! Old names of what has been renamed.

// Not a type alias, through which variants cannot be imported.
#[doc(hidden)]
pub use crate::ProcessEvent as Notice;

#[deprecated = "use `ProcessWatcher`"]
pub type Monitor = crate::ProcessWatcher;
