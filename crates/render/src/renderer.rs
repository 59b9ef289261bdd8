//! Opens the graphics device, uploads images to it, and records the commands that draw a scene.

use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock, Weak};

use codogotchi_core::geometry::{Sheet, Size};
use codogotchi_core::scene::{ImageId, Scene};

use crate::adapter::{self, Api, Display};
use crate::error::RenderError;
use crate::pipeline::{Pipelines, Variant};
use crate::shader_parameters::{Parameters, parameters};

/// Not sRGB: blending in linear light would give edges a bright halo on the desktop.
pub(crate) const IMAGE_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

/// Pixels on the device, for as long as this is kept.
#[derive(Debug)]
pub struct Image {
    id: ImageId,
    _binding: Arc<wgpu::BindGroup>,
}

impl Image {
    pub fn id(&self) -> ImageId {
        self.id
    }
}

/// What the renderer knows of an [`Image`].
struct Uploaded {
    binding: Weak<wgpu::BindGroup>,
    /// The texels that one stored pixel stands for.
    zoom: u32,
}

pub struct Renderer {
    images: HashMap<ImageId, Uploaded>,
    pipelines: Pipelines,
    pub(crate) queue: wgpu::Queue,
    pub(crate) device: wgpu::Device,
    pub(crate) adapter: wgpu::Adapter,
    pub(crate) instance: wgpu::Instance,
    /// Why the device can no longer be trusted.
    failure: Arc<OnceLock<String>>,
}

impl Renderer {
    /// Without a display it can draw only to images. `unsuitable` are APIs that turned out not to suit the windows.
    pub fn open(display: Option<&Display>, unsuitable: &[Api]) -> Result<Self, RenderError> {
        let mut tried: Vec<_> = unsuitable.iter().map(|api| format!("{api}: cannot draw into a window")).collect();
        let mut last_resort = None;
        for api in adapter::candidates(display).into_iter().filter(|api| !unsuitable.contains(api)) {
            match adapter::request(api, display) {
                Ok((instance, adapter)) if adapter::may_be_invisible(&adapter.get_info(), display) => {
                    last_resort = Some((instance, adapter));
                }
                Ok((instance, adapter)) => match Self::with_adapter(instance, adapter) {
                    Ok(renderer) => return Ok(renderer),
                    Err(error) => tried.push(format!("{api}: {error}")),
                },
                Err(_) => tried.push(format!("{api}: no driver")),
            }
        }
        if let Some((instance, adapter)) = last_resort
            && let Ok(renderer) = Self::with_adapter(instance, adapter)
        {
            log::warn!(
                "this software Vulkan driver may show nothing on X11; if so, install Mesa's GL driver \
                 (apt install libegl1 libgl1-mesa-dri) and leave WGPU_BACKEND unset"
            );
            return Ok(renderer);
        }
        if tried.is_empty() {
            tried.push("WGPU_BACKEND names none that this system has".into());
        }
        Err(RenderError::NoAdapter { tried })
    }

