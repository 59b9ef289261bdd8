//! What the two binaries share. It must not use the GPU, window or D-Bus crates, or the hook would carry them.

pub mod advice;
pub mod hook;
