//! Draws a scene with wgpu, to a surface or an image.
