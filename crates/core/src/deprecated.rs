//! Old names of public items, kept so that code written against them still compiles.
//!
//! Each is exported by the module that used to define it.

use crate::creature::{BehaviourSettings, FrameState};
use crate::geometry::{Desktop, Rect, Size};
use crate::placement::Place;
/// Deprecated: renamed to `AvailableRows`. Only a re-export can still be implemented, and that takes no attribute.
pub use crate::rows::AvailableRows as Repertoire;

#[deprecated(note = "renamed to `BehaviourSettings`")]
pub type Manners = BehaviourSettings;

#[deprecated(note = "renamed to `FrameState`")]
pub type Stance = FrameState;

impl Place {
    #[deprecated(note = "call `stack` with one size")]
    pub fn beside(&self, size: Size<i32, Desktop>) -> Rect<i32, Desktop> {
        self.stack(&[size])[0]
    }
}
