//! Draws egui's triangles with the renderer that the pet has too, and opens that again if its device is lost.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use codogotchi_core::geometry::{point2, rect, size2};
use codogotchi_render::handles::{HasDisplayHandle, RawDisplayHandle};
use codogotchi_render::{
    Display, Mesh, MeshPainter, Presented, RenderError, Renderer, Swapchain, Vertex, WindowSystem,
};
use egui::epaint::{ImageDelta, Primitive};
use egui::{ClippedPrimitive, ImageData, TextureId, TexturesDelta};
use winit::dpi::PhysicalSize;
use winit::event_loop::ActiveEventLoop;
use winit::window::Window;

const RETRY_AFTER: Duration = Duration::from_millis(500);
/// About a minute of trying, which outlasts a driver reset or a wake from sleep.
const MOST_RETRIES: u32 = 120;

pub struct Graphics {
    /// `None` while it is lost.
    device: Option<Device>,
    display: Display,
    window: Arc<dyn Window>,
    /// Each image, and the patches to it since. egui gives them only once, and a new device needs them again.
    images: HashMap<TextureId, Vec<ImageDelta>>,
    /// Zero at first: a device that has never drawn is not worth waiting for.
    retries_left: u32,
    retry_at: Instant,
}

/// All that is lost with the graphics device.
struct Device {
    painter: MeshPainter,
    swapchain: Swapchain,
    renderer: Renderer,
    /// How many of each image's deltas it has been given.
    uploaded: HashMap<TextureId, usize>,
}

impl Graphics {
    pub fn open(event_loop: &dyn ActiveEventLoop, window: &Arc<dyn Window>) -> Result<Self, RenderError> {
        let handle = event_loop.owned_display_handle();
        let system = match handle.display_handle().map(|handle| handle.as_raw()) {
            Ok(RawDisplayHandle::Wayland(_)) => WindowSystem::Wayland,
            Ok(RawDisplayHandle::AppKit(_)) => WindowSystem::MacOs,
            Ok(RawDisplayHandle::Windows(_)) => WindowSystem::Windows,
            _ => WindowSystem::X11,
        };
        let display = Display { system, handle: Arc::new(handle) };
        Ok(Self {
            device: Some(Device::open(&display, window)?),
            display,
            window: Arc::clone(window),
            images: HashMap::new(),
            retries_left: 0,
            retry_at: Instant::now(),
        })
    }

    /// Returns whether the frame was shown.
    pub fn draw(
        &mut self,
        size: PhysicalSize<u32>,
        pixels_per_point: f32,
        primitives: Vec<ClippedPrimitive>,
        textures: &mut TexturesDelta,
    ) -> Result<bool, RenderError> {
        let (changed, freed) = (std::mem::take(&mut textures.set), std::mem::take(&mut textures.free));
        for (texture, deltas) in changed {
            if deltas.iter().any(ImageDelta::is_whole) {
                self.forget_image(texture);
            }
            self.images.entry(texture).or_default().extend(deltas);
        }
        let meshes: Vec<_> = primitives.into_iter().filter_map(|primitive| mesh(primitive, pixels_per_point)).collect();
        let presented = self.present(size, &meshes);
        freed.into_iter().for_each(|texture| self.forget_image(texture));
        match presented {
            Ok(Presented::Shown) => {
                self.retries_left = MOST_RETRIES;
                Ok(true)
            }
            Ok(Presented::Skipped) => Ok(false),
            Err(error) if self.retries_left == 0 => Err(error),
            Err(error) => {
                if self.retries_left == MOST_RETRIES {
                    log::warn!("{error}; starting the renderer again");
                }
                self.retries_left -= 1;
                self.retry_at = Instant::now() + RETRY_AFTER;
                Ok(false)
            }
        }
    }

    /// After an error there is no device.
    fn present(&mut self, size: PhysicalSize<u32>, meshes: &[Mesh]) -> Result<Presented, RenderError> {
        let mut device = match self.device.take() {
            Some(device) => device,
            None if Instant::now() < self.retry_at => return Ok(Presented::Skipped),
            None => Device::open(&self.display, &self.window)?,
        };
        for (&texture, deltas) in &self.images {
            device.update_image(texture, deltas)?;
        }
        let size = size2(size.width, size.height);
        let presented = device.painter.present(&mut device.renderer, &mut device.swapchain, size, meshes)?;
        self.device = Some(device);
        Ok(presented)
    }

    fn forget_image(&mut self, texture: TextureId) {
        self.images.remove(&texture);
        if let Some(device) = &mut self.device {
            device.uploaded.remove(&texture);
            device.painter.forget_image(number(texture));
        }
    }
}

impl Device {
    fn open(display: &Display, window: &Arc<dyn Window>) -> Result<Self, RenderError> {
        let mut unsuitable = Vec::new();
        loop {
            let renderer = Renderer::open(Some(display), &unsuitable)?;
            match renderer.attach(Arc::clone(window)) {
                Ok(swapchain) => {
                    let painter = MeshPainter::new(&renderer, &swapchain);
                    return Ok(Self { painter, swapchain, renderer, uploaded: HashMap::new() });
                }
                Err(_) => unsuitable.push(renderer.api()),
            }
        }
    }

    /// Uploads those of the deltas that it has not had yet.
    fn update_image(&mut self, texture: TextureId, deltas: &[ImageDelta]) -> Result<(), RenderError> {
        let already_uploaded = self.uploaded.insert(texture, deltas.len()).unwrap_or(0);
        for ImageDelta { image: ImageData::Color(image), pos, .. } in &deltas[already_uploaded..] {
            let corner = pos.map(|[x, y]| point2(x as u32, y as u32));
            let size = size2(image.width() as u32, image.height() as u32);
            let rgba: Vec<_> = image.pixels().iter().map(egui::Color32::to_array).collect();
            self.painter.set_image(&self.renderer, number(texture), corner, size, rgba.as_flattened())?;
        }
        Ok(())
    }
}

fn mesh(ClippedPrimitive { clip_rect, primitive }: ClippedPrimitive, scale: f32) -> Option<Mesh> {
    let Primitive::Mesh(mesh) = primitive else { return None };
    let vertex = |vertex: &egui::epaint::Vertex| Vertex {
        at: point2(vertex.pos.x, vertex.pos.y) * scale,
        in_image: vertex.uv.into(),
        tint: vertex.color.to_array(),
    };
    // egui's "no clip" is infinite, and has no size.
    let clip = (clip_rect * scale).intersect(egui::Rect::from_min_size(egui::Pos2::ZERO, egui::Vec2::splat(1e6)));
    Some(Mesh {
        image: number(mesh.texture_id),
        clip: rect(clip.left(), clip.top(), clip.width(), clip.height()),
        vertices: mesh.vertices.iter().map(vertex).collect(),
        indices: mesh.indices,
    })
}

/// Every texture here is egui's own.
fn number(texture: TextureId) -> u64 {
    let (TextureId::Managed(number) | TextureId::User(number)) = texture;
    number
}
