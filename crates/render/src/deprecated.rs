//! Old names of public items, kept so that code written against them still compiles.

use crate::Swapchain;

#[deprecated(note = "renamed to `Swapchain`")]
pub type Target = Swapchain;
