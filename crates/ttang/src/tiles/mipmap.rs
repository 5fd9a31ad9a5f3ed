//! Mipmap levels: the scales below 1 at which sprites are made once, so that a far view costs what its pixels cost.

use crate::geometry::PixelRect;

/// It keeps a [`MipLevel::split`] phase to five bits.
const MOST_HALVINGS: u32 = 5;

/// The most times that art is halved by averaging. The sum of so many pixels fits 16 bits.
pub(super) const MOST_REDUCTION: u32 = 4;

/// A scale that sprites are made at: `times / 2^halvings`, which is at most 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct MipLevel {
    pub times: i32,
    pub halvings: u32,
    /// Whether a pixel is the average of the art under it, with `times` 1, or else the art at its centre.
    pub averages: bool,
}

impl MipLevel {
    pub fn reduced(halvings: u32) -> Self {
        Self { times: 1, halvings, averages: halvings > 0 }
    }

    /// Nearest filtering at a scale below 1, if it is a fraction with no more than this many halvings.
    pub fn nearest(scale: f64, most_halvings: u32) -> Option<Self> {
        (1..=most_halvings.min(MOST_HALVINGS)).find_map(|halvings| {
            let times = scale * f64::from(1 << halvings);
            (scale > 0.0 && scale < 1.0 && times == times.floor()).then_some(Self {
                times: times as i32,
                halvings,
                averages: false,
            })
        })
    }

    /// Splits an art coordinate into one that scales to a whole pixel, as scaled, and the phase that is left over.
    #[inline(always)]
    pub fn split(self, art: i32) -> (i32, i32) {
        ((art >> self.halvings) * self.times, art & ((1 << self.halvings) - 1))
    }

    /// The art pixel at the centre of a scaled one.
    #[inline]
    pub fn center(self, scaled: i32) -> i32 {
        (((2 * scaled + 1) << self.halvings) >> 1).div_euclid(self.times)
    }

    /// The scaled pixels that these art pixels touch.
    pub fn scaled(self, art: PixelRect) -> PixelRect {
        rescale(art, self.times.into(), 1 << self.halvings)
    }

    /// The art pixels that these scaled pixels touch.
    pub fn unscaled(self, scaled: PixelRect) -> PixelRect {
        rescale(scaled, 1 << self.halvings, self.times.into())
    }
}

#[inline(never)]
fn rescale(area: PixelRect, times: i64, over: i64) -> PixelRect {
    let edge = |edge: i32, up: i64| {
        (i64::from(edge) * times + up).div_euclid(over).clamp(i32::MIN.into(), i32::MAX.into()) as i32
    };
    PixelRect::new(edge(area.x0, 0), edge(area.y0, 0), edge(area.x1, over - 1), edge(area.y1, over - 1))
}
