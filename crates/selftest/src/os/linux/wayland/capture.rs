//! Copies a part of an output, through wlr-screencopy.

use std::thread;
use std::time::{Duration, Instant};

use image::{Rgb, RgbImage};
use smithay_client_toolkit::dispatch2::Dispatch2;
use smithay_client_toolkit::reexports::client::protocol::wl_shm::{Format, WlShm};
use smithay_client_toolkit::reexports::client::{Connection, WEnum};
use smithay_client_toolkit::reexports::protocols_wlr::screencopy::v1::client::{
    zwlr_screencopy_frame_v1::{Event, Flags, ZwlrScreencopyFrameV1 as Frame},
    zwlr_screencopy_manager_v1::ZwlrScreencopyManagerV1,
};
use smithay_client_toolkit::shm::Shm;
use smithay_client_toolkit::shm::raw::RawPool;

use super::events::{Heard, Ignored, Listen, Queue};
use super::{Wayland, refused};
use crate::desktop::{Answer, Area, Unavailable, unavailable};

/// A screen that is off gives no frame.
const TIMEOUT: Duration = Duration::from_secs(3);
const POLL_INTERVAL: Duration = Duration::from_millis(4);

/// How far the copy under way has got.
#[derive(Default)]
pub struct Copying {
    buffer: Option<Buffer>,
    is_upside_down: bool,
    has_succeeded: Option<bool>,
}

#[derive(Clone, Copy)]
struct Buffer {
    format: Format,
    width: u32,
    height: u32,
    stride: u32,
}

impl Wayland {
    pub(super) fn copy_screen(&mut self, area: Area) -> Answer<RgbImage> {
        let (manager, output) = (self.bind::<ZwlrScreencopyManagerV1>()?, self.output_at(area.center())?);
        if output.is_turned {
            return unavailable("the main screen is rotated or flipped");
        }
        let (corner, (width, height)) = (area.origin - output.bounds.origin, area.size.to_tuple());
        let queue = self.queue.handle();
        self.heard.copying = Copying::default();
        let frame =
            manager.capture_output_region(0, &output.wl_output, corner.x, corner.y, width, height, &queue, Listen);
        let image = self.copy_frame(&frame);
        frame.destroy();
        manager.destroy();
        image
    }

    fn copy_frame(&mut self, frame: &Frame) -> Answer<RgbImage> {
        let Buffer { format, width, height, stride } = self.wait_for_copy(|copying| copying.buffer)?;
        let (bytes_per_pixel, read) = pixel_reader(format)
            .ok_or_else(|| Unavailable(format!("the screen's {format:?} pixels cannot be read")))?;
        let shm = Shm::from(self.bind::<WlShm>()?);
        let mut pool = RawPool::new((stride * height) as usize, &shm).map_err(refused)?;
        let buffer =
            pool.create_buffer(0, width as i32, height as i32, stride as i32, format, Ignored, &self.queue.handle());
        frame.copy(&buffer);
        let copied = self.wait_for_copy(|copying| copying.has_succeeded);
        buffer.destroy();
        copied?;
        let (bytes, is_upside_down) = (pool.mmap(), self.heard.copying.is_upside_down);
        Ok(RgbImage::from_fn(width, height, |x, y| {
            let row = if is_upside_down { height - 1 - y } else { y };
            Rgb(read(&bytes[(row * stride + x * bytes_per_pixel) as usize..]))
        }))
    }

    fn wait_for_copy<T>(&mut self, read: impl Fn(&Copying) -> Option<T>) -> Answer<T> {
        let began = Instant::now();
        loop {
            self.roundtrip()?;
            if self.heard.copying.has_succeeded == Some(false) || began.elapsed() > TIMEOUT {
                return unavailable("the compositor gave no picture; it may want a permission, or the screen is off");
            }
            if let Some(value) = read(&self.heard.copying) {
                return Ok(value);
            }
            thread::sleep(POLL_INTERVAL);
        }
    }
}

type ReadPixel = fn(&[u8]) -> [u8; 3];

/// The size of a pixel, and how to get red, green and blue from the bytes that begin with one.
fn pixel_reader(format: Format) -> Option<(u32, ReadPixel)> {
    let blue_first: ReadPixel = |bytes| [bytes[2], bytes[1], bytes[0]];
    let red_first: ReadPixel = |bytes| [bytes[0], bytes[1], bytes[2]];
    Some(match format {
        Format::Xrgb8888 | Format::Argb8888 => (4, blue_first),
        Format::Xbgr8888 | Format::Abgr8888 => (4, red_first),
        Format::Rgb888 => (3, blue_first),
        Format::Bgr888 => (3, red_first),
        Format::Xrgb2101010 | Format::Argb2101010 => (4, |bytes| ten_bit_levels(bytes, [20, 10, 0])),
        Format::Xbgr2101010 | Format::Abgr2101010 => (4, |bytes| ten_bit_levels(bytes, [0, 10, 20])),
        _ => return None,
    })
}

fn ten_bit_levels(bytes: &[u8], shifts: [u32; 3]) -> [u8; 3] {
    let pixel = u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]);
    shifts.map(|shift| (pixel >> (shift + 2)) as u8)
}

impl Dispatch2<Frame, Heard> for Listen {
    fn event(&self, heard: &mut Heard, _: &Frame, event: Event, _: &Connection, _: &Queue) {
        let copying = &mut heard.copying;
        match event {
            Event::Buffer { format: WEnum::Value(format), width, height, stride } => {
                copying.buffer = Some(Buffer { format, width, height, stride });
            }
            Event::Flags { flags } => copying.is_upside_down = flags == WEnum::Value(Flags::YInvert),
            Event::Ready { .. } => copying.has_succeeded = Some(true),
            Event::Failed => copying.has_succeeded = Some(false),
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_format_gives_red_green_and_blue() {
        let read = |format, pixel: u32| pixel_reader(format).map(|(_, read)| read(&pixel.to_le_bytes()));
        assert_eq!(read(Format::Xrgb8888, 0x0011_2233), Some([0x11, 0x22, 0x33]));
        assert_eq!(read(Format::Bgr888, 0x0011_2233), Some([0x33, 0x22, 0x11]));
        assert_eq!(read(Format::Argb2101010, 3 << 30 | 1023 << 20 | 512 << 10 | 4), Some([255, 128, 1]));
        assert_eq!(read(Format::Xbgr2101010, 1023 << 20 | 512 << 10 | 4), Some([1, 128, 255]));
        assert_eq!(read(Format::Rgb565, 0), None);
    }
}
