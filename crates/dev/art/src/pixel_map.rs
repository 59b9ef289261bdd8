//! Pictures whose pixels are palette letters.

pub type Point = (i32, i32);

/// The letter of a clear pixel.
pub const CLEAR: u8 = b'.';
pub const SIDES: [Point; 4] = [(0, 1), (-1, 0), (1, 0), (0, -1)];

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct PixelMap {
    pub(crate) width: i32,
    pub(crate) height: i32,
    letters: Vec<u8>,
}

impl PixelMap {
    pub(crate) fn from_fn(width: i32, height: i32, letter: impl Fn(Point) -> u8) -> Self {
        Self { width, height, letters: points(width, height).map(letter).collect() }
    }

    pub(crate) fn clear(width: i32, height: i32) -> Self {
        Self::from_fn(width, height, |_| CLEAR)
    }

    fn index(&self, (x, y): Point) -> Option<usize> {
        ((0..self.width).contains(&x) && (0..self.height).contains(&y)).then(|| (y * self.width + x) as usize)
    }

    /// Everything outside the map is clear.
    pub(crate) fn get(&self, point: Point) -> u8 {
        self.index(point).map_or(CLEAR, |index| self.letters[index])
    }

    pub(crate) fn set(&mut self, point: Point, letter: u8) {
        if let Some(index) = self.index(point) {
            self.letters[index] = letter;
        }
    }

    /// The pixels that are not clear, with their letters.
    pub fn painted(&self) -> impl Iterator<Item = (Point, u8)> {
        points(self.width, self.height).zip(self.letters.iter().copied()).filter(|&(_, letter)| letter != CLEAR)
    }

    pub(crate) fn draw_over(&mut self, other: &Self, (left, top): Point) {
        for ((x, y), letter) in other.painted() {
            self.set((left + x, top + y), letter);
        }
    }

    pub(crate) fn cut(&self, (left, top): Point, (width, height): Point) -> Self {
        Self::from_fn(width, height, |(x, y)| self.get((left + x, top + y)))
    }

    /// Rows of cells that have one size, as one picture.
    pub(crate) fn tiled(rows: &[Vec<Self>]) -> Self {
        let Self { width, height, .. } = rows[0][0];
        let letter = |(x, y): Point| rows[(y / height) as usize][(x / width) as usize].get((x % width, y % height));
        Self::from_fn(width * rows[0].len() as i32, height * rows.len() as i32, letter)
    }

    pub(crate) fn flipped(&self) -> Self {
        Self::from_fn(self.width, self.height, |(x, y)| self.get((self.width - 1 - x, y)))
    }

    pub(crate) fn enlarged(&self, zoom: i32) -> Self {
        let mut letters = Vec::new();
        for row in self.letters.chunks(self.width.max(1) as usize) {
            let wide: Vec<u8> = row.iter().flat_map(|&letter| std::iter::repeat_n(letter, zoom as usize)).collect();
            letters.extend_from_slice(&wide.repeat(zoom as usize));
        }
        Self { width: self.width * zoom, height: self.height * zoom, letters }
    }

    /// Clear wherever `other`, a map of the same size, has the same letter.
    pub(crate) fn without(&self, other: &Self) -> Self {
        let letters = self.letters.iter().zip(&other.letters).map(|(&new, &old)| if new == old { CLEAR } else { new });
        Self { letters: letters.collect(), ..*self }
    }

    /// Row by row.
    pub(crate) fn into_letters(self) -> Vec<u8> {
        self.letters
    }

    /// The clear pixels that touch the picture, each with the letter that it touches.
    pub(crate) fn border(&self) -> Vec<(Point, u8)> {
        let around = |((x, y), letter): (Point, u8)| SIDES.map(|(dx, dy)| ((x + dx, y + dy), letter));
        self.painted().flat_map(around).filter(|&(point, _)| self.get(point) == CLEAR).collect()
    }

    fn is_enclosed(&self, (x, y): Point) -> bool {
        SIDES.iter().all(|(dx, dy)| self.get((x + dx, y + dy)) != CLEAR)
    }

    /// Painted, and not on the picture's edge.
    pub(crate) fn is_inside(&self, point: Point) -> bool {
        self.get(point) != CLEAR && self.is_enclosed(point)
    }

    /// A lone clear pixel between outlines would sparkle with whatever is behind the pet.
    pub(crate) fn fill_pinholes(&mut self) {
        for (point, letter) in self.border() {
            if self.is_enclosed(point) {
                self.set(point, letter);
            }
        }
    }

    /// Twice the size with diagonals kept smooth (Scale2x), so that a turned part has no ragged edge.
    pub(crate) fn doubled(&self) -> Self {
        Self::from_fn(self.width * 2, self.height * 2, |(x, y)| {
            let (dx, dy) = (x % 2 * 2 - 1, y % 2 * 2 - 1);
            let near = |dx, dy| self.get((x / 2 + dx, y / 2 + dy));
            let corner = near(dx, 0) == near(0, dy) && near(dx, 0) != near(0, -dy) && near(0, dy) != near(-dx, 0);
            if corner { near(dx, 0) } else { near(0, 0) }
        })
    }
}

pub fn points(width: i32, height: i32) -> impl Iterator<Item = Point> {
    (0..height).flat_map(move |y| (0..width).map(move |x| (x, y)))
}