    fn with_adapter(instance: wgpu::Instance, adapter: wgpu::Adapter) -> Result<Self, wgpu::RequestDeviceError> {
        let (device, queue) = pollster::block_on(adapter.request_device(&wgpu::DeviceDescriptor {
            required_features: wgpu::Features::IMMEDIATES,
            required_limits: wgpu::Limits {
                max_immediate_size: size_of::<Parameters>() as u32,
                // DX12 allocates a heap for this many up front, and the default is a million.
                max_non_sampler_bindings: 1024,
                ..wgpu::Limits::downlevel_webgl2_defaults().using_resolution(adapter.limits())
            },
            memory_hints: wgpu::MemoryHints::MemoryUsage,
            ..Default::default()
        }))?;
        let failure = Arc::new(OnceLock::new());
        let (on_loss, on_error) = (Arc::clone(&failure), Arc::clone(&failure));
        device.set_device_lost_callback(move |reason, message| drop(on_loss.set(format!("{reason:?} {message}"))));
        // The default handler panics.
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| drop(on_error.set(error.to_string()))));
        Ok(Self {
            images: HashMap::new(),
            pipelines: Pipelines::new(&device),
            queue,
            device,
            adapter,
            instance,
            failure,
        })
    }

    pub fn api(&self) -> Api {
        self.adapter.get_info().backend
    }

    /// Whether the driver draws with the processor.
    pub fn is_software(&self) -> bool {
        self.adapter.get_info().device_type == wgpu::DeviceType::Cpu
    }

    pub fn describe(&self) -> String {
        let info = self.adapter.get_info();
        format!("{} through {}", info.name, info.backend)
    }

    /// Gives the device a copy of premultiplied RGBA pixels.
    pub fn upload(&mut self, size: Size<u32, Sheet>, rgba: &[u8]) -> Result<Image, RenderError> {
        self.upload_enlarged(size, rgba, 1)
    }

    /// The same, where each pixel stands for a square of `zoom` texels a side. Pixel art then takes little memory.
    pub fn upload_enlarged(&mut self, size: Size<u32, Sheet>, rgba: &[u8], zoom: u32) -> Result<Image, RenderError> {
        static UPLOADS: AtomicU64 = AtomicU64::new(0);
        if rgba.is_empty() || rgba.len() as u64 != size.to_u64().area() * 4 {
            return Err(RenderError::WrongLength { width: size.width, height: size.height, bytes: rgba.len() });
        }
        let usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST;
        let texture = self.create_texture(size, usage)?;
        let layout =
            wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(size.width * 4), rows_per_image: None };
        self.queue.write_texture(texture.as_image_copy(), rgba, layout, texture.size());
        // Frees the staging copy now; a hidden or still pet may not draw for hours.
        self.queue.submit([]);
        let _ = self.device.poll(wgpu::PollType::wait_indefinitely());
        let view = texture.create_view(&Default::default());
        let binding = self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &self.pipelines.image_layout,
            entries: &[wgpu::BindGroupEntry { binding: 0, resource: wgpu::BindingResource::TextureView(&view) }],
        });
        let binding = Arc::new(binding);
        let id = ImageId(UPLOADS.fetch_add(1, Ordering::Relaxed));
        self.images.retain(|_, uploaded| uploaded.binding.strong_count() > 0);
        self.images.insert(id, Uploaded { binding: Arc::downgrade(&binding), zoom });
        self.check_device()?;
        Ok(Image { id, _binding: binding })
    }

    /// Loses the device, as a driver reset does.
    pub fn destroy_device(&self) {
        self.device.destroy();
        let _ = self.device.poll(wgpu::PollType::wait_indefinitely());
    }

    /// Fails if the device has been lost.
    pub fn check_device(&self) -> Result<(), RenderError> {
        match self.failure.get() {
            Some(cause) => Err(RenderError::Lost(cause.clone())),
            None => Ok(()),
        }
    }

    pub(crate) fn check_size<Unit>(&self, size: Size<u32, Unit>) -> Result<(), RenderError> {
        let Size { width, height, .. } = size;
        let limit = self.device.limits().max_texture_dimension_2d;
        if width > limit || height > limit { Err(RenderError::TooLarge { width, height, limit }) } else { Ok(()) }
    }

    pub(crate) fn create_texture<Unit>(
        &self,
        size: Size<u32, Unit>,
        usage: wgpu::TextureUsages,
    ) -> Result<wgpu::Texture, RenderError> {
        self.check_size(size)?;
        Ok(self.device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width: size.width, height: size.height, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: IMAGE_FORMAT,
            usage,
            view_formats: &[],
            texture_binding_view_dimension: None,
        }))
    }

    /// Records the scene, drawn over a cleared texture.
    pub(crate) fn encode(&mut self, scene: &Scene, texture: &wgpu::Texture) -> wgpu::CommandEncoder {
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let mut pass = begin_cleared_pass(&mut encoder, texture);
        let visible = scene.quads.iter().filter(|quad| !quad.source.is_empty() && !quad.target.is_empty());
        for (index, quad) in visible.enumerate() {
            let Some(uploaded) = self.images.get(&quad.image) else { continue };
            let Some(binding) = uploaded.binding.upgrade() else { continue };
            let variant = Variant::for_quad(texture.format(), scene, quad, index == 0);
            pass.set_pipeline(self.pipelines.get(&self.device, variant));
            pass.set_bind_group(0, &*binding, &[]);
            pass.set_immediates(0, bytemuck::bytes_of(&parameters(scene, quad, uploaded.zoom)));
            pass.draw(0..4, 0..1);
        }
        drop(pass);
        encoder
    }
}

pub(crate) fn begin_cleared_pass<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    texture: &wgpu::Texture,
) -> wgpu::RenderPass<'a> {
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(wgpu::RenderPassColorAttachment {
            view: &texture.create_view(&Default::default()),
            depth_slice: None,
            resolve_target: None,
            ops: wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color::TRANSPARENT), store: wgpu::StoreOp::Store },
        })],
        ..Default::default()
    })
}
