//! Keeps an atlas's decoded sprites out of memory, in a file with no name, from which each can be read alone.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;

use codogotchi_core::geometry::{Rect, Sheet, Size};
use codogotchi_core::mask::Mask;

use super::{Atlas, Page};

/// Less than this is not worth a file.
const LEAST_BYTES_IN_A_FILE: usize = 128 << 10;
/// Without a compositor, only pixels above this alpha show.
const HALF_OPAQUE: u8 = 127;

/// An atlas whose pages and masks have given way to one [`CachedImage`] for each distinct picture.
pub struct CachedAtlas {
    atlas: Atlas,
    pub images: Vec<CachedImage>,
    /// Indexes into `images`. A blank sprite has none.
    image_by_sprite: Vec<Option<usize>>,
    pub is_pixel_art: bool,
}

/// Where the pixels of one picture are. A clone shares them.
#[derive(Clone)]
pub struct CachedImage {
    /// Enlarged pixel art is kept at its own size.
    size: Size<u32, Sheet>,
    block_side: u32,
    storage: Storage,
}

#[derive(Clone)]
enum Storage {
    Memory(Arc<[u8]>),
    File { file: Arc<CacheFile>, offset: u64 },
}

/// A picture that has been read from the cache.
pub struct SpriteImage {
    pub pixels: Page,
    /// The texels a side that each of those pixels stands for.
    pub block_side: u32,
    pub masks: SpriteMasks,
}

pub struct SpriteMasks {
    pub clickable: Mask,
    /// All that shows on a desktop that cannot blend.
    pub silhouette: Mask,
}

impl CachedAtlas {
    /// The pixels stay in memory if there is no `folder`, or if it cannot take them.
    pub fn new(mut atlas: Atlas, folder: Option<&Path>) -> Self {
        let is_pixel_art = atlas.is_pixel_art();
        let (mut pictures, mut index_by_area) = (Vec::new(), HashMap::new());
        let mut image_by_sprite = Vec::with_capacity(atlas.sprites.len());
        for sprite in &mut atlas.sprites {
            sprite.mask = Mask::default();
            let page = atlas.pages.get(sprite.page).filter(|_| !sprite.source.is_empty());
            image_by_sprite.push(page.map(|page| {
                *index_by_area.entry((sprite.page, sprite.source)).or_insert_with(|| {
                    let mut picture = page.cut_out(sprite.source);
                    pictures.push((picture.shrink(), picture));
                    pictures.len() - 1
                })
            }));
        }
        atlas.pages = Vec::new();

        let bytes: usize = pictures.iter().map(|(_, picture)| picture.rgba.len()).sum();
        let folder = folder.filter(|_| bytes >= LEAST_BYTES_IN_A_FILE);
        let file = folder.and_then(|folder| CacheFile::write(folder, &pictures).ok()).map(Arc::new);
        let mut next_offset = 0;
        let to_image = |(block_side, Page { size, rgba }): (u32, Page)| {
            let offset = next_offset;
            next_offset += rgba.len() as u64;
            let storage = match &file {
                Some(file) => Storage::File { file: Arc::clone(file), offset },
                None => Storage::Memory(rgba.into()),
            };
            CachedImage { size, block_side, storage }
        };
        Self { atlas, images: pictures.into_iter().map(to_image).collect(), image_by_sprite, is_pixel_art }
    }

    /// An index into [`Self::images`].
    pub fn image_of(&self, sprite: usize) -> Option<usize> {
        *self.image_by_sprite.get(sprite)?
    }
}

impl AsRef<Atlas> for CachedAtlas {
    fn as_ref(&self) -> &Atlas {
        &self.atlas
    }
}

impl CachedImage {
    /// If not, reading it can neither wait nor fail.
    pub fn is_on_disk(&self) -> bool {
        matches!(self.storage, Storage::File { .. })
    }

    pub fn bytes(&self) -> usize {
        self.size.to_usize().area() * 4
    }

