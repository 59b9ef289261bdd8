//! Decodes one image file: its header first, and its pixels only if they are within the limits.

pub mod file_type;

use std::borrow::Cow;
use std::fmt::Display;
use std::io::Cursor;
use std::path::{Path, PathBuf};
use std::time::Duration;

use codogotchi_core::geometry::{Sheet, Size, size2};
use image::codecs::{gif::GifDecoder, png::PngDecoder, webp::WebPDecoder};
use image::{AnimationDecoder, DynamicImage, ImageDecoder, ImageFormat, ImageReader, ImageResult, RgbaImage};

use crate::error::{Fault, PetError};
use crate::limits;
use crate::package::Package;

/// What browsers give a frame that asks for no time at all.
const UNTIMED_FRAME: Duration = Duration::from_millis(100);

pub struct ImageFile {
    pub path: PathBuf,
    pub bytes: Cow<'static, [u8]>,
    pub format: ImageFormat,
    pub size: Size<u32, Sheet>,
    pub frames: usize,
}

impl ImageFile {
    pub fn open(package: &Package, name: &str) -> Result<Self, PetError> {
        Self::new(package.path_of(name), package.read(name, limits::FILE_BYTES)?)
    }

    pub fn new(path: PathBuf, bytes: Cow<'static, [u8]>) -> Result<Self, PetError> {
        use ImageFormat::{Gif, Jpeg, Png, WebP};
        let Ok(format @ (Png | WebP | Gif | Jpeg)) = image::guess_format(&bytes) else {
            return Err(file_type::wrong_type(&path, &bytes, "a PNG, WebP, GIF or JPEG image"));
        };
        let mut image_file = Self { path, bytes, format, size: Size::zero(), frames: 1 };
        let header = image_file.read_header();
        if header.is_ok() {
            image_file.check_limits()?;
        }
        if file_type::ends_early(format, &image_file.bytes) {
            return Err(file_type::cut_off(&image_file.path, image_file.format_name()));
        }
        header.map(|()| image_file)
    }

