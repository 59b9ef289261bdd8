//! Packs rectangles into pages, wasting little: the terminal pet keeps them in memory for as long as it runs.

use codogotchi_core::geometry::{Point, Sheet, Size, point2};

/// The least that any device allows.
pub const PAGE_SIDE: u32 = 2048;

pub struct Packing {
    pub pages: Vec<Size<u32, Sheet>>,
    /// The page and the corner of each rectangle.
    pub positions: Vec<(usize, Point<u32, Sheet>)>,
}

/// A line of rectangles across a page, as high as its first.
struct Shelf {
    page: usize,
    top: u32,
    used: u32,
}

pub fn pack(sizes: &[Size<u32, Sheet>]) -> Packing {
    let mut tallest_first: Vec<_> = (0..sizes.len()).collect();
    tallest_first.sort_by_key(|&index| std::cmp::Reverse((sizes[index].height, sizes[index].width)));
    let attempt = |width| pack_in_width(sizes, &tallest_first, width);
    // A page costs a texture, so another one must save more than this many pixels.
    let cost = |packing: &Packing| packing.pages.iter().map(|page| page.to_u64().area() + 40_000).sum::<u64>();
    let narrower = (256..PAGE_SIDE).step_by(64).map(attempt);
    narrower.fold(attempt(PAGE_SIDE), |best, other| if cost(&other) < cost(&best) { other } else { best })
}

fn pack_in_width(sizes: &[Size<u32, Sheet>], tallest_first: &[usize], width: u32) -> Packing {
    let mut pages: Vec<Size<u32, Sheet>> = Vec::new();
    let mut positions = vec![(0, Point::zero()); sizes.len()];
    let mut shelves: Vec<Shelf> = Vec::new();
    for &index in tallest_first {
        let size = sizes[index];
        if size.width.max(size.height) > PAGE_SIDE {
            positions[index].0 = pages.len();
            pages.push(size);
            continue;
        }
        // Older shelves are full, and trying them all would be quadratic.
        let recent = shelves.len().saturating_sub(16)..shelves.len();
        let fitting = recent.into_iter().find(|&shelf| shelves[shelf].used + size.width <= width);
        let shelf = fitting.unwrap_or_else(|| {
            let open =
                shelves.last().map(|shelf| shelf.page).filter(|&page| pages[page].height + size.height <= PAGE_SIDE);
            let page = open.unwrap_or_else(|| {
                pages.push(Size::zero());
                pages.len() - 1
            });
            shelves.push(Shelf { page, top: pages[page].height, used: 0 });
            pages[page].height += size.height;
            shelves.len() - 1
        });
        let shelf = &mut shelves[shelf];
        positions[index] = (shelf.page, point2(shelf.used, shelf.top));
        shelf.used += size.width;
        pages[shelf.page].width = pages[shelf.page].width.max(shelf.used);
    }
    Packing { pages, positions }
}

#[cfg(test)]
mod tests {
    use codogotchi_core::geometry::{Rect, size2};
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    proptest! {
        #![proptest_config(Config { cases: 64, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn rectangles_lie_apart_on_pages_that_a_device_allows(sides in prop::collection::vec((1..2300_u32, 1..2300_u32, 1..12_u32), 0..60)) {
            let sizes: Vec<_> = sides.iter().map(|&(width, height, by)| size2(width.div_ceil(by), height.div_ceil(by))).collect();
            let Packing { pages, positions } = pack(&sizes);
            let rects: Vec<_> = positions.iter().zip(&sizes).map(|(&(page, corner), &size)| (page, Rect::new(corner, size))).collect();
            for (index, (page, rect)) in rects.iter().enumerate() {
                let size = pages[*page];
                prop_assert!(Rect::from_size(size).contains_rect(rect));
                prop_assert!(size.width.max(size.height) <= PAGE_SIDE || size == rect.size);
                prop_assert!(rects[..index].iter().all(|(other_page, other)| other_page != page || !other.intersects(rect)));
            }
        }
    }
}
