//! The render pipeline of `shaders/sprite.wgsl`, in a variant for each fragment shader.

use std::collections::HashMap;

use codogotchi_core::scene::{Filter, Quad, Scene};
use wgpu::{BindGroupLayout, Device, PipelineLayout, RenderPipeline, ShaderModule, TextureFormat};

use crate::shader_parameters::{Parameters, opacity};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Variant {
    format: TextureFormat,
    fragment: &'static str,
    blends: bool,
}

impl Variant {
    /// The cheapest that can draw the quad. The first quad of a scene has nothing beneath it to blend with.
    pub fn for_quad(format: TextureFormat, scene: &Scene, quad: &Quad, is_first: bool) -> Self {
        let fragment = match scene.filter {
            Filter::Smooth => "averaged",
            Filter::Nearest if opacity(quad) < 1.0 || scene.hard_edges => "styled",
            Filter::Nearest => "plain",
        };
        Self { format, fragment, blends: !is_first }
    }
}

/// Each variant is compiled when first used.
pub struct Pipelines {
    pub image_layout: BindGroupLayout,
    layout: PipelineLayout,
    shader: ShaderModule,
    variants: HashMap<Variant, RenderPipeline>,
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

    pub fn get(&mut self, device: &Device, variant: Variant) -> &RenderPipeline {
        self.variants.entry(variant).or_insert_with(|| {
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
                    entry_point: Some(variant.fragment),
                    compilation_options: Default::default(),
                    targets: &[Some(wgpu::ColorTargetState {
                        format: variant.format,
                        blend: variant.blends.then_some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
                        write_mask: wgpu::ColorWrites::ALL,
                    })],
                }),
                multiview_mask: None,
                cache: None,
            })
        })
    }
}
