//! What the application needs of a graphics device, and the real one.

use std::any::Any;
use std::collections::HashMap;

use codogotchi_core::geometry::{Sheet, Size};
use codogotchi_core::scene::{ImageId, Scene};
use codogotchi_platform::{Platform, SurfaceId, SurfaceSpec, WindowHandle};
use codogotchi_render::{Api, Display, Presented, RenderError, Renderer, Swapchain};

/// Pixels on the device, for as long as this is kept.
pub struct Texture {
    pub id: ImageId,
    pub _resource: Box<dyn Any>,
}

/// Opens a device of any API but those that were passed over.
pub type OpenDevice = Box<dyn Fn(&dyn Platform, &[Api]) -> Result<Box<dyn Device>, RenderError>>;

pub trait Device {
    fn api(&self) -> Api;

    /// Takes premultiplied RGBA pixels, each of which stands for a square of `zoom` texels a side.
    fn upload(&mut self, size: Size<u32, Sheet>, rgba: &[u8], zoom: u32) -> Result<Texture, RenderError>;

    fn attach(&mut self, surface: SurfaceSpec, window: Box<dyn WindowHandle>) -> Result<(), RenderError>;

    /// Call it before the surface closes.
    fn detach(&mut self, surface: SurfaceId);

    fn present(&mut self, surface: SurfaceId, scene: &Scene) -> Result<Presented, RenderError>;

    /// Whether it draws with the processor, so that a picture is cheaper to keep than to draw again.
    fn is_software(&self) -> bool;

    /// Premultiplied RGBA pixels.
    fn draw_image(&mut self, scene: &Scene) -> Result<Vec<u8>, RenderError>;

    /// Fails if the device has been lost.
    fn check(&self) -> Result<(), RenderError>;

    /// False if the driver drops alpha on the surface that was attached last.
    fn can_blend(&self) -> bool;

    /// Loses the device, as a driver reset does.
    fn destroy(&self);
}

/// Fields drop in order, and the swapchains must go first.
pub struct GpuDevice {
    swapchains: HashMap<SurfaceId, Swapchain>,
    can_blend: bool,
    pub renderer: Renderer,
}

impl GpuDevice {
    /// Without a display it can draw only to images.
    pub fn open(display: Option<&Display>, passed_over: &[Api]) -> Result<Self, RenderError> {
        Ok(Self { swapchains: HashMap::new(), can_blend: true, renderer: Renderer::open(display, passed_over)? })
    }
}

impl Device for GpuDevice {
    fn api(&self) -> Api {
        self.renderer.api()
    }

    fn upload(&mut self, size: Size<u32, Sheet>, rgba: &[u8], zoom: u32) -> Result<Texture, RenderError> {
        let image = self.renderer.upload_enlarged(size, rgba, zoom)?;
        Ok(Texture { id: image.id(), _resource: Box::new(image) })
    }

    fn attach(&mut self, surface: SurfaceSpec, window: Box<dyn WindowHandle>) -> Result<(), RenderError> {
        let swapchain = self.renderer.attach(window)?;
        let (adapter, alpha_mode) = (self.renderer.describe(), swapchain.alpha_mode());
        log::debug!("the {} draws with {adapter}, alpha mode {alpha_mode}", surface.name);
        self.can_blend = swapchain.can_blend(&self.renderer);
        self.swapchains.insert(surface.id, swapchain);
        Ok(())
    }

    fn detach(&mut self, surface: SurfaceId) {
        self.swapchains.remove(&surface);
    }

    fn present(&mut self, surface: SurfaceId, scene: &Scene) -> Result<Presented, RenderError> {
        match self.swapchains.get_mut(&surface) {
            Some(swapchain) => self.renderer.present(swapchain, scene),
            None => Ok(Presented::Skipped),
        }
    }

    fn is_software(&self) -> bool {
        self.renderer.is_software()
    }

    fn draw_image(&mut self, scene: &Scene) -> Result<Vec<u8>, RenderError> {
        self.renderer.draw_image(scene)
    }

    fn check(&self) -> Result<(), RenderError> {
        self.renderer.check_device()
    }

    fn can_blend(&self) -> bool {
        self.can_blend
    }

    fn destroy(&self) {
        self.renderer.destroy_device();
    }
}
