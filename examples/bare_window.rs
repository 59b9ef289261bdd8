//! The least that a pet can cost, and so the baseline of `cargo xtask bench`: one transparent window that loops the
//! idle row of one sheet. It takes the sheet's path.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use wgpu::CurrentSurfaceTexture;
use wgpu::util::DeviceExt;
use winit::application::ApplicationHandler;
use winit::dpi::{PhysicalPosition, PhysicalSize};
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::{Window, WindowAttributes, WindowId, WindowLevel};

const CELL: PhysicalSize<u32> = PhysicalSize::new(192, 208);
const IDLE_TIMES: [u64; 6] = [280, 110, 110, 140, 140, 320];
/// The instance's number is the column.
const SHADER: &str = "
    @group(0) @binding(0) var sheet: texture_2d<f32>;

    struct Corner { @builtin(position) at: vec4f, @location(0) @interpolate(flat) column: u32 }

    @vertex fn cover(@builtin(vertex_index) index: u32, @builtin(instance_index) column: u32) -> Corner {
        return Corner(vec4f(vec2f(vec2u(index & 1u, index >> 1u)) * 4.0 - 1.0, 0.0, 1.0), column);
    }

    @fragment fn paint(corner: Corner) -> @location(0) vec4f {
        let texel = textureLoad(sheet, vec2u(u32(corner.at.x) + 192u * corner.column, u32(corner.at.y)), 0);
        return vec4f(texel.rgb, 1.0) * texel.a;
    }";

struct Screen {
    surface: wgpu::Surface<'static>,
    device: wgpu::Device,
    queue: wgpu::Queue,
    pipeline: wgpu::RenderPipeline,
    sheet: wgpu::BindGroup,
}

impl Screen {
    fn open(event_loop: &dyn ActiveEventLoop, path: &str) -> Result<Self> {
        let attributes = WindowAttributes::default()
            .with_surface_size(CELL)
            .with_position(PhysicalPosition::new(300, 150))
            .with_transparent(true)
            .with_decorations(false)
            .with_window_level(WindowLevel::AlwaysOnTop);
        let window: Arc<dyn Window> = event_loop.create_window(attributes)?.into();
        let display = Box::new(event_loop.owned_display_handle());
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_with_display_handle(display).with_env());
        let surface = instance.create_surface(window)?;
        let adapter = pollster::block_on(instance.request_adapter(&Default::default()))?;
        let (device, queue) = pollster::block_on(adapter.request_device(&wgpu::DeviceDescriptor {
            required_limits: adapter.limits(),
            memory_hints: wgpu::MemoryHints::MemoryUsage,
            ..Default::default()
        }))?;
        let usual = surface.get_default_config(&adapter, CELL.width, CELL.height).context("no surface format")?;
        let format = usual.format.remove_srgb_suffix();
        surface.configure(&device, &wgpu::SurfaceConfiguration { format, ..usual });

        let shader = device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: None,
            source: wgpu::ShaderSource::Wgsl(SHADER.into()),
        });
        let (module, compilation_options) = (&shader, wgpu::PipelineCompilationOptions::default());
        let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            vertex: wgpu::VertexState {
                module,
                entry_point: None,
                compilation_options: compilation_options.clone(),
                buffers: &[],
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: None,
                compilation_options,
                targets: &[Some(format.into())],
            }),
            label: None,
            layout: None,
            primitive: Default::default(),
            multisample: Default::default(),
            depth_stencil: None,
            multiview_mask: None,
            cache: None,
        });
        let view = upload(&device, &queue, path)?.create_view(&Default::default());
        let entries = &[wgpu::BindGroupEntry { binding: 0, resource: wgpu::BindingResource::TextureView(&view) }];
        let sheet = device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &pipeline.get_bind_group_layout(0),
            entries,
        });
        Ok(Self { surface, device, queue, pipeline, sheet })
    }

    fn draw(&self, column: u32) {
        let CurrentSurfaceTexture::Success(frame) = self.surface.get_current_texture() else { return };
        let view = &frame.texture.create_view(&Default::default());
        let cleared =
            wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops: Default::default() };
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(cleared)],
            ..Default::default()
        });
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.sheet, &[]);
        pass.draw(0..3, column..column + 1);
        drop(pass);
        self.queue.submit([encoder.finish()]);
        self.queue.present(frame);
    }
}

fn upload(device: &wgpu::Device, queue: &wgpu::Queue, path: &str) -> Result<wgpu::Texture> {
    let pixels = image::open(path).with_context(|| format!("cannot read {path}"))?.into_rgba8();
    let descriptor = wgpu::TextureDescriptor {
        size: wgpu::Extent3d { width: pixels.width(), height: pixels.height(), ..Default::default() },
        format: wgpu::TextureFormat::Rgba8Unorm,
        usage: wgpu::TextureUsages::TEXTURE_BINDING,
        dimension: wgpu::TextureDimension::D2,
        mip_level_count: 1,
        sample_count: 1,
        label: None,
        view_formats: &[],
        texture_binding_view_dimension: None,
    };
    Ok(device.create_texture_with_data(queue, &descriptor, Default::default(), &pixels))
}

struct Loop {
    path: String,
    screen: Option<Screen>,
    frames: usize,
    next_frame: Instant,
}

impl ApplicationHandler for Loop {
    fn can_create_surfaces(&mut self, event_loop: &dyn ActiveEventLoop) {
        self.screen = Screen::open(event_loop, &self.path).inspect_err(|error| eprintln!("{error:#}")).ok();
    }

    fn window_event(&mut self, _: &dyn ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match event {
            WindowEvent::RedrawRequested => self.next_frame = Instant::now(),
            WindowEvent::CloseRequested => self.screen = None,
            _ => {}
        }
    }

    fn about_to_wait(&mut self, event_loop: &dyn ActiveEventLoop) {
        let (Some(screen), now) = (&self.screen, Instant::now()) else { return event_loop.exit() };
        if self.next_frame <= now {
            let column = self.frames % IDLE_TIMES.len();
            screen.draw(column as u32);
            (self.frames, self.next_frame) = (self.frames + 1, now + Duration::from_millis(IDLE_TIMES[column]));
        }
        event_loop.set_control_flow(ControlFlow::WaitUntil(self.next_frame));
    }
}

fn main() -> Result<()> {
    let path = std::env::args().nth(1).context("give the path of a sheet, such as assets/pet/spritesheet.webp")?;
    Ok(EventLoop::new()?.run_app(Loop { path, screen: None, frames: 0, next_frame: Instant::now() })?)
}
