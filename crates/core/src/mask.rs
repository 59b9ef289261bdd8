//! A bit mask of the pixels of a picture that are solid enough to click.

use crate::geometry::{Sheet, Size};

/// One bit a pixel.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Mask {
    size: Size<u32, Sheet>,
    bits: Vec<u64>,
}

impl Mask {
    /// Most painted pets have a haze of pixels up to this alpha, which nobody can see.
    pub const FAINT: u8 = 8;

    pub fn from_fn(size: Size<u32, Sheet>, mut is_solid: impl FnMut(u32, u32) -> bool) -> Self {
        let mut bits = Vec::with_capacity(size.width.div_ceil(64) as usize * size.height as usize);
        for y in 0..size.height {
            for left in (0..size.width).step_by(64) {
                let columns = left..size.width.min(left + 64);
                bits.push(columns.fold(0, |word, x| word | u64::from(is_solid(x, y)) << (x - left)));
            }
        }
        Self { size, bits }
    }

    /// The pixels of lines of RGBA whose alpha is above `floor`. On the way to the first frame, so it vectorises.
    pub fn of_lines<'a>(size: Size<u32, Sheet>, lines: impl Iterator<Item = &'a [[u8; 4]]>, floor: u8) -> Self {
        let word = |pixels: &[[u8; 4]]| {
            let mut flags = [0; 64];
            for (flag, pixel) in flags.iter_mut().zip(pixels) {
                *flag = u8::from(pixel[3] > floor);
            }
            // The product gathers the lowest bits of eight bytes in its top byte.
            let gather = |flags: [u8; 8]| (u64::from_le_bytes(flags).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8;
            u64::from_le_bytes(std::array::from_fn(|byte| gather(flags.as_chunks().0[byte])))
        };
        let mut bits = Vec::with_capacity(size.width.div_ceil(64) as usize * size.height as usize);
        bits.extend(lines.flat_map(|line| line.chunks(64)).map(word));
        Self { size, bits }
    }

    pub fn size(&self) -> Size<u32, Sheet> {
        self.size
    }

    /// False outside the mask.
    pub fn get(&self, x: u32, y: u32) -> bool {
        let word = y as usize * self.size.width.div_ceil(64) as usize + x as usize / 64;
        x < self.size.width && y < self.size.height && self.bits[word] >> (x % 64) & 1 == 1
    }

    pub fn is_empty(&self) -> bool {
        self.bits.iter().all(|&word| word == 0)
    }
}
