//! What an edit covers, pixel by pixel.

use wide::f32x4;

use super::block::{Block, CLEAR, Cell, flat_rows, index};
use crate::geometry::lanes::floats;
use crate::geometry::{CellRect, Scan, Shape, Vec2, bits};
use crate::terrain::Mask;

/// Heights at which each row of pixels is measured.
const SAMPLES: i32 = 8;

/// How far, in cells, the soft edge of a piece of ground may spill into the air.
const FRINGE: i32 = 2;

pub(in crate::terrain) trait Brush {
    /// Covers every cell that it could touch.
    fn area(&self) -> CellRect;

    /// How it lies to some cells. [`Relation::Crossing`] is always safe to say.
    fn relation(&self, cells: CellRect) -> Relation;

    /// Fills in what it covers of one tile's `cells`. The cover starts with no alpha and no cell taken.
    fn cover(&mut self, cells: CellRect, scale: i32, solid: &Mask, cover: &mut Cover);

    /// Erases what it covers of one tile. `after` starts as a copy of `before`, and `solid` is already edited.
    fn erase(&mut self, cells: CellRect, scale: i32, solid: &Mask, before: &Block, after: &mut Block) {
        let mut cover = Cover::default();
        self.cover(cells, scale, solid, &mut cover);
        for (pixel, covering) in after.iter_mut().zip(&cover.pixels) {
            pixel.0[3] = pixel.0[3].min(255 - covering.0[3]);
        }
        for (x, y) in cells.translated(-cells.x0, -cells.y0).positions() {
            Cell { x, y, scale }.settle_erasure(before, after, cover.taken[y as usize] >> x & 1 != 0);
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
    /// How a shape lies to some cells, if it also affects what is within `reach` of it.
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

/// Covers a checked shape.
pub(in crate::terrain) struct Outline<'a>(Scan<'a>);

impl<'a> Outline<'a> {
    pub(in crate::terrain) fn new(shape: Shape<'a>) -> Self {
        Self(Scan::new(shape))
    }
}

impl Brush for Outline<'_> {
    fn area(&self) -> CellRect {
        self.0.shape().cell_bounds(0.0)
    }

    fn relation(&self, cells: CellRect) -> Relation {
        Relation::of(self.0.shape(), 0.0, cells)
    }

    fn cover(&mut self, cells: CellRect, scale: i32, _solid: &Mask, cover: &mut Cover) {
        self.0.enter_band(cells.y0, cells.y1);
        for (y, taken) in (cells.y0..cells.y1).zip(&mut cover.taken) {
            self.0.runs(y, &mut |start, end| *taken |= bits::run(start - cells.x0, end - cells.x0));
        }
        let (fine, width) = (f64::from(scale), f64::from(cells.width() as i32 * scale));
        for y in 0..cells.height() as i32 * scale {
            let mut shares = [0.0f32; 16];
            for sample in 0..SAMPLES {
                let down = (f64::from(y * SAMPLES + sample) + 0.5) / f64::from(SAMPLES * scale);
                for span in self.0.spans(f64::from(cells.y0) + down) {
                    let [left, right] = span.map(|x| ((x - f64::from(cells.x0)) * fine).clamp(0.0, width) as f32);
                    if left < right {
                        add_span(&mut shares, left, right);
                    }
                }
            }
            for (x, share) in (0..).zip(shares) {
                cover.pixels[index(x, y)].0[3] = (share * (255.0 / SAMPLES as f32) + 0.5) as u8;
            }
        }
    }
}

/// Adds to each of a row's pixels how much of it lies from `left` to `right`.
fn add_span(shares: &mut [f32; 16], left: f32, right: f32) {
    let mut edge = f32x4::from_array([0.0, 1.0, 2.0, 3.0]);
    for shares in shares.as_chunks_mut().0 {
        let overlap = (edge + f32x4::ONE).fast_min(floats(right)) - edge.fast_max(floats(left));
        *shares = (f32x4::from_array(*shares) + overlap.fast_max(f32x4::ZERO)).to_array();
        edge += floats(4.0);
    }
}

/// Covers the cells of a mask placed at (x, y), and the air that is nearer to them than to any other ground.
pub(in crate::terrain) struct Cutout<'a> {
    pub(in crate::terrain) mask: &'a Mask,
    pub(in crate::terrain) x: i32,
    pub(in crate::terrain) y: i32,
}

impl Brush for Cutout<'_> {
    fn area(&self) -> CellRect {
        self.mask.bounds().translated(self.x, self.y).grown(FRINGE)
    }

    fn relation(&self, cells: CellRect) -> Relation {
        let own = cells.translated(-self.x, -self.y);
        if self.mask.uniform(own.grown(FRINGE)) == Some(false) {
            Relation::Outside
        } else if self.mask.bounds().intersection(own) == own && self.mask.uniform(own) == Some(true) {
            Relation::Inside
        } else {
            Relation::Crossing
        }
    }

    fn cover(&mut self, cells: CellRect, scale: i32, solid: &Mask, cover: &mut Cover) {
        const ROWS: usize = 2 * FRINGE as usize + 1;
        let (around, mut own, mut other) = (cells.grown(FRINGE), [0; 15 + ROWS], [0; 15 + ROWS]);
        self.mask.window(around.x0 - self.x, around.y0 - self.y, &mut own);
        solid.window(around.x0, around.y0, &mut other);
        other.iter_mut().zip(own).for_each(|(other, own)| *other &= !own);
        let near = |rows: &[u64]| {
            let any = rows[..ROWS].iter().fold(0, |any, row| any | row);
            (0..ROWS).fold(0, |near, step| near | any >> step)
        };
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
