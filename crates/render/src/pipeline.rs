//! The one pipeline that draws everything, and its parameters.

use std::collections::HashMap;

use codogotchi_core::scene::{Filter, Quad, Scene};
use wgpu::{BindGroupLayout, Device, PipelineLayout, RenderPipeline, ShaderModule, TextureFormat};

/// The shader's `Quad`.
pub type Parameters = [[f32; 4]; 4];

pub fn parameters(scene: &Scene, quad: &Quad, zoom: u32) -> Parameters {
    let (target, source, size) = (quad.target, quad.source.to_f32(), scene.size.to_f32());
    [
        [target.min_x(), target.min_y(), target.width(), target.height()],
        [source.min_x(), source.min_y(), source.width(), source.height()],
        [size.width, size.height, quad.mirrored.into(), scene.hard_edges.into()],
        [quad.pale.into(), quad.opacity, (zoom as f32).recip(), 0.0],
    ]
}

/// Each variant is compiled when first used.
pub struct Pipelines {
    pub image_layout: BindGroupLayout,
    layout: PipelineLayout,
    shader: ShaderModule,
    variants: HashMap<(TextureFormat, Filter), RenderPipeline>,
}

impl Pipelines {
    pub fn new(device: &Device) -> Self {
        let image_layout = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
            label: None,
            entries: &[wgpu::BindGroupLayoutEntry {
                binding: 0,
                visibility: wgpu::ShaderStages::FRAGMENT,
                ty: wgpu::BindingType::Texture {
                    sample_type: wgpu::TextureSampleType::Float { filterable: false },
                    view_dimension: wgpu::TextureViewDimension::D2,
                    multisampled: false,
                },
                count: None,
            }],
        });
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: None,
            bind_group_layouts: &[Some(&image_layout)],
            immediate_size: size_of::<Parameters>() as u32,
        });
        let shader = device.create_shader_module(wgpu::include_wgsl!("../../../shaders/sprite.wgsl"));
        Self { image_layout, layout, shader, variants: HashMap::new() }
    }

    pub fn get(&mut self, device: &Device, format: TextureFormat, filter: Filter) -> &RenderPipeline {
        self.variants.entry((format, filter)).or_insert_with(|| {
            device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: Some("sprite"),
                layout: Some(&self.layout),
                vertex: wgpu::VertexState {
                    module: &self.shader,
                    entry_point: Some("corner"),
                    compilation_options: Default::default(),
                    buffers: &[],
                },
                primitive: wgpu::PrimitiveState {
                    topology: wgpu::PrimitiveTopology::TriangleStrip,
                    ..Default::default()
                },
                depth_stencil: None,
                multisample: Default::default(),
                fragment: Some(wgpu::FragmentState {
                    module: &self.shader,
                    entry_point: Some(match filter {
                        Filter::Nearest => "nearest",
                        Filter::Smooth => "averaged",
                    }),
                    compilation_options: Default::default(),
                    targets: &[Some(wgpu::ColorTargetState {
                        format,
                        blend: Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
                        write_mask: wgpu::ColorWrites::ALL,
                    })],
                }),
                multiview_mask: None,
                cache: None,
            })
        })
    }
}
