//! Drawing into a window.

use codogotchi_core::scene::Scene;
use wgpu::{CompositeAlphaMode, CurrentSurfaceTexture, PresentMode, TextureFormat};

use crate::adapter::Api;
use crate::error::RenderError;
use crate::renderer::Renderer;

/// A window's swapchain.
pub struct Target {
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    is_configured: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Presented {
    Shown,
    /// The window is covered or busy; the scene is still owed.
    Skipped,
}

impl Target {
    pub fn alpha_mode(&self) -> String {
        format!("{:?}", self.config.alpha_mode)
    }

    /// False where the driver admits that it drops alpha. On Linux, GL and NVIDIA list only `Opaque` and blend all
    /// the same; on Windows that is luck.
    pub fn can_blend(&self, renderer: &Renderer) -> bool {
        const NVIDIA: u32 = 0x10DE;
        let info = renderer.adapter.get_info();
        let blends_anyway = !cfg!(windows) && (info.backend == Api::Gl || info.vendor == NVIDIA);
        self.config.alpha_mode != CompositeAlphaMode::Opaque || blends_anyway
    }
}

impl Renderer {
    pub fn attach(&self, window: impl wgpu::DisplayAndWindowHandle + 'static) -> Result<Target, RenderError> {
        let refuse = |cause: &str| RenderError::NoSurface { adapter: self.describe(), cause: cause.to_owned() };
        let surface = self.instance.create_surface(window).map_err(|error| refuse(&error.to_string()))?;
        let offered = surface.get_capabilities(&self.adapter);
        let mut config =
            surface.get_default_config(&self.adapter, 1, 1).ok_or_else(|| refuse("it offers no format"))?;
        config.format = first_of([TextureFormat::Bgra8Unorm, TextureFormat::Rgba8Unorm], &offered.formats)
            .ok_or_else(|| refuse("it offers no 8-bit format without sRGB conversion"))?;
        // `Auto` never resolves to premultiplied.
        config.alpha_mode =
            first_of([CompositeAlphaMode::PreMultiplied, CompositeAlphaMode::Inherit], &offered.alpha_modes)
                .unwrap_or(CompositeAlphaMode::Opaque);
        // Mailbox never blocks, not even on a Wayland surface that nobody can see.
        config.present_mode = first_of([PresentMode::Mailbox], &offered.present_modes).unwrap_or(PresentMode::Fifo);
        Ok(Target { surface, config, is_configured: false })
    }

    /// After an error, drop the renderer with its targets and open another.
    pub fn present(&mut self, target: &mut Target, scene: &Scene) -> Result<Presented, RenderError> {
        if (target.config.width, target.config.height) != scene.size.into() {
            self.check_size(scene.size)?;
            (target.config.width, target.config.height) = scene.size.into();
            target.is_configured = false;
        }
        // An outdated swapchain gets one more try.
        for _ in 0..2 {
            if !std::mem::replace(&mut target.is_configured, true) {
                target.surface.configure(&self.device, &target.config);
            }
            self.check()?;
            let frame = match target.surface.get_current_texture() {
                CurrentSurfaceTexture::Success(frame) => frame,
                CurrentSurfaceTexture::Suboptimal(frame) => {
                    target.is_configured = false;
                    frame
                }
                CurrentSurfaceTexture::Outdated => {
                    target.is_configured = false;
                    continue;
                }
                CurrentSurfaceTexture::Timeout | CurrentSurfaceTexture::Occluded => break,
                CurrentSurfaceTexture::Lost | CurrentSurfaceTexture::Validation => {
                    self.check()?;
                    return Err(RenderError::Lost("the window's surface is gone".into()));
                }
            };
            let commands = self.encode(scene, &frame.texture).finish();
            self.queue.submit([commands]);
            self.queue.present(frame);
            return self.check().map(|()| Presented::Shown);
        }
        Ok(Presented::Skipped)
    }
}

fn first_of<T: PartialEq>(wanted: impl IntoIterator<Item = T>, offered: &[T]) -> Option<T> {
    wanted.into_iter().find(|choice| offered.contains(choice))
}
