//! Draws a scene with wgpu, to a surface or an image.
//!
//! It knows neither the window system nor what a row means, and can be dropped and rebuilt at any time.

mod adapter;
mod error;
mod offscreen;
mod parameters;
mod pipeline;
mod renderer;
mod target;

pub use adapter::{Api, Display, WindowSystem};
pub use error::RenderError;
pub use renderer::{Image, Renderer};
pub use target::{Presented, Target};
pub use wgpu::rwh as handles;
