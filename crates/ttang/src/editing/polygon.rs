use super::stencil::{SAMPLES, Stencil, fill_span};
use crate::geometry::{CellRect, Vec2};

/// Fits a polygon, given in cells, by the even-odd rule. `None` if it misses `bounds`.
pub(super) fn fit(corners: &[Vec2], bounds: CellRect, slants: bool) -> Option<Stencil> {
    let cell = |corner: &Vec2| CellRect::sized(corner.x.floor() as i32, corner.y.floor() as i32, 1, 1);
    let extent = corners.iter().map(cell).fold(CellRect::EMPTY, CellRect::union);
    if !extent.intersects(bounds) {
        return None;
    }
    // Smoothing looks at each cell's neighbours, past the grid's edge too.
    let region = extent.intersection(bounds).grown(1);
    let next = corners.iter().cycle().skip(1);
    let mut waiting: Vec<_> =
        corners.iter().zip(next).map(|(&a, &b)| if a.y < b.y { (a, b) } else { (b, a) }).collect();
    waiting.sort_by(|a, b| b.0.y.total_cmp(&a.0.y));
    let (mut active, mut crossings) = (Vec::new(), Vec::new());
    Some(Stencil::fit(region, slants, &mut |line, bits| {
        let y = f64::from(region.y0) + (f64::from(line) + 0.5) / f64::from(SAMPLES);
        while let Some(edge) = waiting.pop_if(|(top, _)| top.y <= y) {
            active.push(edge);
        }
        active.retain(|(_, bottom)| y < bottom.y);
        crossings.clear();
        crossings.extend(active.iter().map(|(top, bottom)| {
            top.x + (bottom.x - top.x) * ((y - top.y) / (bottom.y - top.y)) - f64::from(region.x0)
        }));
        crossings.sort_by(f64::total_cmp);
        bits.fill(0);
        crossings.chunks_exact(2).for_each(|span| fill_span(bits, span[0], span[1]));
    }))
}
