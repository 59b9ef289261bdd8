//! Says what a file is, by its bytes, when it is not what a pet needs.

use std::path::Path;

use image::ImageFormat;

use crate::error::{Fault, PetError};

pub fn is_zip(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"PK\x05\x06")
}

/// Recognises the files that end up where an image, a manifest or a zip should be.
pub fn known_wrong_type(file: &Path, bytes: &[u8]) -> Option<PetError> {
    let start = bytes[..bytes.len().min(64)].trim_ascii_start().to_ascii_lowercase();
    let is_movie = bytes.get(4..8) == Some(b"ftyp") && !matches!(bytes.get(8..12), Some(b"avif" | b"heic" | b"mif1"));
    let (cause, remedy) = if start.starts_with(b"version https://git-lfs") {
        ("it is a Git LFS pointer, not the file itself", "run `git lfs pull` in the clone, or download the real file")
    } else if start.starts_with(b"<!doctype html") || start.starts_with(b"<html") {
        ("it is a web page", "download the file itself, through the page's raw or download link")
    } else if is_movie || bytes.starts_with(b"\x1A\x45\xDF\xA3") {
        ("it is a video, and video pets cannot be played", VIDEO_REMEDY)
    } else {
        return None;
    };
    Some(PetError::new(Fault::FileType, file, cause, remedy))
}

pub const VIDEO_REMEDY: &str = "convert the clips to animated WebP or GIF, and list them under \"sprites\" in pet.json";

pub fn wrong_type(file: &Path, bytes: &[u8], wanted: &str) -> PetError {
    known_wrong_type(file, bytes).unwrap_or_else(|| match bytes {
        [] => PetError::new(Fault::CutOff, file, "it is empty", "download or save it again"),
        _ => PetError::new(Fault::FileType, file, format!("it is not {wanted}"), "replace it with one"),
    })
}

pub fn cut_off(file: &Path, kind: &str) -> PetError {
    let cause = format!("this {kind} is cut off before its end, as by an incomplete download");
    PetError::new(Fault::CutOff, file, cause, "download or save it again")
}

/// Whether an image lacks the end that its format promises. A GIF shows that only when its frames are counted.
pub fn ends_early(format: ImageFormat, bytes: &[u8]) -> bool {
    let last = |mark: &[u8]| bytes.windows(mark.len()).rposition(|window| window == mark);
    match format {
        // Some writers leave out the last chunk's byte of padding.
        ImageFormat::WebP => match bytes.get(4..).and_then(<[u8]>::first_chunk) {
            Some(&size) => (bytes.len() as u64) < u64::from(u32::from_le_bytes(size)) + 7,
            None => true,
        },
        ImageFormat::Png => last(b"IEND").is_none(),
        // An end of image must follow a start of scan.
        ImageFormat::Jpeg => match last(b"\xFF\xD9") {
            Some(end) => !bytes[..end].windows(2).any(|window| window == b"\xFF\xDA"),
            None => true,
        },
        _ => false,
    }
}
