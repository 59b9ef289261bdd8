//! Old names of what has been renamed.

// Not a type alias, through which variants cannot be imported.
#[doc(hidden)]
pub use crate::HookState as Connection;

#[deprecated = "use `SettingsEdit`"]
pub type Change = crate::SettingsEdit;
