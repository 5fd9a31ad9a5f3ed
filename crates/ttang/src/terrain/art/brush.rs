//! What an edit covers, pixel by pixel.

use super::block::{Block, CEILING, CLEAR, Cell, Marks, alpha, flat_rows, pixel_groups, with_alpha};
use super::{Art, Moved};
use crate::geometry::lanes::integers;
use crate::geometry::{CellRect, Shape, Vec2, bits};
use crate::terrain::Mask;

/// How far, in cells, the soft edge of a piece of ground may spill into the air.
pub(super) const FRINGE: i32 = 2;

/// The rows that a cell's fringe spans.
const ROWS: usize = 2 * FRINGE as usize + 1;

pub(in crate::terrain) trait Brush {
    /// Covers every cell that it could touch.
    fn area(&self) -> CellRect;

    /// Whether it misses these cells, covers them or crosses them. [`Relation::Crossing`] is always a correct answer.
    fn relation(&self, cells: CellRect) -> Relation;

    /// Writes what it covers of one tile's `cells`. The cover starts with no alpha and no cell taken.
    fn cover(&mut self, cells: CellRect, scale: i32, solid: &Mask, cover: &mut Cover);

    /// The untouched art with which it covers all of these cells, if it has any at this scale.
    fn untouched_art(&self, _cells: CellRect, _scale: i32) -> Option<Moved> {
        None
    }

    /// Erases what it covers of one tile. `after` starts as a copy of `before`, and `solid` is already edited.
    fn erase(&mut self, cells: CellRect, scale: i32, solid: &Mask, before: &Block, after: &mut Block) {
        let mut cover = Cover::default();
        self.cover(cells, scale, solid, &mut cover);
        let (mut lowered, mut opaque) = (Marks::default(), Marks::default());
        for (group, (pixels, covering)) in
            pixel_groups(after).iter_mut().zip(pixel_groups(&mut cover.pixels)).enumerate()
        {
            let (had, left) = (alpha(*pixels), integers(255) - alpha(*covering));
            lowered.note(group, left.simd_lt(had));
            opaque.note(group, left.min(had).simd_gt(integers(CEILING as i32)));
            *pixels = with_alpha(*pixels, left.min(had));
        }
        for (y, taken) in (0..cells.height() as i32).zip(cover.taken) {
            for x in bits::ones(opaque.cells(y, scale) & taken | lowered.cells(y, scale) & !taken) {
                Cell { x, y, scale }.settle_erasure(before, after, taken >> x & 1 != 0);
            }
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::terrain) enum Relation {
    /// It leaves them alone.
    Outside,
    /// It covers them wholly, and brings no colours of its own.
    Inside,
    Crossing,
}

/// What a brush covers of one tile.
pub(in crate::terrain) struct Cover {
    /// Alpha is the share of each pixel that is covered. A brush with no colours leaves those that it finds.
    pub(in crate::terrain) pixels: Block,
    /// The cells that it takes, a word a row.
    pub(in crate::terrain) taken: [u64; 16],
}

impl Default for Cover {
    fn default() -> Self {
        Self { pixels: CLEAR, taken: [0; 16] }
    }
}

impl Relation {
    /// Classifies cells against a shape that also affects all within `reach` of it, by its signed distance.
    pub(super) fn of(shape: &Shape, reach: f64, cells: CellRect) -> Self {
        let half = Vec2::new(cells.width().into(), cells.height().into()) * 0.5;
        let distance = shape.signed_distance(Vec2::new(cells.x0.into(), cells.y0.into()) + half);
        // The half cell is for a smooth edge, which may reach half a pixel.
        let corner = half.length() + 0.5;
        if distance > corner + reach {
            Self::Outside
        } else if distance < -corner {
            Self::Inside
        } else {
            Self::Crossing
        }
    }
}

/// Covers the cells of a mask placed at (x, y), and the air that is nearer to them than to any other ground.
pub(in crate::terrain) struct Cutout<'a> {
    pub(in crate::terrain) mask: &'a Mask,
    pub(in crate::terrain) x: i32,
    pub(in crate::terrain) y: i32,
    /// What it has just cut out, if anything. Where that is moved art, it is known to cover all that shows.
    pub(in crate::terrain) taken: Option<&'a Art>,
}

impl Brush for Cutout<'_> {
    fn area(&self) -> CellRect {
        self.mask.bounds().translated(self.x, self.y).grown(FRINGE)
    }

    fn relation(&self, cells: CellRect) -> Relation {
        let own = cells.translated(-self.x, -self.y);
        if self.taken.is_some_and(|art| art.moved_at(own).is_some()) {
            Relation::Inside
        } else if self.mask.uniform(own.grown(FRINGE)) == Some(false) {
            Relation::Outside
        } else if self.mask.bounds().intersection(own) == own && self.mask.uniform(own) == Some(true) {
            Relation::Inside
        } else {
            Relation::Crossing
        }
    }

    fn cover(&mut self, cells: CellRect, scale: i32, solid: &Mask, cover: &mut Cover) {
        let (around, mut own, mut other) = (cells.grown(FRINGE), [0; 15 + ROWS], [0; 15 + ROWS]);
        self.mask.window(around.x0 - self.x, around.y0 - self.y, &mut own);
        solid.window(around.x0, around.y0, &mut other);
        other.iter_mut().zip(own).for_each(|(other, own)| *other &= !own);
        let mut shared = [0; 16];
        for y in 0..cells.height() as usize {
            let [inside, foreign] = [&own, &other].map(|rows| rows[y + FRINGE as usize] >> FRINGE);
            cover.taken[y] = near(&own[y..]) & !foreign & bits::below(cells.width() as i32);
            shared[y] = cover.taken[y] & !inside & near(&other[y..]);
        }
        flat_rows(&cover.taken, cells, scale, &mut cover.pixels);
        for (y, shared) in (0..).zip(shared) {
            for x in bits::ones(shared) {
                for pixel in (Cell { x, y, scale }).pixels() {
                    // In half pixels, from the middle of this pixel to the middle of the nearest of these cells.
                    let nearest = |rows: &[u64]| {
                        let gap =
                            |cell: i32, pixel: usize| ((2 * (cell - FRINGE) + 1) * scale - 2 * pixel as i32 - 1).pow(2);
                        let in_row = |row: i32| {
                            let columns = bits::ones(rows[row as usize] & bits::run(x, x + ROWS as i32));
                            columns.map(move |column| gap(column, pixel % 16) + gap(row, pixel / 16))
                        };
                        (y..y + ROWS as i32).flat_map(in_row).min()
                    };
                    if nearest(&other) < nearest(&own) {
                        cover.pixels[pixel].0[3] = 0;
                    }
                }
            }
        }
    }
}

/// The cells of a row that are within the fringe of any in `rows`, which start that far above it and to its left.
#[inline]
pub(super) fn near(rows: &[u64]) -> u64 {
    let any = rows[..ROWS].iter().fold(0, |any, row| any | row);
    (0..ROWS).fold(0, |near, step| near | any >> step)
}
