//! A captured part of the desktop, and how its pixels and the desktop's units relate.

use codogotchi_core::geometry::{Desktop, Point, point2};
use image::RgbImage;

use crate::desktop::{Area, Spot};
use crate::pattern::Colour;

#[derive(Debug, Clone, PartialEq)]
pub struct Screenshot {
    pub image: RgbImage,
    pub area: Area,
}

impl Screenshot {
    pub fn pixels_per_unit(&self) -> f64 {
        f64::from(self.image.width()) / f64::from(self.area.width())
    }

    /// `None` outside it.
    pub fn colour_at(&self, spot: Spot) -> Option<Colour> {
        let pixel = ((spot - self.area.origin).to_f64() * self.pixels_per_unit()).try_cast::<u32>()?;
        self.image.get_pixel_checked(pixel.x, pixel.y).map(|pixel| pixel.0)
    }

    /// Where the middle of a pixel is.
    pub fn position(&self, (x, y): (u32, u32)) -> Point<f64, Desktop> {
        point2(f64::from(x) + 0.5, f64::from(y) + 0.5) / self.pixels_per_unit() + self.area.origin.to_f64().to_vector()
    }

    /// The column and row of each pixel in an area.
    pub fn pixels_in(&self, area: Area) -> impl Iterator<Item = (u32, u32)> + use<> {
        let within = area.intersection(&self.area).unwrap_or_default().translate(-self.area.origin.to_vector());
        let range = |from: i32, to: i32, limit: u32| {
            let pixel = |units: i32| ((f64::from(units) * self.pixels_per_unit()).round() as u32).min(limit);
            pixel(from)..pixel(to)
        };
        let columns = range(within.min_x(), within.max_x(), self.image.width());
        range(within.min_y(), within.max_y(), self.image.height())
            .flat_map(move |y| columns.clone().map(move |x| (x, y)))
    }
}
