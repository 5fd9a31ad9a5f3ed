use super::stencil::{SAMPLES, Stencil};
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
    let mut active = Vec::new();
    Some(Stencil::fit_outline(region, slants, &mut |row, crossings| {
        for line in 0..SAMPLES {
            let y = f64::from(region.y0) + (f64::from(row * SAMPLES + line) + 0.5) / f64::from(SAMPLES);
            while let Some(edge) = waiting.pop_if(|(top, _)| top.y <= y) {
                active.push(edge);
            }
            active.retain(|(_, bottom)| y < bottom.y);
            for (top, bottom) in &active {
                let x = top.x + (bottom.x - top.x) * ((y - top.y) / (bottom.y - top.y));
                crossings.add(x - f64::from(region.x0), 1 << (8 * line));
            }
        }
    }))
}
