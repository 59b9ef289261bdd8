//! The most that a pet or a sound pack may hold. `docs/pet-format.md` and `docs/alerts.md` list these.

pub(crate) const MIB: u64 = 1 << 20;

pub const MANIFEST_BYTES: u64 = MIB;
/// One image.
pub const FILE_BYTES: u64 = 32 * MIB;
/// A zip, packed or unpacked, and the files that a pet needs.
pub const TOTAL_BYTES: u64 = 128 * MIB;
/// Files and folders in a zip.
pub const ENTRIES: usize = 2000;
/// Folders between what is given and the pet in it.
pub const DEPTH: usize = 4;
/// One image with all its frames, and all the images of a pi-sprite pet or of extra animations together.
pub const PIXELS: u64 = 40_000_000;
pub const SIDE: u32 = 16_384;
/// The cells of a sheet, and the frames of one animation.
pub const FRAMES: usize = 1024;
/// Extra animations, palettes, accessories and their poses: of each.
pub const EXTRAS: usize = 64;
/// Characters of a name.
pub const NAME: usize = 100;
/// Characters of a description or a personality.
pub const TEXT: usize = 2000;
/// A gallery's list of its pets.
pub const INDEX_BYTES: u64 = 16 * MIB;
/// A sheet that is fetched only to be looked at.
pub const PREVIEW_BYTES: u64 = 8 * MIB;
pub const PREVIEW_PIXELS: u64 = 8_000_000;
/// One sound.
pub const SOUND_BYTES: u64 = MIB;
/// The sounds of a pack that alerts play.
pub const PACK_BYTES: u64 = 50 * MIB;
/// Of a pack, for each kind of alert.
pub const SOUNDS: usize = 64;
/// A longer sound is cut.
pub const SOUND_SECONDS: usize = 10;

/// A size for a message.
pub(crate) fn in_mib(bytes: u64) -> String {
    if bytes.is_multiple_of(MIB) {
        format!("{} MiB", bytes / MIB)
    } else {
        // Rounded up, so that a size past a limit never reads as the limit.
        format!("{:.1} MiB", (bytes as f64 * 10.0 / MIB as f64).ceil() / 10.0)
    }
}
