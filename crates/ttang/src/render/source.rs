use std::ops::Range;

use super::{Plain, Timeline};
use crate::geometry::{ChangeLog, PixelRect, Pixels, Vec2};
use crate::pixels::Premultiplied;

/// Something that can paint any rectangle of itself at its art's own scale.
///
/// A still picture needs the first three methods only. Whatever is painted, a pixel's colour must not depend on the
/// rectangle that it was asked for in: that is what keeps seams out.
pub trait Source {
    /// Where there may be anything to see, in art pixels, within ±2³⁰. Art pixel (0, 0) starts at the world's origin.
    fn bounds(&self) -> PixelRect;

    /// The art pixels that edits have touched.
    fn art_changes(&self) -> &ChangeLog<Pixels>;

    /// Paints `area` into `target`: transparent rows, each `area.width()` long.
    ///
    /// The area lies in [`bounds`](Self::bounds). If `pass.reduction` is not 0, both are measured in reduced pixels.
    fn paint(&self, area: PixelRect, pass: &Pass, target: &mut [Premultiplied]);

    /// Art pixels in one world unit.
    fn pixels_per_unit(&self) -> f64 {
        1.0
    }

    /// Art pixels in one world unit downwards, for art that is stretched.
    fn pixels_per_unit_down(&self) -> f64 {
        self.pixels_per_unit()
    }

    /// How the art is best scaled, unless the renderer is told otherwise.
    fn filter(&self) -> Filter {
        Filter::Smooth
    }

    /// What `area`, in art pixels, holds on these layers. It is asked once a bake, not once a frame.
    fn survey(&self, _area: PixelRect, _layers: Range<u32>) -> Contents {
        Contents::STILL
    }

    /// Covers the pixels of `area` that these layers ever paint. It is asked with [`survey`](Self::survey), so that a
    /// chunk that is mostly transparent need not be copied whole.
    fn extent(&self, area: PixelRect, _layers: Range<u32>) -> PixelRect {
        area
    }

    /// The rhythms of its animations, which [`Contents::timelines`] refers to. Changing one is an edit.
    fn timelines(&self) -> &[Timeline] {
        &[]
    }

    /// The number of layers. Layer 0 is at the back.
    fn layer_count(&self) -> u32 {
        1
    }

    /// How fast a layer scrolls: (1, 1) with the world, (0, 0) not at all. The renderer moves the layer, so
    /// [`paint`](Self::paint) takes no notice of this.
    fn parallax(&self, _layer: u32) -> Vec2 {
        Vec2::new(1.0, 1.0)
    }

    /// The world point that is at the middle of the view when parallax moves nothing.
    fn parallax_origin(&self) -> Vec2 {
        Vec2::ZERO
    }

    /// The largest [`Pass::reduction`] that [`paint`](Self::paint) takes. The renderer averages the rest of the way.
    fn max_reduction(&self) -> u32 {
        0
    }

    /// A short cut for far views: whether `area` is one colour or one pattern, so that it need not be painted and
    /// averaged. It is asked of smaller and smaller areas, for as long as it answers [`Plain::InParts`].
    fn plain(&self, _area: PixelRect, _layers: Range<u32>) -> Plain<'_> {
        Plain::No
    }

    /// A short cut for very far views: fills `target` with a close estimate of `area`, up to 8 × 8 pixels of the art halved
    /// `pass.reduction` times, which is 3 or 4. Returns those that have to be painted instead, as bit `8 * row + column`.
    ///
    /// It is asked where [`plain`](Self::plain) answers [`Plain::InParts`], and must leave plain pixels exact. Whether a
    /// pixel is estimated must not depend on `area`.
    fn sketch(&self, _area: PixelRect, _pass: &Pass, _target: &mut [Premultiplied]) -> u64 {
        u64::MAX
    }

    /// A short cut for [`Filter::Nearest`]: paints `area` of the art as enlarged by `scale`, where pixel `x` shows
    /// art pixel `floor((x + 0.5) / scale)`, and likewise down. `target` is as for [`paint`](Self::paint).
    ///
    /// Returns false, having painted nothing, if it has no exact way to do so. That must not depend on `area`.
    fn paint_scaled(&self, _area: PixelRect, _scale: f64, _pass: &Pass, _target: &mut [Premultiplied]) -> bool {
        false
    }
}

/// Which layers a [`Source`] paints, at what moment and how coarsely.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pass {
    /// The layers, back to front. The end may lie past the last layer.
    pub layers: Range<u32>,
    /// The clock in milliseconds, for [`Timeline::frame_at`].
    pub time: u64,
    /// How many times the art is halved: pixel (x, y) stands for the average of the `1 << reduction` art pixels each
    /// way from (`x << reduction`, `y << reduction`). A source may be off by one reduced pixel in placing things.
    pub reduction: u32,
}

/// Every layer at time 0, at full size.
impl Default for Pass {
    fn default() -> Self {
        Self { layers: 0..u32::MAX, time: 0, reduction: 0 }
    }
}

/// How art is scaled to the screen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Filter {
    /// Hard-edged pixels, for pixel art.
    Nearest,
    /// Neighbouring pixels are blended.
    #[default]
    Smooth,
}

/// What a rectangle of a [`Source`] holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Contents {
    /// Nothing is painted there at any time, so it need not be baked.
    pub empty: bool,
    /// Covers the art pixels there that depend on the time. It may reach outside the rectangle.
    pub moving: PixelRect,
    /// Bit `index % 64` is set for each of [`Source::timelines`] that those pixels follow.
    pub timelines: u64,
}

impl Contents {
    /// Nothing at all.
    pub const EMPTY: Self = Self { empty: true, ..Self::STILL };

    /// Something that does not move.
    pub const STILL: Self = Self { empty: false, moving: PixelRect::EMPTY, timelines: 0 };

    /// Notes that `area` follows the timeline with this index.
    #[inline]
    pub fn add_animation(&mut self, area: PixelRect, timeline: usize) {
        self.empty = false;
        self.moving = self.moving.union(area);
        self.timelines |= 1 << (timeline % 64);
    }
}
