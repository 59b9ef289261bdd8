//! Draws a scene into an image in memory.

use codogotchi_core::scene::Scene;

use crate::error::RenderError;
use crate::renderer::Renderer;

impl Renderer {
    /// The RGBA pixels that a window would be given for this scene.
    pub fn draw_image(&mut self, scene: &Scene) -> Result<Vec<u8>, RenderError> {
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC;
        let texture = self.create_texture(scene.size, usage)?;
        let row_bytes = scene.size.width * 4;
        let stride = row_bytes.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let buffer = self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: u64::from(stride) * u64::from(scene.size.height),
            usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
            mapped_at_creation: false,
        });
        let mut encoder = self.encode(scene, &texture);
        let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(stride), rows_per_image: None };
        let destination = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
        encoder.copy_texture_to_buffer(texture.as_image_copy(), destination, texture.size());
        self.queue.submit([encoder.finish()]);
        self.check_device()?;

        // A failure to map shows as a failure to get the range.
        buffer.map_async(wgpu::MapMode::Read, .., drop);
        self.device.poll(wgpu::PollType::wait_indefinitely()).map_err(|error| RenderError::Lost(error.to_string()))?;
        let mapped = buffer.get_mapped_range(..).map_err(|error| RenderError::Lost(error.to_string()))?;
        Ok(mapped.chunks(stride as usize).flat_map(|row| &row[..row_bytes as usize]).copied().collect())
    }
}
