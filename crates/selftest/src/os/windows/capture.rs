//! Copies a part of the screen, as the desktop has composed it.

use std::ptr::null_mut;

use image::RgbImage;
use windows_sys::Win32::Graphics::Gdi::{
    BI_RGB, BITMAPINFO, BITMAPINFOHEADER, BitBlt, CAPTUREBLT, CreateCompatibleBitmap, CreateCompatibleDC,
    DIB_RGB_COLORS, DeleteDC, DeleteObject, GetDC, GetDIBits, ReleaseDC, SRCCOPY, SelectObject,
};

use crate::desktop::{Answer, Area, Unavailable};
use crate::os::image_from_bgrx;

pub fn screen(area: Area) -> Answer<RgbImage> {
    let (width, height) = area.size.to_tuple();
    let header = BITMAPINFOHEADER {
        biSize: size_of::<BITMAPINFOHEADER>() as u32,
        biWidth: width,
        // Negative for the top row first.
        biHeight: -height,
        biPlanes: 1,
        biBitCount: 32,
        biCompression: BI_RGB,
        ..BITMAPINFOHEADER::default()
    };
    let mut format = BITMAPINFO { bmiHeader: header, ..BITMAPINFO::default() };
    let mut bytes = vec![0_u8; 4 * area.to_usize().area()];
    // SAFETY: the bytes have room for the rows that the format describes. Every object is freed here, and each call
    // refuses a null one.
    let has_succeeded = unsafe {
        let screen = GetDC(null_mut());
        let (memory, bitmap) = (CreateCompatibleDC(screen), CreateCompatibleBitmap(screen, width, height));
        let earlier = SelectObject(memory, bitmap);
        // Layered windows, as the pet's are, may be left out without the second flag.
        let is_copied = BitBlt(memory, 0, 0, width, height, screen, area.min_x(), area.min_y(), SRCCOPY | CAPTUREBLT);
        SelectObject(memory, earlier);
        let rows = GetDIBits(screen, bitmap, 0, height as u32, bytes.as_mut_ptr().cast(), &mut format, DIB_RGB_COLORS);
        DeleteObject(bitmap);
        DeleteDC(memory);
        ReleaseDC(null_mut(), screen);
        is_copied != 0 && rows == height
    };
    let image = image_from_bgrx(width as u32, height as u32, &bytes).filter(|_| has_succeeded);
    image.ok_or_else(|| Unavailable("Windows gave no picture: the screen is locked, or this session has none".into()))
}
