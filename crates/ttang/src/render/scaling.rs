use super::Filter;
use crate::geometry::{PixelRect, Vec2};

/// How art pixels map to screen pixels.
///
/// Far out on a big map, screen pixels outgrow 32 bits. So a screen rectangle is measured from an `origin`, a whole
/// number of screen pixels held in floats.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Scaling {
    /// Screen pixels for one art pixel.
    pub scale: Vec2,
    pub filter: Filter,
}

impl Scaling {
    /// Whether screen pixels are art pixels.
    pub fn is_identity(self) -> bool {
        self.scale == Vec2::new(1.0, 1.0)
    }

    /// How many times the art can be halved and stay at least as fine as the screen.
    pub fn reduction(self) -> u32 {
        let finest = self.scale.x.max(self.scale.y);
        (0..24).find(|&halvings| finest * f64::from(2 << halvings) > 1.0).unwrap_or(24)
    }

    /// The screen pixels whose centres lie in `art`.
    pub fn covered(self, art: PixelRect, origin: Vec2) -> PixelRect {
        let edge = |art: i32, scale: f64, origin: f64| ((f64::from(art) * scale - 0.5).ceil() - origin) as i32;
        let (x, y) = (|art| edge(art, self.scale.x, origin.x), |art| edge(art, self.scale.y, origin.y));
        PixelRect::new(x(art.x0), y(art.y0), x(art.x1), y(art.y1))
    }

    /// Covers the screen pixels that depend on `art`.
    pub fn affected(self, art: PixelRect, origin: Vec2) -> PixelRect {
        if art.is_empty() {
            return PixelRect::EMPTY;
        }
        let art = art.grown(self.reach());
        let x = |art: i32| f64::from(art) * self.scale.x - origin.x;
        let y = |art: i32| f64::from(art) * self.scale.y - origin.y;
        outwards(x(art.x0), y(art.y0), x(art.x1), y(art.y1))
    }

    /// Covers the art pixels that `screen` depends on.
    pub fn needed(self, screen: PixelRect, origin: Vec2) -> PixelRect {
        let x = |screen: i32| (f64::from(screen) + origin.x) / self.scale.x;
        let y = |screen: i32| (f64::from(screen) + origin.y) / self.scale.y;
        outwards(x(screen.x0), y(screen.y0), x(screen.x1), y(screen.y1)).grown(self.reach())
    }

    /// How far an art pixel's colour spreads, in art pixels.
    fn reach(self) -> i32 {
        match self.reduction() {
            0 => i32::from(self.filter == Filter::Smooth && !self.is_identity()),
            // One reduced pixel each for averaging, for blending and for the source's own rounding.
            halvings => 3 << halvings,
        }
    }
}

fn outwards(x0: f64, y0: f64, x1: f64, y1: f64) -> PixelRect {
    PixelRect::new(x0.floor() as i32, y0.floor() as i32, x1.ceil() as i32, y1.ceil() as i32)
}
