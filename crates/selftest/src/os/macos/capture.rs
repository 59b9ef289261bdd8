//! Has the window server compose chosen windows, and no others, into an image.

use std::ffi::c_void;
use std::mem;
use std::ptr::{self, NonNull};

use image::{DynamicImage, RgbImage, RgbaImage};
use objc2_core_foundation::{CFArray, CFRetained, CGPoint, CGRect, CGSize};
use objc2_core_graphics::{
    CGBitmapContextCreate, CGColorSpace, CGContext, CGImage, CGImageAlphaInfo, CGPreflightScreenCaptureAccess,
    CGWindowImageOption,
};

use crate::desktop::{Answer, Area, Unavailable, unavailable};

type CreateImage = unsafe extern "C" fn(CGRect, &CFArray, CGWindowImageOption) -> Option<NonNull<CGImage>>;

/// The numbers are in order, from the front.
pub fn windows(numbers: &[u32], area: Area) -> Answer<RgbImage> {
    if !CGPreflightScreenCaptureAccess() {
        return unavailable(
            "pixels need the permission for Screen Recording; give it to your terminal in System Settings",
        );
    }
    let create_image =
        find_function().ok_or_else(|| Unavailable("this macOS has no call to capture windows".into()))?;
    let area = area.to_f64();
    let bounds = CGRect::new(CGPoint::new(area.min_x(), area.min_y()), CGSize::new(area.width(), area.height()));
    let mut values: Vec<*const c_void> =
        numbers.iter().map(|&number| ptr::without_provenance(number as usize)).collect();
    // SAFETY: the call takes window numbers in place of pointers, in an array that has no callbacks and so never
    // follows them. We own the image that it creates.
    let image = unsafe {
        let array = CFArray::new(None, values.as_mut_ptr(), values.len() as isize, ptr::null());
        let image = array.and_then(|array| create_image(bounds, &array, CGWindowImageOption::BestResolution));
        image.map(|image| CFRetained::from_raw(image))
    };
    image.and_then(|image| pixels_of(&image)).ok_or_else(|| Unavailable("macOS gave no picture".into()))
}

/// Apple has deprecated it. If it were linked, the whole program would not launch on a macOS that lacks it.
fn find_function() -> Option<CreateImage> {
    // SAFETY: the name ends in a zero, and the type is that of the function in `CGWindow.h`.
    unsafe {
        let address = libc::dlsym(libc::RTLD_DEFAULT, c"CGWindowListCreateImageFromArray".as_ptr());
        (!address.is_null()).then(|| mem::transmute::<*mut c_void, CreateImage>(address))
    }
}

/// They stay in the screen's colour space, which is where they were blended.
fn pixels_of(image: &CGImage) -> Option<RgbImage> {
    let (width, height) = (CGImage::width(Some(image)), CGImage::height(Some(image)));
    let mut bytes = vec![0_u8; 4 * width * height];
    let whole = CGRect::new(CGPoint::ZERO, CGSize::new(width as f64, height as f64));
    let spaces = [CGImage::color_space(Some(image)), CGColorSpace::new_device_rgb()];
    // Some of a screen's spaces cannot be drawn into with 8 bits.
    let context = spaces.into_iter().flatten().find_map(|space| {
        let (data, alpha) = (bytes.as_mut_ptr().cast(), CGImageAlphaInfo::NoneSkipLast.0);
        // SAFETY: the bytes have room for that many rows of that length, and outlive the context.
        unsafe { CGBitmapContextCreate(data, width, height, 8, 4 * width, Some(&space), alpha) }
    })?;
    CGContext::draw_image(Some(&context), whole, Some(image));
    drop(context);
    Some(DynamicImage::from(RgbaImage::from_raw(width as u32, height as u32, bytes)?).into_rgb8())
}