    pub fn read(&self) -> io::Result<SpriteImage> {
        let rgba = match &self.storage {
            Storage::Memory(rgba) => rgba.to_vec(),
            Storage::File { file, offset } => file.read(*offset, self.bytes())?,
        };
        let pixels = Page { size: self.size, rgba };
        let enlarged = (self.block_side > 1).then(|| pixels.enlarged(self.block_side));
        let whole = enlarged.as_ref().unwrap_or(&pixels);
        let mask = |floor| whole.mask(Rect::from_size(whole.size), floor);
        let masks = SpriteMasks { clickable: mask(Mask::FAINT), silhouette: mask(HALF_OPAQUE) };
        Ok(SpriteImage { pixels, block_side: self.block_side, masks })
    }
}

/// The OS removes it when it closes, so not even a crash leaves it behind. It is `None` only while it is dropped.
struct CacheFile(Mutex<Option<File>>);

impl CacheFile {
    fn write(folder: &Path, pictures: &[(u32, Page)]) -> io::Result<Self> {
        let mut file = tempfile::tempfile_in(folder)?;
        for (_, picture) in pictures {
            file.write_all(&picture.rgba)?;
        }
        Ok(Self(Mutex::new(Some(file))))
    }

    fn read(&self, offset: u64, length: usize) -> io::Result<Vec<u8>> {
        let mut locked = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let file = locked.as_mut().ok_or(io::ErrorKind::NotFound)?;
        let mut bytes = vec![0; length];
        file.seek(SeekFrom::Start(offset))?;
        file.read_exact(&mut bytes)?;
        Ok(bytes)
    }
}

impl Drop for CacheFile {
    /// Closing it frees its room on the disk, which a thread that draws must not wait for.
    fn drop(&mut self) {
        let file = self.0.get_mut().unwrap_or_else(PoisonError::into_inner).take();
        let _ = thread::Builder::new().name("close cache".into()).spawn(move || drop(file));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Alpha, Pet};

    fn bundled_atlas() -> Atlas {
        Pet::bundled().load_base(Alpha::Premultiplied).unwrap()
    }

    fn assert_has_every_sprite(cached: &CachedAtlas, whole: &Atlas) {
        for (index, sprite) in whole.sprites.iter().enumerate() {
            let image = cached.images[cached.image_of(index).unwrap()].read().unwrap();
            let is_same = image.pixels.enlarged(image.block_side) == whole.pages[sprite.page].cut_out(sprite.source);
            assert!(is_same && image.masks.clickable == sprite.mask, "sprite {index}");
        }
    }

    #[test]
    fn every_sprite_comes_back_from_a_file_that_has_no_name() {
        let (whole, folder) = (bundled_atlas(), tempfile::tempdir().unwrap());
        let cached = CachedAtlas::new(whole.clone(), Some(folder.path()));
        assert!(cached.images.iter().all(|image| image.is_on_disk() && image.block_side >= 4));
        assert_has_every_sprite(&cached, &whole);
        #[cfg(unix)]
        assert_eq!(folder.path().read_dir().unwrap().count(), 0);
    }

    #[test]
    fn a_folder_that_cannot_be_written_leaves_the_sprites_in_memory() {
        let (whole, folder) = (bundled_atlas(), tempfile::tempdir().unwrap());
        let cached = CachedAtlas::new(whole.clone(), Some(&folder.path().join("missing")));
        assert!(!cached.images.iter().any(CachedImage::is_on_disk));
        assert_has_every_sprite(&cached, &whole);
    }

    #[test]
    fn a_file_that_was_cut_short_gives_an_error() {
        let folder = tempfile::tempdir().unwrap();
        let cached = CachedAtlas::new(bundled_atlas(), Some(folder.path()));
        let Storage::File { file, .. } = &cached.images[0].storage else { panic!("it is in memory") };
        file.0.lock().unwrap().as_ref().unwrap().set_len(10).unwrap();
        assert!(cached.images.iter().all(|image| image.read().is_err()));
    }
}
