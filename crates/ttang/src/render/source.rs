use crate::geometry::{ChangeLog, PixelRect, Pixels};
use crate::pixels::Premultiplied;

/// Something that can paint any rectangle of itself at its art's own scale.
pub trait Source {
    /// Where there may be anything to see, in art pixels.
    fn bounds(&self) -> PixelRect;

    /// Art pixels in one world unit.
    fn pixels_per_unit(&self) -> f64 {
        1.0
    }

    /// The art pixels that edits have touched.
    fn art_changes(&self) -> &ChangeLog<Pixels>;

    /// Paints `area`, which lies in [`bounds`](Self::bounds), into `target`: transparent rows `area.width()` long.
    fn paint(&self, area: PixelRect, target: &mut [Premultiplied]);
}
