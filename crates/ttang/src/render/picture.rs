use super::{Pass, Source};
use crate::geometry::{ChangeLog, PixelRect, Pixels, Vec2};
use crate::pixels::{Image, Premultiplied, Rgba, premultiply};

/// A still picture, such as a level's background, as a [`Source`].
#[derive(Clone, Debug)]
pub struct Picture {
    /// Holds premultiplied colour: converting in place spares a second copy of a large picture.
    image: Image,
    world: Vec2,
    changes: ChangeLog<Pixels>,
}

impl Picture {
    /// A picture with one pixel a world unit.
    pub fn new(mut image: Image) -> Self {
        premultiply(image.pixels_mut());
        let world = Vec2::new(image.width().max(1).into(), image.height().max(1).into());
        Self { image, world, changes: ChangeLog::default() }
    }

    /// The same picture stretched over a world of this size. Drawing fails unless the size is positive.
    pub fn stretched(self, width: f64, height: f64) -> Self {
        Self { world: Vec2::new(width, height), changes: ChangeLog::default(), ..self }
    }

    /// Replaces the pixels under `patch`, whose top left corner is put at (x, y). What falls outside is ignored.
    pub fn put(&mut self, patch: &Image<Rgba>, x: i32, y: i32) {
        let area = patch.bounds().translated(x, y).intersection(self.image.bounds());
        for row in area.y0..area.y1 {
            let pixels = &mut self.image.row_mut(row as u32)[area.x0 as usize..area.x1 as usize];
            pixels.copy_from_slice(&patch.row(row.abs_diff(y))[area.x0.abs_diff(x) as usize..][..pixels.len()]);
            premultiply(pixels);
        }
        self.changes.stamp(area);
    }
}

impl Source for Picture {
    fn bounds(&self) -> PixelRect {
        self.image.bounds()
    }

    fn art_changes(&self) -> &ChangeLog<Pixels> {
        &self.changes
    }

    fn paint(&self, area: PixelRect, _: &Pass, target: &mut [Premultiplied]) {
        for (y, row) in (area.y0..area.y1).zip(target.chunks_exact_mut(area.width().max(1) as usize)) {
            row.copy_from_slice(bytemuck::cast_slice(&self.image.row(y as u32)[area.x0 as usize..area.x1 as usize]));
        }
    }

    fn pixels_per_unit(&self) -> f64 {
        f64::from(self.image.width().max(1)) / self.world.x
    }

    fn pixels_per_unit_down(&self) -> f64 {
        f64::from(self.image.height().max(1)) / self.world.y
    }
}