    pub fn format_name(&self) -> &'static str {
        match self.format {
            ImageFormat::Png => "PNG",
            ImageFormat::WebP => "WebP",
            ImageFormat::Gif => "GIF",
            _ => "JPEG",
        }
    }

    /// Of all frames.
    pub fn pixels(&self) -> u64 {
        (u64::from(self.size.width) * u64::from(self.size.height)).saturating_mul(self.frames as u64)
    }

    pub fn has_alpha_channel(&self) -> bool {
        self.reader().into_decoder().is_ok_and(|decoder| decoder.color_type().has_alpha())
    }

    pub fn is_lossy_webp(&self) -> bool {
        image_webp::WebPDecoder::new(self.cursor()).is_ok_and(|mut decoder| decoder.is_lossy())
    }

    /// The first frame.
    pub fn decode(&self) -> Result<RgbaImage, PetError> {
        let image = self.reader().decode().map_err(|error| self.damaged(error))?;
        Ok(image.into_rgba8())
    }

    /// The first frame, turned as a camera's EXIF note asks.
    pub fn decode_upright(&self) -> Result<RgbaImage, PetError> {
        let decode = || -> ImageResult<_> {
            let mut decoder = self.reader().into_decoder()?;
            let orientation = decoder.orientation();
            let mut image = DynamicImage::from_decoder(decoder)?;
            if let Ok(orientation) = orientation {
                image.apply_orientation(orientation);
            }
            Ok(image.into_rgba8())
        };
        decode().map_err(|error| self.damaged(error))
    }

    /// Every frame of an animated image, with its time.
    pub fn decode_frames(&self) -> Result<Vec<(RgbaImage, Duration)>, PetError> {
        let timed = |frame: image::Frame| {
            let time = Duration::from(frame.delay());
            (frame.into_buffer(), if time.is_zero() { UNTIMED_FRAME } else { time })
        };
        let decode = || -> ImageResult<_> {
            let frames = match self.format {
                ImageFormat::Png => PngDecoder::new(self.cursor())?.apng()?.into_frames(),
                ImageFormat::WebP => WebPDecoder::new(self.cursor())?.into_frames(),
                _ => GifDecoder::new(self.cursor())?.into_frames(),
            };
            frames.take(self.frames).map(|frame| frame.map(timed)).collect()
        };
        decode().map_err(|error| self.damaged(error))
    }

    fn cursor(&self) -> Cursor<&[u8]> {
        Cursor::new(&self.bytes)
    }

    fn reader(&self) -> ImageReader<Cursor<&[u8]>> {
        ImageReader::with_format(self.cursor(), self.format)
    }

    fn read_header(&mut self) -> Result<(), PetError> {
        let ((width, height), frames) = match self.format {
            ImageFormat::WebP => {
                let decoder = image_webp::WebPDecoder::new(self.cursor()).map_err(|error| self.damaged(error))?;
                (decoder.dimensions(), decoder.num_frames() as usize)
            }
            ImageFormat::Png => self.png_header().map_err(|error| self.damaged(error))?,
            ImageFormat::Gif => self.gif_header().map_err(|error| match error {
                gif::DecodingError::UnexpectedEof | gif::DecodingError::Io(_) => file_type::cut_off(&self.path, "GIF"),
                error => self.damaged(error),
            })?,
            _ => (self.reader().into_dimensions().map_err(|error| self.damaged(error))?, 1),
        };
        if width == 0 || height == 0 {
            return Err(self.damaged("it has no pixels"));
        }
        (self.size, self.frames) = (size2(width, height), frames.max(1));
        Ok(())
    }

    fn png_header(&self) -> Result<((u32, u32), usize), png::DecodingError> {
        let mut decoder = png::Decoder::new(self.cursor());
        decoder.set_ignore_text_chunk(true);
        decoder.set_ignore_iccp_chunk(true);
        let size = decoder.read_header_info()?.size();
        if size.0.max(size.1) > limits::SIDE {
            return Ok((size, 1));
        }
        Ok((size, decoder.read_info()?.info().animation_control.map_or(1, |control| control.num_frames as usize)))
    }

    /// A GIF does not say how many frames it has, and a frame may be larger than the picture.
    fn gif_header(&self) -> Result<((u32, u32), usize), gif::DecodingError> {
        let mut options = gif::DecodeOptions::new();
        options.skip_frame_decoding(true);
        let mut decoder = options.read_info(self.cursor())?;
        let (size, mut frames) = ((u32::from(decoder.width()), u32::from(decoder.height())), 0);
        while frames <= limits::FRAMES
            && let Some(frame) = decoder.next_frame_info()?
        {
            frames += 1;
            let (width, height) = (u32::from(frame.width), u32::from(frame.height));
            if u64::from(width * height) * frames as u64 > limits::PIXELS {
                return Ok(((width, height), frames));
            }
        }
        Ok((size, frames))
    }

    fn check_limits(&self) -> Result<(), PetError> {
        let Size { width, height, .. } = self.size;
        let cause = if self.frames > limits::FRAMES {
            format!("it has more frames than the limit of {}", limits::FRAMES)
        } else if width.max(height) > limits::SIDE {
            format!("it is {width}x{height}, past the limit of {} pixels a side", limits::SIDE)
        } else if self.pixels() > limits::PIXELS {
            let frames = if self.frames > 1 { format!(" in {} frames", self.frames) } else { String::new() };
            return Err(too_many_pixels(&self.path, format!("it is {width}x{height}{frames}")));
        } else {
            return Ok(());
        };
        Err(PetError::new(Fault::Limit, &self.path, cause, "make it smaller"))
    }

    fn damaged(&self, error: impl Display) -> PetError {
        let cause = format!("this {} is damaged ({error})", self.format_name());
        PetError::new(Fault::Damaged, &self.path, cause, "download or save it again")
    }
}

pub fn too_many_pixels(file: &Path, what: impl Display) -> PetError {
    let cause = format!("{what}, past the limit of {} million pixels", limits::PIXELS / 1_000_000);
    PetError::new(Fault::Limit, file, cause, "scale it down")
}
