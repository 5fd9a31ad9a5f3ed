use super::fetch::{Fetcher, blank, blocks};
use super::resample::Resampler;
use super::scaling::Scaling;
use super::{Filter, Pass, Source};
use crate::geometry::{PixelRect, Vec2};
use crate::pixels::Premultiplied;

/// Paints any rectangle of a [`Source`] at one scale, with no cache and a few megabytes of working memory.
///
/// The art is composed at its own scale (halved, when zoomed far out) and resampled once. A pixel is the same in
/// whichever rectangle it is asked for, so strips and chunks join without a seam. At scale 1 it is the art itself.
#[derive(Debug)]
pub struct Compositor {
    pub(super) scaling: Scaling,
    resampler: Resampler,
    art: Vec<Premultiplied>,
    buffers: Vec<Vec<Premultiplied>>,
}

impl Compositor {
    /// `scale` is output pixels for one art pixel. Unless it is positive and finite, nothing is painted.
    pub fn new(scale: f64, filter: Filter) -> Self {
        let scaling = Scaling { scale: Vec2::new(scale, scale), filter };
        Self { scaling, resampler: Resampler::default(), art: Vec::new(), buffers: Vec::new() }
    }

    /// The output pixels that a source covers.
    pub fn bounds(&self, source: &dyn Source) -> PixelRect {
        self.scaling.covered(source.bounds(), Vec2::ZERO)
    }

    /// Replaces `target`, whose rows are `area.width()` long, with `area` of the scaled source. The compositor picks
    /// its own `pass.reduction`.
    ///
    /// # Panics
    /// If `target` is shorter than the area.
    pub fn paint(&mut self, source: &dyn Source, area: PixelRect, pass: &Pass, target: &mut [Premultiplied]) {
        let target = &mut target[..area.area() as usize];
        bytemuck::fill_zeroes(target);
        if self.scaling.scale.x > 0.0 && self.scaling.scale.is_finite() {
            self.paint_from(source, Vec2::ZERO, area, pass, target);
        }
    }

    /// As `paint`, for an area measured from `origin` and a target that is transparent already.
    pub(super) fn paint_from(
        &mut self,
        source: &dyn Source,
        origin: Vec2,
        area: PixelRect,
        pass: &Pass,
        target: &mut [Premultiplied],
    ) {
        let inside = area.intersection(self.scaling.covered(source.bounds(), origin));
        if inside.is_empty() {
            return;
        }
        if inside != area {
            let mut packed = self.buffers.pop().unwrap_or_default();
            blank(&mut packed, inside);
            self.paint_from(source, origin, inside, pass, &mut packed);
            let (left, top) = (inside.x0.abs_diff(area.x0) as usize, inside.y0.abs_diff(area.y0) as usize);
            for (y, row) in packed.chunks_exact(inside.width() as usize).enumerate() {
                target[(top + y) * area.width() as usize + left..][..row.len()].copy_from_slice(row);
            }
            return self.buffers.push(packed);
        }

        let Scaling { scale, filter } = self.scaling;
        let mut pass = Pass { reduction: 0, ..pass.clone() };
        let is_sharp = filter == Filter::Nearest && scale.x == scale.y && !self.scaling.is_identity();
        if is_sharp && absolute(area, origin).is_some_and(|area| source.paint_scaled(area, scale.x, &pass, target)) {
            return;
        }
        pass.reduction = self.scaling.reduction().min(source.max_reduction());
        let reduction = if filter == Filter::Smooth { self.scaling.reduction() } else { pass.reduction };
        let rest = scale * f64::from(1 << reduction);
        let whole = absolute(area, origin).filter(|_| rest == Vec2::new(1.0, 1.0));
        if let Some(area) = whole.filter(|_| reduction == pass.reduction) {
            return source.paint(area, &pass, target);
        }
        let mut fetcher = Fetcher { source, pass, buffers: &mut self.buffers };
        if let Some(area) = whole {
            return fetcher.halve(area, reduction, target);
        }
        // Neither a block nor the art under it may be large. Far out, going row by row skips the art between rows.
        let rows = if rest.y < 0.125 { 1.0 } else { (512.0 * rest.y).min(512.0) };
        let size = ((1024.0 * rest.x).clamp(1.0, 1024.0) as usize, rows as usize);
        for (block, start) in blocks(area, size) {
            let art = self.resampler.aim(block, origin, rest, filter);
            fetcher.fetch(art, reduction, &mut self.art);
            self.resampler.run(&self.art, art.width() as usize, &mut target[start..], area.width() as usize);
        }
    }
}

/// The area measured from (0, 0), if that fits 32 bits.
fn absolute(area: PixelRect, origin: Vec2) -> Option<PixelRect> {
    let moved = area.translated(origin.x as i32, origin.y as i32);
    (origin.x.abs().max(origin.y.abs()) < f64::from(i32::MAX) && moved.area() == area.area()).then_some(moved)
}
