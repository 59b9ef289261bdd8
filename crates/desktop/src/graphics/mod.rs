//! The graphics device, the surfaces that it draws into, and what to do when it fails.

mod device;
mod kept_pictures;
mod panel_stack;
mod recovery;
mod surfaces;

pub use device::{Device, GpuDevice, OpenDevice, Texture};
pub use panel_stack::PanelStack;
pub use recovery::{Recovery, Retry};
pub use surfaces::{SurfaceContent, Surfaces};
